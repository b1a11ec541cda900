"""How results are named and written: labels with units, money, lists."""

from collections.abc import Iterable, Mapping
from typing import Any

from analysis_lib.listings.columns import AREAS, COLUMNS, COORDINATES

# The "currency" and the "area_unit" of a file.
type Units = Mapping[str, Any] | None

MONEY = {
    "price",
    "mean_price",
    "price_indication",
    "rmse",
    "estimate",
    "expected_price",
    "adjusted_price",
    "price_difference",
}
NAMES = {
    "r2": "R²", "adjusted_r2": "Adjusted R²", "rmse": "RMSE", "rmse_percent": "RMSE, % of range",
    "published_r2": "Published R²", "published_rmse": "Published RMSE (AUD)", "log_rmse": "RMSE of log price",
    "f1": "F1", "davies_bouldin": "Davies-Bouldin", "calinski_harabasz": "Calinski-Harabasz",
    "mean_abs_shap": "Mean |SHAP|", "cod": "COD", "prd": "PRD", "prb": "PRB", "k": "k", "p": "p",
    "n_clusters": "Number of clusters, k", "min_samples_leaf": "Minimum leaf size", "max_depth": "Maximum depth",
    "top_precision": "Precision at the top", "km": "Distance (km)", "sd": "SD",
    "within_10": "Within 10%", "within_20": "Within 20%", "adjusted_price": "Price at the valuation date",
}  # fmt: skip


def label(name: Any, units: Units = None) -> str:
    """A column's name for a reader, with its unit.

    >>> label("property_type"), label("price", {"currency": "€"})
    ('Property type', 'Price (€)')
    """
    name = str(name)
    plain = name.replace("_", " ") if name.islower() else name
    text = NAMES.get(name, plain[:1].upper() + plain[1:])
    if name in AREAS and units:
        return f"{text} ({units.get('area_unit') or 'unit unknown'})"
    if name in MONEY and units and units.get("currency"):
        return f"{text} ({units['currency']})"
    return f"{text} (°)" if name in COORDINATES else text


def decimals_of(amount: float) -> int:
    return 0 if abs(amount) >= 100 else 2


def money(amount: float, units: Units = None, decimals: int | None = None) -> str:
    sign = (units or {}).get("currency") or ""
    space = " " if len(sign) > 1 else ""
    return f"{sign}{space}{amount:,.{decimals_of(amount) if decimals is None else decimals}f}"


def short(amount: float, _position: object = None) -> str:
    """A number for an axis.

    >>> short(1_250_000), short(40_000), short(750)
    ('1.25M', '40k', '750')
    """
    for size, suffix in ((1e9, "bn"), (1e6, "M"), (1e3, "k")):
        if abs(amount) >= size:
            return f"{amount / size:.4g}{suffix}"
    return f"{amount:.4g}"


def listed(items: Iterable[Any], last: str = "and") -> str:
    """Items as a phrase. Our column names lose their underscores.

    >>> listed(["area", "property_type", "IS_NEW"])
    'area, property type and IS_NEW'
    """
    words = [str(item).replace("_", " ") if item in COLUMNS else str(item) for item in items]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or "none"
