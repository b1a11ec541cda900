"""An estimate for every listing, from a model that has not seen its home."""

import pandas as pd
from sklearn.base import clone

from analysis_lib.models.validation import Fold, group_folds
from analysis_lib.parallel import parallel_map, threads
from analysis_lib.valuation.valuer import TooFewHomesError, Valuer


def held_out_estimates(valuer: Valuer, rows: pd.DataFrame, groups: pd.Series, *, n_folds: int, seed: int) -> pd.Series:
    """Out-of-fold estimates: each row's comes from a copy of `valuer` that is fitted on the other folds.

    An estimate is blank only if the other folds have too few homes to fit on.

    Parameters
    ----------
    valuer : Valuer
    rows : DataFrame
        Listings with prices.
    groups : Series
        Rows that share a number are one home, and stay in one fold.
    n_folds, seed : int

    Returns
    -------
    Series

    Examples
    --------
    >>> from analysis_lib import clean, read_listings
    >>> sales, _, groups = clean(read_listings("king-county").head(100), ["price"])
    >>> int(held_out_estimates(Valuer(calibrate=False), sales, groups, n_folds=2, seed=0).count())
    100
    """

    def estimate(fold: Fold) -> pd.Series:
        sales, new = (rows.iloc[part] for part in fold)
        try:
            return clone(valuer).fit(sales, sales["price"]).valuations(new.drop(columns="price"))["estimate"]
        except TooFewHomesError:
            return pd.Series(index=new.index, dtype=float)

    folds = group_folds(groups[rows.index], n_folds, seed)
    # Folds that would leave cores idle run in turn instead, each on all of them.
    n_spare = len(folds) % threads()
    return pd.concat([*map(estimate, folds[:n_spare]), *parallel_map(estimate, folds[n_spare:])]).reindex(rows.index)
