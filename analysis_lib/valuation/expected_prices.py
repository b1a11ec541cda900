"""A price for each listing from a model that has not seen it."""

import numpy as np
import pandas as pd

from analysis_lib.models.validation import Fold, group_folds
from analysis_lib.parallel import parallel_map
from analysis_lib.sampling import evenly
from analysis_lib.valuation.features import ListingEncoder
from analysis_lib.valuation.price_model import QUICK, PriceModel
from analysis_lib.valuation.uncertainty import ErrorScale

SCALE_ROWS = 60_000


def valuations(
    inputs: pd.DataFrame, price: pd.Series, teaches: np.ndarray, homes: np.ndarray, seed: int
) -> pd.DataFrame:
    """Each listing's `estimate` of log price from other homes, and the `scale` of its usual error."""
    y = np.log(price.to_numpy())
    listings = ListingEncoder().fit(inputs).transform(inputs)

    def value(fold: Fold) -> pd.DataFrame:
        train, test = fold[0][teaches[fold[0]]], fold[1]
        model = PriceModel(QUICK, seed).fit_robustly(listings.take(train), y[train], homes[train])
        members, evidence = model.predict(listings.take(test))
        return pd.DataFrame(evidence, test).assign(estimate=members["correction"].to_numpy())

    evidence = pd.concat(parallel_map(value, group_folds(homes, 6 if len(y) < 30_000 else 4, seed))).sort_index()
    estimate = evidence.pop("estimate")
    gap = estimate.to_numpy() - y
    known = np.flatnonzero(~np.isnan(gap))
    scale, model = np.full(len(y), np.nan), ErrorScale()
    taught = known[evenly(len(known), SCALE_ROWS)]
    # Underpriced fakes would inflate the usual error, so the far low side counts for little.
    errors = np.minimum(gap[taught], np.quantile(np.abs(gap[taught]), 0.85))
    scale[taught] = model.fit_predict(evidence.to_numpy()[taught], errors, homes[taught], seed)
    if len(rest := np.setdiff1d(np.arange(len(y)), taught)):
        scale[rest] = model.predict(evidence.to_numpy()[rest])
    return pd.DataFrame({"estimate": estimate, "scale": scale})
