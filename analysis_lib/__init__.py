"""The library under the compendium's notebooks."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that the command line starts without pandas.
_HOMES = {
    "InputError": "errors",
    "read_listings": "listings.reading",
    "silhouette_scores": "clustering.silhouette",
    "Valuer": "valuation.valuer",
    "ratio_study": "valuation.ratios",
    "review_queue": "fakes.queue",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
