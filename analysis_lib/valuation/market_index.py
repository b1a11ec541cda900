"""How the market moved over the history, and where it is likely to go next."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.linalg import cho_factor, cho_solve
from scipy.special import softmax

MONTH = 1 / 12
# Smoothing takes time as the cube of the periods, so a longer history has longer ones.
MOST_PERIODS = 240
# The volatilities to choose from, calm to wild, in log price a year: of the slope, the level, the bend and the seasons.
SLOPES, WALKS, BENDS, SEASONS = (0.005, 0.1), (0.002, 0.01, 0.025, 0.06, 0.2), (0.001, 0.03, 0.1), (0, 0.02)
# The share of the trend that is left after each month. Those that do best on the last periods are used.
DAMPINGS = np.array([0, 0.7, 0.85, 0.93, 0.98])
# They are judged on forecasts of the next half-year, from each month of the last three years.
RECENT_YEARS = 3
HORIZONS = MONTH * np.arange(1, 7)
# A season is told from the trend only once it has been seen this often.
YEARS_FOR_SEASONS = 2
# However calm the history was, a market can drift by this much in log price over a year.
LEAST_DRIFT = 0.05


class MarketIndex:
    """A smooth index of log prices by date, continued with a damped trend and the seasons. Dates are in years."""

    def __init__(self, years: np.ndarray, prices: np.ndarray) -> None:
        """Learn from log `prices` with the homes' own qualities taken out."""
        sales = pd.DataFrame({"year": years, "price": prices}).dropna()
        self.years_ = self.levels_ = np.zeros(1)
        self.season_, self.span_ = np.zeros(4), (-np.inf, np.inf)
        self.slopes_, self.drift_ = np.zeros_like(DAMPINGS), LEAST_DRIFT
        if len(sales) < 2:
            return
        self.span_ = np.nanmin(years), np.nanmax(years)
        # Periods are counted back from the newest sale, so that the last one is whole.
        month = ((self.span_[1] - sales["year"]) // MONTH).rank(method="dense", ascending=False) - 1
        period = month // (1 + month.max() // MOST_PERIODS)
        self.years_, means = sales.groupby(period).mean().to_numpy().T
        counts = sales.groupby(period).size().to_numpy()
        self.levels_, self.season_, _ = smoothed(self.years_, means, noise_within(sales["price"], period) / counts)
        self.levels_ -= np.average(self.levels_, weights=counts)
        self._choose_damping()

    def level(self, years: np.ndarray) -> np.ndarray:
        """The index at each date. With no date it is 0, the history's average."""
        ahead = (years - self.years_[-1]).clip(min=0)
        trend = self._past(years) + _damped(ahead) @ self.slopes_
        return np.nan_to_num(trend + waves(years) @ self.season_)

    def years_outside(self, years: np.ndarray) -> np.ndarray:
        """How long before or after the history each date is."""
        return np.nan_to_num(np.abs(years - years.clip(*self.span_)))

    def forecast_error(self, years: np.ndarray) -> np.ndarray:
        """The standard deviation of the index at dates outside the history."""
        outside = self.years_outside(years)
        return self.drift_ * np.sqrt(outside + outside**2 / 2)

    def _past(self, years: np.ndarray) -> np.ndarray:
        return np.interp(years, self.years_, self.levels_)

    def _trend(self, years: np.ndarray) -> np.ndarray:
        """The rise over the year before each date. A whole year has no season in it."""
        return (self._past(years) - self._past(years - 1)) / (years - self.years_[0]).clip(0.75, 1)

    def _choose_damping(self) -> None:
        """Stand at each of the last months, and forecast the next half-year with each damping."""
        first, last = self.years_[[0, -1]]
        origins = np.arange(last - MONTH, max(first + 0.25, last - RECENT_YEARS), -MONTH)[:, None]
        if not len(origins):
            return
        seen = origins + HORIZONS <= last + MONTH / 2
        moves = self._past(origins + HORIZONS) - self._past(origins)
        errors = (moves[..., None] - self._trend(origins)[..., None] * _damped(HORIZONS)) ** 2 / HORIZONS[:, None]
        recency = np.where(seen, 0.5 ** (last - origins), 0)
        variances = np.tensordot(recency / recency.sum(), errors) + 1e-10
        weights = softmax(-4 * np.log(variances))
        self.slopes_ = self._trend(last) * weights
        self.drift_ = np.sqrt(LEAST_DRIFT**2 + variances @ weights)


def _damped(ahead: np.ndarray) -> np.ndarray:
    """For each damping, the years of full trend that add up over the years `ahead`."""
    return MONTH * DAMPINGS * (1 - DAMPINGS ** (ahead[..., None] / MONTH)) / (1 - DAMPINGS)


def waves(years: np.ndarray) -> np.ndarray:
    """The yearly and half-yearly waves that make up the seasons."""
    angles = 2 * np.pi * np.outer(years, [1, 2])
    return np.c_[np.cos(angles), np.sin(angles)] / [1, 2, 1, 2]


def noise_within(prices: pd.Series, period: pd.Series) -> float:
    """The variance of prices within a period. The overall variance counts as one more sale, in case none has two."""
    periods = prices.groupby(period)
    return (periods.var(ddof=0) @ periods.size() + prices.var()) / (len(prices) - periods.ngroups + 1) + 1e-8


def smoothed(years: np.ndarray, means: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A local linear trend with seasons, through period `means` whose variances are `noise`.

    Gives each period's trend, the size of each wave, and the variance of each period's change from the first.
    Each volatility counts by its likelihood, so that a thin market's variance allows for not knowing it.
    """
    time, cycle, means = years - years[0], waves(years), means - np.average(means, weights=1 / noise)
    early, late = np.minimum.outer(time, time), np.maximum.outer(time, time)
    bending = early**2 * (late / 2 - early / 6)
    fits = []
    for slope, walk, bend, season in product(SLOPES, WALKS, BENDS, SEASONS if time[-1] >= YEARS_FOR_SEASONS else [0]):
        trend = 1 + slope**2 * early * late + walk**2 * early + bend**2 * bending
        prior = trend + season**2 * cycle @ cycle.T
        factor = cho_factor(prior + np.diag(noise + 1e-6))
        solved, changes = cho_solve(factor, means), prior - prior[:, :1]
        variance = np.diag(changes) - changes[0] - (changes * cho_solve(factor, changes)).sum(axis=0)
        log_likelihood = -means @ solved / 2 - np.log(np.diag(factor[0])).sum()
        fits.append((log_likelihood, trend @ solved, season**2 * solved @ cycle, solved @ changes, variance))
    log_likelihoods, trends, seasons, moves, variances = map(np.array, zip(*fits, strict=True))
    shares = softmax(log_likelihoods)
    return shares @ trends, shares @ seasons, shares @ (variances + (moves - shares @ moves) ** 2).clip(0)
