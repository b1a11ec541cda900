"""Finding the columns that a model must not see."""

import re

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from analysis_lib.listings import cells
from analysis_lib.listings.columns import AREAS, COLUMNS
from analysis_lib.listings.headers import header_words
from analysis_lib.listings.numbers import to_number
from analysis_lib.listings.prices import read_prices
from analysis_lib.listings.repeats import identifier_columns
from analysis_lib.sampling import evenly

# The share of prices that must fall in their band's own range for a column to be a price band.
IN_STEP = 0.98
# No estimate made before a sale is typically this close to the price, in log terms.
TOO_CLOSE = 0.04
# No honest column reaches this area under the ROC curve by itself.
GIVES_AWAY = 0.95
# With fewer rows, a column may follow the price by chance.
LEAST_ROWS = 20
PRICE_WORDS = {"price", "precio", "harga"}
# Sums that are set by the price. The name alone is not enough: the column must also rise with it.
SET_BY_PRICE = re.compile(r"loan|mortgage|hipoteca|pinjaman|commission|comisi|stamp|duty|deposit|down.?pay|ps[fm]\b")


def price_leaks(listings: pd.DataFrame, price: np.ndarray) -> dict[str, str]:
    """Identifiers and columns computed from the price, each with the reason."""
    leaks = dict.fromkeys(identifier_columns(listings), "is an identifier")
    rows = evenly(len(listings), 2_000)
    sample, y = listings.iloc[rows].reset_index(drop=True), price[rows]
    others = [name for name in sample.select_dtypes(exclude="datetime") if name not in COLUMNS]
    numbers = pd.DataFrame({name: _numbers_in(sample[name]) for name in others}, sample.index)
    for name in others:
        if _is_worked_out(numbers[name], y) or _is_price_band(sample[name], pd.Series(y)):
            leaks[name] = "moves in step with the price"
        elif PRICE_WORDS & set(header_words(str(name))):
            leaks[name] = "is another price"
        elif SET_BY_PRICE.search(str(name).lower()) and _rank_correlation(*_telling(numbers[name], y)) > 0.7:
            leaks[name] = "is a sum that the price sets"

    sizes = sample.filter([*AREAS, "bedrooms"]).astype(float)
    if set(AREAS) <= set(sizes):
        sizes["size"] = sizes["area"].fillna(sizes["land_area"])
    # The file's own size column may have gone unrecognised, so its numbers are tried as sizes too.
    # Of a size and a price per size, the size is the one with fewer distinct values.
    varied = numbers.nunique().loc[lambda counts: counts > LEAST_ROWS].sort_values(kind="stable").index
    for divisor, size in [*sizes.items(), *numbers[varied[-20:]].items()]:
        if divisor not in leaks:
            per_size = y / size.where(size > 0).to_numpy()
            for name in varied.difference([divisor, *leaks], sort=False):
                if _is_worked_out(numbers[name], per_size, rising=True):
                    leaks[name] = f"is the price divided by {divisor}"
    return leaks


def _numbers_in(column: pd.Series) -> pd.Series:
    """The numbers, or for text each cell's price or else its largest number, as in "RM 512 psf"."""
    if not cells.is_text(column):
        return column.astype(float)
    if not column.str.contains(r"\d").any() or column.str.len().mean() > 200:
        return pd.Series(np.nan, column.index)
    mark = cells.column_mark(column)

    def largest(cell: str) -> list[float]:
        numbers = re.findall(r"[0-9](?:[0-9.,]*[0-9])?", cell)
        return [max((to_number(digits, mark) for digits in numbers), default=np.nan)]

    return read_prices(column)["price"].fillna(cells.parse_distinct(column, largest, ["n"])["n"].astype(float))


def _telling(column: pd.Series, amount: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs in order of the column, less its blanks and a value that many share: a zero, a floor or a cap."""
    values = column.to_numpy()
    known = np.flatnonzero(np.isfinite(values + amount) & (values != 0))
    _, which, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    if len(counts) > LEAST_ROWS:
        known = known[counts[which] < max(3, 0.1 * len(known))]
    known = known[np.argsort(values[known], kind="stable")]
    return values[known], amount[known]


def _is_worked_out(column: pd.Series, amount: np.ndarray, rising: bool = False) -> bool:
    """Whether a column follows an amount more exactly than any honest guess at it could."""
    values, amount = _telling(column, amount)
    if len(values) < LEAST_ROWS:
        return False
    correlation = _rank_correlation(values, amount)
    if (correlation if rising else abs(correlation)) > 0.9 and _pins_down(values, np.log(amount)):
        return True
    distinct = (np.diff(values, prepend=0) > 0) & (values > 0)
    return correlation > 0.2 and _has_fixed_rates(np.log(values[distinct] / amount[distinct]))


def _pins_down(values: np.ndarray, log_amount: np.ndarray) -> bool:
    """Whether homes that are next to each other by value have nearly the same amount, on any curve."""
    misses = np.abs(log_amount[1:-1] - (log_amount[:-2] + log_amount[2:]) / 2)
    # Copies of one listing would vouch for each other, so a run of equal pairs counts once.
    is_copy = (np.diff(values) == 0) & (np.diff(log_amount) == 0)
    misses = misses[~(is_copy[:-1] & is_copy[1:])]
    # The median miss of normal noise, against the mean of two neighbours, is 0.83 standard deviations.
    return len(misses) >= LEAST_ROWS / 2 and np.median(misses) / 0.83 < min(TOO_CLOSE, log_amount.std() / 4)


def _has_fixed_rates(log_rates: np.ndarray) -> bool:
    """Whether many of the rates pile up on a few exact values, as loans of 80% and 90% do."""
    rates = np.sort(log_rates)
    exact, close = (np.searchsorted(rates, rates + gap) - np.searchsorted(rates, rates - gap) for gap in (0.002, 0.025))
    piled = (exact >= max(6, 0.02 * len(rates))) & (exact > 0.4 * close)
    return len(rates) >= LEAST_ROWS and piled.mean() > 0.3


def _rank_correlation(a: np.ndarray, b: np.ndarray) -> float:
    if len(a) < LEAST_ROWS or not (np.ptp(a) and np.ptp(b)):
        return 0.0
    return spearmanr(a, b).statistic


def _is_price_band(column: pd.Series, price: pd.Series) -> bool:
    """Whether a column's few values cut the prices into ranges that do not overlap."""
    shares = column.value_counts(normalize=True)
    if not 3 <= len(shares) <= column.count() / 10 or shares.iloc[0] > 0.8:
        return False
    band = price.groupby(column).transform("median").dropna()
    in_price_order = band[price[band.index].sort_values(kind="stable").index].to_numpy()
    return band.nunique() >= 3 and np.mean(in_price_order == np.sort(band)) > IN_STEP


def label_leaks(listings: pd.DataFrame, labels: pd.Series) -> dict[str, str]:
    """Columns that tell the label nearly by themselves, each with the reason.

    Each column is judged out of fold, on the rows whose label is known.
    """
    known = labels.notna().to_numpy()
    y = labels[known].reset_index(drop=True)
    half = y.groupby(y).cumcount() % 2
    leaks = {}
    for name in listings.columns.difference(["label", "price"], sort=False):
        values = listings.loc[known, name]
        if not cells.is_text(values) and values.nunique() > 20:
            values = values.rank(pct=True).mul(20).round()
        values = pd.Series(pd.factorize(values)[0])
        rates = [y[half != side].groupby(values).mean() for side in (0, 1)]
        guess = values.map(rates[0]).where(half == 0, values.map(rates[1])).fillna(y.mean())
        if (auc := roc_auc_score(y, guess)) > GIVES_AWAY:
            leaks[name] = f"gives the label away by itself (area under the ROC curve {auc:.2f})"
    return leaks
