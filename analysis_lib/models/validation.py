"""Splits that keep a home's repeats together, and uncertainty for what is measured on them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.model_selection import GroupKFold, GroupShuffleSplit, PredefinedSplit

from analysis_lib.errors import InputError

type Fold = tuple[np.ndarray, np.ndarray]


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        value, low, high = (format(part, spec.replace(".", "z.")) for part in self)
        return f"{value} (95% interval {low} to {high})"

    def over(self, whole: float) -> Estimate:
        """The figure and its interval as shares of a positive `whole`."""
        return Estimate(*(part / whole for part in self))


def split_homes(rows: pd.DataFrame, groups: pd.Series, share: float, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split listings in two, with no home on both sides.

    Parameters
    ----------
    rows : DataFrame
    groups : Series
        Each listing's home, as `clean` gives it.
    share : float
        The share of homes to hold out.
    seed : int

    Returns
    -------
    train, test : DataFrame

    Examples
    --------
    >>> rows = pd.DataFrame({"home": [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]})
    >>> split_homes(rows, rows["home"], 0.2, seed=0)[1]["home"].tolist()
    [2, 2]
    """
    groups = groups[rows.index]
    _require_groups(groups.nunique(), 5)
    train, test = next(GroupShuffleSplit(1, test_size=share, random_state=seed).split(rows, groups=groups))
    return rows.iloc[train], rows.iloc[test]


def group_folds(groups: ArrayLike, n_folds: int, seed: int, strata: ArrayLike | None = None) -> list[Fold]:
    """Shuffled folds that never split a home's repeats, for scikit-learn's ``cv``.

    Parameters
    ----------
    groups : array
        Each row's home.
    n_folds, seed : int
    strata : array, optional
        Labels to share out evenly among the folds.

    Returns
    -------
    list of (train, test)
        Positions of rows.

    Examples
    --------
    >>> sorted(test.tolist() for _, test in group_folds(["a", "a", "b", "c"], 3, seed=0))
    [[0, 1], [2], [3]]
    """
    codes, names = pd.factorize(np.asarray(groups), use_na_sentinel=False)
    _require_groups(len(names), n_folds)
    if strata is None:
        return list(GroupKFold(n_folds, shuffle=True, random_state=seed).split(codes, groups=codes))
    # Dealing the groups out in order of stratum takes milliseconds, and StratifiedGroupKFold minutes.
    stratum = pd.Series(np.asarray(strata)).groupby(codes).max().to_numpy()
    order = np.random.default_rng(seed).permutation(len(names))
    order = order[np.argsort(stratum[order], kind="stable")]
    return list(PredefinedSplit((np.argsort(order) % n_folds)[codes]).split())


def _require_groups(n_groups: int, least: int) -> None:
    if n_groups < least:
        raise InputError(
            f"Once repeats are merged there are only {n_groups} different homes, and the split "
            f"needs {least}. Give more listings, or ask for fewer folds."
        )


def _fold_error(scores: np.ndarray) -> float:
    # Nadeau and Bengio: folds share training rows, so the plain variance is too small.
    return float(np.sqrt(scores.var(ddof=1) * (1 / len(scores) + 1 / (len(scores) - 1))))


def over_folds(scores: ArrayLike) -> Estimate:
    """The mean of k-fold scores, with the Nadeau-Bengio interval."""
    values = np.asarray(scores, dtype=float)
    margin = stats.t.ppf(0.975, len(values) - 1) * _fold_error(values)
    return Estimate(values.mean(), values.mean() - margin, values.mean() + margin)


def corrected_p_value(differences: ArrayLike) -> float:
    """Two-sided paired t-test over folds, with the Nadeau-Bengio correction."""
    values = np.asarray(differences, dtype=float)
    if not (error := _fold_error(values)):
        return float(values.mean() == 0)
    return float(2 * stats.t.sf(abs(values.mean()) / error, len(values) - 1))


def bootstrap(
    statistic: Callable[[np.ndarray], ArrayLike], groups: ArrayLike, seed: int, rounds: int = 200
) -> list[Estimate]:
    """Percentile intervals for each value of `statistic(positions)`, resampling whole groups."""
    codes, names = pd.factorize(np.asarray(groups))
    random, rows = np.random.default_rng(seed), np.arange(len(codes))
    draws = []
    for _ in range(rounds):
        times = np.bincount(random.integers(len(names), size=len(names)), minlength=len(names))
        draws.append(np.atleast_1d(statistic(np.repeat(rows, times[codes]))))
    low, high = pd.DataFrame(draws).quantile([0.025, 0.975]).to_numpy()
    return [Estimate(*parts) for parts in zip(np.atleast_1d(statistic(rows)), low, high, strict=True)]


def rmse(actual: ArrayLike, predicted: ArrayLike) -> np.ndarray:
    """Root mean squared error along the last axis."""
    return np.sqrt(np.mean(np.square(np.asarray(predicted) - np.asarray(actual)), axis=-1))


def r_squared(actual: ArrayLike, predicted: ArrayLike) -> np.ndarray:
    """R² along the last axis; missing where the actual values do not vary."""
    return 1 - rmse(actual, predicted) ** 2 / (np.var(np.asarray(actual)) or np.nan)
