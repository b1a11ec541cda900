"""A price for each listing from a model that has not seen it, and that fakes do not mislead."""

import numpy as np
import pandas as pd
from scipy.stats import median_abs_deviation

from analysis_lib.models.validation import Fold, group_folds
from analysis_lib.parallel import parallel_map
from analysis_lib.sampling import evenly
from analysis_lib.valuation.boosting import ErrorScale
from analysis_lib.valuation.features import Encoded, ListingEncoder
from analysis_lib.valuation.market import Market
from analysis_lib.valuation.price_model import QUICK, PriceModel

# The size of errors is learned from about this many rows. More add only time.
SCALE_ROWS = 60_000
# The rough pass sets each price against the median of this many alike homes, which three fakes cannot move far.
N_ALIKE = 7
# In standard deviations. Fakes are cheap, so the low side is the stricter.
TOO_CHEAP, TOO_DEAR = -2.5, 6


def valuations(
    inputs: pd.DataFrame, price: pd.Series, trusted: np.ndarray, homes: np.ndarray, seed: int
) -> pd.DataFrame:
    """Out-of-fold estimates of log price, from a quick form of the valuer's model.

    Parameters
    ----------
    inputs : DataFrame
        From `model_inputs`.
    price : Series
    trusted : array of bool
        The listings that the model may learn from. They must have a price.
    homes : array
        A number that a home's listings share, which keeps them in one fold.
    seed : int

    Returns
    -------
    DataFrame
        By position, each listing's ``estimate`` of log price, and the ``scale`` of its usual error.
    """
    y = np.log(price.to_numpy())
    listings = ListingEncoder().fit_transform(inputs)

    def value(fold: Fold) -> pd.DataFrame:
        train, test = fold[0][trusted[fold[0]]], fold[1]
        inliers = train[_is_inlier(listings.take(train), y[train], homes[train])]
        if len(set(homes[inliers])) >= 10:
            train = inliers
        model = PriceModel(listings.take(train), y[train], homes[train], QUICK, seed)
        members, error_features = model.predict(listings.take(test))
        return pd.DataFrame(error_features, test).assign(estimate=members["correction"].array)

    found = pd.concat(parallel_map(value, group_folds(homes, 6 if len(y) < 30_000 else 4, seed))).sort_index()
    estimate, error_features = found.pop("estimate"), found.to_numpy()
    gap = estimate.to_numpy() - y
    priced = np.flatnonzero(np.isfinite(gap))
    sample = priced[evenly(len(priced), SCALE_ROWS)]
    # Underpriced fakes would inflate the usual error, so the far low side counts for little.
    errors = np.minimum(gap[sample], np.quantile(np.abs(gap[sample]), 0.85))
    scale, model = np.empty(len(y)), ErrorScale()
    scale[sample] = model.fit_predict(error_features[sample], errors, homes[sample], seed)
    if len(rest := np.setdiff1d(found.index, sample)):
        scale[rest] = model.predict(error_features[rest])
    return pd.DataFrame({"estimate": estimate, "scale": scale})


def _is_inlier(listings: Encoded, y: np.ndarray, homes: np.ndarray) -> np.ndarray:
    """A rough, quick pass: whether each premium is near the median of the most alike homes'."""
    residuals = Market().fit_residuals(listings, y, homes, "alike", N_ALIKE)
    residuals -= np.median(residuals)
    usual = median_abs_deviation(residuals, scale="normal")
    return (residuals >= TOO_CHEAP * usual) & (residuals <= TOO_DEAR * usual)
