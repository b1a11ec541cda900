"""A hedonic regression: log price as a sum of a home's details, its place and its period."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, lsmr
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from analysis_lib.listings.columns import COORDINATES
from analysis_lib.valuation.features import Encoded, ListingEncoder
from analysis_lib.valuation.inputs import conform, model_inputs

PENALTY = 3
LEAST_PER_VALUE = 5
# The sides of the squares of the map that each get a level of their own.
SQUARES_KM = (0.5, 2, 8)
# A column that the period explains this well, such as the year of sale, is the calendar in disguise.
CALENDAR = 0.9


def squares(points: np.ndarray, km: float) -> np.ndarray:
    """A number for the square of the map in which each point lies."""
    return np.nan_to_num(np.floor(points / km) @ [1, 1e5, 1e10])


def natural_freq(sales: pd.DataFrame) -> str:
    """Quarters, or months if the sales span under three years."""
    is_long = "date" in sales and sales["date"].max() - sales["date"].min() >= pd.Timedelta(days=3 * 365)
    return "Q" if is_long else "M"


class Hedonic(RegressorMixin, BaseEstimator):
    """A ridge on log price, with a free level for each period. Later dates take the last period's level.

    After `fit`, `adjusted_` is each sale's log price less its details, and `variance_` that of the errors.
    """

    def __init__(self, freq: str | None = None) -> None:
        self.freq = freq

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        price = np.asarray(y, float)
        self.inputs_ = model_inputs(X, price)[0].drop(columns="date", errors="ignore")
        dates = X.get("date", pd.Series(pd.NaT, X.index)).astype("datetime64[us]")
        period, self.periods_ = pd.factorize(
            dates.dt.to_period(self.freq or natural_freq(X)), sort=True, use_na_sentinel=False
        )
        self.encoder_ = ListingEncoder().fit(self.inputs_)
        listings = self.encoder_.transform(self.inputs_)
        self.numbers_ = [name for name, own in listings.numbers.items() if not _is_calendar(own, period)]
        self.codes_ = [name for name, own in listings.codes.items() if not _is_calendar(own, period)]
        self.ranges_ = listings.numbers[self.numbers_].quantile([0.001, 0.999])
        self.scaler_ = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
        self.levels_ = OneHotEncoder(min_frequency=LEAST_PER_VALUE, handle_unknown="ignore")
        terms = self._terms(listings, fit=True)
        counts = np.bincount(period)

        def within(values: np.ndarray) -> np.ndarray:
            return values - (np.bincount(period, values) / counts)[period]

        # Taking out each period's mean leaves its level unpenalised. Scaling the columns speeds the solver.
        scale = np.sqrt(terms.power(2).sum(axis=0) + PENALTY)
        n, width = terms.shape
        system = LinearOperator(
            (n + width, width),
            lambda b: np.r_[within(terms @ (b / scale)), PENALTY**0.5 * b / scale],
            lambda r: (terms.T @ within(r[:n]) + PENALTY**0.5 * r[n:]) / scale,
        )
        self.slopes_ = lsmr(system, np.r_[within(np.log(price)), np.zeros(width)], atol=1e-4, maxiter=300)[0] / scale
        adjusted = np.log(price) - terms @ self.slopes_
        errors = within(adjusted)
        # A wild price moves its period by no more than one that is four typical errors out.
        limit = 6 * np.median(np.abs(errors)) + 1e-6
        self.adjusted_ = adjusted - errors + errors.clip(-limit, limit)
        self.period_levels_ = np.bincount(period, self.adjusted_) / counts
        spent = len(counts) + np.sum(1 - PENALTY / scale**2) / 2
        self.variance_ = np.sum(errors.clip(-limit, limit) ** 2) / max(n - spent, n / 4) + 1e-8
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        dated = self.periods_.dropna()
        dates = X.get("date", pd.Series(pd.NaT, X.index)).astype("datetime64[us]")
        period = (dated.start_time.searchsorted(dates, "right") - 1).clip(0)
        terms = self._terms(self.encoder_.transform(conform(X, self.inputs_)))
        return np.exp(terms @ self.slopes_ + self.period_levels_[period])

    def _terms(self, listings: Encoded, fit: bool = False) -> sparse.csr_array:
        numbers = listings.numbers[self.numbers_].astype(float).clip(self.ranges_.iloc[0], self.ranges_.iloc[1], axis=1)
        numbers = np.c_[numbers.drop(columns=COORDINATES, errors="ignore"), np.zeros(len(numbers), np.int64)]
        kinds = np.column_stack([listings.codes[self.codes_], *(squares(listings.points, km) for km in SQUARES_KM)])
        if fit:
            self.scaler_.fit(numbers)
            self.levels_.fit(kinds)
        return sparse.csr_array(sparse.hstack([self.scaler_.transform(numbers), self.levels_.transform(kinds)]))


def _is_calendar(column: pd.Series, period: np.ndarray) -> bool:
    values = column.astype(float)
    return not (values - values.groupby(period).transform("mean")).var() > (1 - CALENDAR) * values.var()
