"""Standing at past dates, and valuing the next period's sales from what was known then."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from sklearn.base import BaseEstimator, clone

from analysis_lib.errors import InputError
from analysis_lib.listings.cleaning import MIN_ROWS, clean
from analysis_lib.listings.columns import COORDINATES
from analysis_lib.models.validation import Fold, group_folds
from analysis_lib.parallel import parallel_map
from analysis_lib.progress import step
from analysis_lib.valuation.baselines import Hedonic, OnListings
from analysis_lib.valuation.indices import periods_of
from analysis_lib.valuation.ratios import accuracy
from analysis_lib.valuation.valuer import Valuer

OURS = "Valuer"
# A valuer may set a few homes aside, and must still have enough.
LEAST_HOMES = MIN_ROWS + 5


class Backtest(NamedTuple):
    """Each model's accuracy `overall` and `by_period`, and the valuer's `estimates`."""

    overall: pd.DataFrame
    by_period: pd.DataFrame
    estimates: pd.DataFrame


@step("Valuing later periods")
def backtest(
    listings: pd.DataFrame,
    periods: int = 4,
    freq: str | None = None,
    *,
    models: Mapping[str, BaseEstimator] | None = None,
    coverage: float = 0.9,
    seed: int = 0,
    details: bool = False,
    **cleaning: Any,
) -> pd.DataFrame | Backtest | None:
    """How well each of the last periods' sales would have been valued from the sales before it.

    Parameters
    ----------
    listings : DataFrame
        As `read_listings` gives them. Without enough dates, random folds stand in, and are named so.
    periods : int
    freq : {"M", "Q", "Y"}, optional
        By default quarters, or months if the sales span under three years.
    models : dict, optional
        Regressors by name, one of them "Valuer", that take listings and predict prices. See `OnListings`.
    coverage : float
        The share of prices that an interval should hold.
    seed : int
    details : bool
        Whether to return a `Backtest`, which also has the ``overall`` figures and the valuer's ``estimates``
        of each sale. That is None if no period can be tested.
    **cleaning
        ``homes_only`` and ``exclude``, as for `clean`.

    Returns
    -------
    DataFrame
        For each ``period``, and for the ``model`` `Valuer` and then default LightGBM and a hedonic regression:
        ``sales``, ``bias``, ``median_error``, ``within_10``, ``within_20``, ``coverage``, ``cod``, ``prd``,
        ``prb``, and the number of outlying ratios ``trimmed`` from those last three.

    Examples
    --------
    >>> from analysis_lib import read_listings
    >>> backtest(read_listings("king-county").head(300), periods=1)[["period", "model"]]
        period     model
    0  2015-05    Valuer
    1  2015-05  LightGBM
    2  2015-05   Hedonic
    """
    sales, _, groups = clean(listings.reset_index(drop=True), ["price"], **cleaning)
    folds = later_periods(sales, groups, periods, freq, seed)
    if not folds:
        if details:
            return None
        raise InputError(f"A backtest needs at least one period, and {MIN_ROWS} homes to learn from in each.")
    boosting = LGBMRegressor(random_state=seed, n_jobs=1, verbose=-1)
    models = models or {OURS: Valuer(random_state=seed), "LightGBM": OnListings(boosting), "Hedonic": Hedonic()}
    scored = value_held_out(models, sales.set_axis(listings.index[sales.index]), folds, coverage)
    by_period = accuracy(scored, ["period", "model"]).reset_index()
    if details:
        return Backtest(accuracy(scored, "model"), by_period, scored[scored["model"] == OURS])
    return by_period


def later_periods(sales: pd.DataFrame, groups: pd.Series, n: int, freq: str | None, seed: int) -> dict[str, Fold]:
    """By name, the last `n` periods with all that came before each; or folds, if the dates allow none.

    A home that sells in the period is taken out of its past.
    """
    homes, folds = groups[sales.index].to_numpy(), {}
    if n and "date" in sales and sales["date"].count() > len(sales) / 2:
        period = periods_of(sales["date"], freq)
        for last in sorted(period.dropna().unique())[-n:]:
            is_next = period == last
            folds[str(last)] = (
                np.flatnonzero((period < last) & ~np.isin(homes, homes[is_next])),
                np.flatnonzero(is_next),
            )

    def usable(named: dict[str, Fold]) -> dict[str, Fold]:
        return {name: fold for name, fold in named.items() if len(set(homes[fold[0]])) >= LEAST_HOMES}

    if n and not usable(folds) and len(set(homes)) > MIN_ROWS:
        folds = {f"random fold {i}": fold for i, fold in enumerate(group_folds(homes, max(n, 4), seed)[:n], 1)}
    return usable(folds)


def value_held_out(
    models: Mapping[str, BaseEstimator], sales: pd.DataFrame, folds: dict[str, Fold], coverage: float
) -> pd.DataFrame:
    """Fit each model in each fold. Gives the held-out sales once for each `model`, with `period` and `estimate`.

    A `Valuer` values each sale at its own date, and adds its interval.
    """

    def value(period: str) -> pd.DataFrame:
        past, held = (sales.iloc[part] for part in folds[period])
        shown, new = held.filter(["price", "region", "property_type", *COORDINATES]), held.drop(columns="price")
        tables = []
        for name, model in clone(models).items():
            model.fit(past, past["price"])
            if isinstance(model, Valuer):
                found = model.set_params(valuation_date=None).valuations(new, coverage)
            else:
                found = {"estimate": model.predict(new), "low": np.nan, "high": np.nan}
            tables.append(shown.assign(period=period, model=name, **found))
        return pd.concat(tables)

    return pd.concat(parallel_map(value, folds))
