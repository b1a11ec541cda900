"""The library under the compendium's notebooks."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Imported on first use, so that the command line starts without pandas.
_HOMES = {
    "InputError": "errors",
    "read_listings": "listings.reading",
    "read_source": "listings.reading",
    "clean": "listings.cleaning",
    "sample_rows": "sampling",
    "split_homes": "models.validation",
    "group_folds": "models.validation",
    "OrderedKMeans": "models.kmeans",
    "Distance": "models.distances",
    "silhouette_scores": "models.silhouette",
    "silhouette_table": "models.silhouette",
    "Forest": "models.forest",
    "ForestClassifier": "models.forest",
    "sweep": "models.sweeps",
    "KerasMLP": "models.mlp",
    "ClusterMeans": "models.cluster_means",
    "Valuer": "valuation.valuer",
    "value_listings": "valuation.appraisal",
    "appraise": "valuation.appraisal",
    "Hedonic": "valuation.baselines",
    "OnListings": "valuation.baselines",
    "held_out_estimates": "valuation.held_out",
    "by_segment": "valuation.ratios",
    "morans_i": "valuation.ratios",
    "feature_worth": "valuation.worth",
    "price_index": "valuation.indices",
    "submarkets": "valuation.submarkets",
    "backtest": "valuation.backtesting",
    "ratio_study": "valuation.ratios",
    "review_listings": "review.daily",
    "review_queue": "review.queue",
    "Review": "review.queue",
    "queue_file": "review.queue_file",
    "with_verdicts": "review.queue_file",
    "replay": "review.evaluation",
    "false_alarms": "review.evaluation",
    "plant_fakes": "review.planting",
    "check_parameters": "reporting.parameters",
    "Page": "reporting.page",
    "RunPage": "reporting.run",
    "ValuationPage": "reporting.valuations",
    "use_workers": "parallel",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
