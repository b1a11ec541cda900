"""A wrapper that lets an ordinary regressor work on listings."""

import re
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, clone

from analysis_lib.listings import cells
from analysis_lib.valuation.features import as_floats
from analysis_lib.valuation.inputs import conform, model_inputs


class OnListings(RegressorMixin, BaseEstimator):
    """Any `regressor` that takes gaps and categories, fitted on log price with the valuer's columns.

    It takes listings as `read_listings` gives them, leaves out identifiers and leaks, and predicts prices.

    Examples
    --------
    >>> from sklearn.ensemble import HistGradientBoostingRegressor
    >>> from analysis_lib import read_listings
    >>> sales = read_listings("king-county").head(100)
    >>> model = OnListings(HistGradientBoostingRegressor()).fit(sales, sales["price"])
    >>> model.regressor_.feature_names_in_[0]
    'bedrooms_0'
    """

    def __init__(self, regressor: BaseEstimator) -> None:
        self.regressor = regressor

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        self.inputs_ = model_inputs(X, np.asarray(y, float))[0]
        self.regressor_ = clone(self.regressor).fit(self._table(self.inputs_), np.log(np.asarray(y, float)))
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return np.exp(self.regressor_.predict(self._table(conform(X, self.inputs_))))

    def _table(self, inputs: pd.DataFrame) -> pd.DataFrame:
        """Native categories, dates as numbers, and headers that any library takes."""
        table = inputs.copy()
        for name, known in self.inputs_.items():
            if cells.is_text(known):
                words = pd.Index(known.dropna().unique())
                table[name] = pd.Categorical.from_codes(words.get_indexer(inputs[name]), words)
            else:
                table[name] = as_floats(inputs[name])
        # LightGBM refuses punctuation. The position keeps two headers apart that differ only in that.
        return table.set_axis([re.sub(r"\W", "_", f"{name}_{i}") for i, name in enumerate(table)], axis=1)
