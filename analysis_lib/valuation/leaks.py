"""Finding the columns that a model must not see."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from analysis_lib.listings import cells
from analysis_lib.listings.columns import AREAS, COLUMNS
from analysis_lib.listings.headers import header_words
from analysis_lib.listings.prices import read_prices
from analysis_lib.listings.repeats import identifier_columns
from analysis_lib.sampling import evenly

IN_STEP = 0.98
GIVES_AWAY = 0.95
LEAST_ROWS = 20


def price_leaks(listings: pd.DataFrame, price: np.ndarray) -> dict[str, str]:
    """Identifiers and columns computed from the price, each with the reason."""
    leaks = dict.fromkeys(identifier_columns(listings), "is an identifier")
    rows = evenly(len(listings), 3_000)
    sample = listings.iloc[rows].reset_index(drop=True)
    y = pd.Series(price[rows])
    others = [name for name in sample if name not in COLUMNS and sample[name].dtype.kind != "M"]
    numbers = pd.DataFrame({name: _numbers_in(sample[name]) for name in others}, sample.index)
    sizes = sample[sample.columns.intersection([*AREAS, "bedrooms"])].astype(float)
    if set(AREAS) <= set(sizes):
        sizes["size"] = sizes["area"].fillna(sizes["land_area"])
    for name in others:
        if abs(_rank_correlation(numbers[name], y)) > IN_STEP or _is_price_band(sample[name], y):
            leaks[name] = "moves in step with the price"
        elif {"price", "precio", "harga"} & set(header_words(name)):
            leaks[name] = "is another price"
    # The file's own size column may have gone unrecognised, so its numbers are tried as sizes too.
    # Of a size and a price per size, the size is the one with fewer distinct values.
    varied = list(numbers.nunique().loc[lambda counts: counts > LEAST_ROWS].sort_values(kind="stable").index)
    for divisor, size in pd.concat([sizes, numbers[varied[-20:]]], axis=1).items():
        if divisor not in leaks:
            per_size = y / size.where(size > 0)
            found = [
                name for name in varied if name != divisor and _rank_correlation(numbers[name], per_size) > IN_STEP
            ]
            leaks |= dict.fromkeys(found, f"is the price divided by {divisor}")
    return leaks


def _numbers_in(column: pd.Series) -> pd.Series:
    if not cells.is_text(column):
        return column.astype(float)
    return read_prices(column)["price"] if column.str.contains(r"\d").any() else pd.Series(np.nan, column.index)


def _rank_correlation(a: pd.Series, b: pd.Series) -> float:
    pair = np.column_stack([a, b])
    pair = pair[~np.isnan(pair).any(axis=1)]
    if len(pair) < LEAST_ROWS or not np.ptp(pair, axis=0).all():
        return 0.0
    return np.corrcoef(pd.DataFrame(pair).rank().T)[0, 1]


def _is_price_band(column: pd.Series, price: pd.Series) -> bool:
    """Whether a column's few values cut the prices into ranges that do not overlap."""
    shares = column.value_counts(normalize=True)
    if not 3 <= len(shares) <= column.count() / 10 or shares.iloc[0] > 0.8:
        return False
    band = price.groupby(column).transform("median").dropna()
    in_price_order = band[price[band.index].sort_values(kind="stable").index].to_numpy()
    return band.nunique() >= 3 and np.mean(in_price_order == np.sort(band)) > IN_STEP


def label_leaks(listings: pd.DataFrame, labels: pd.Series) -> dict[str, str]:
    """Columns that tell the label nearly by themselves, judged on rows that did not teach them."""
    known = labels.notna().to_numpy()
    y = labels[known].reset_index(drop=True)
    half = y.groupby(y).cumcount() % 2
    leaks = {}
    for name in listings.columns.difference(["label", "price"], sort=False):
        values = listings.loc[known, name].reset_index(drop=True)
        if not cells.is_text(values) and values.nunique() > 20:
            values = values.rank(pct=True).mul(20).round()
        values = pd.Series(pd.factorize(values)[0])
        rates = [y[half != side].groupby(values).mean() for side in (0, 1)]
        guess = values.map(rates[0]).where(half == 0, values.map(rates[1])).fillna(y.mean())
        if (auc := roc_auc_score(y, guess)) > GIVES_AWAY:
            leaks[name] = f"gives the label away by itself (area under the ROC curve {auc:.2f})"
    return leaks
