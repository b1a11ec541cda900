"""The models that the valuer is compared with."""

import re
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from analysis_lib.listings import cells
from analysis_lib.valuation.features import ListingEncoder, as_floats
from analysis_lib.valuation.inputs import conform, model_inputs
from analysis_lib.valuation.linear import LinearTerms

# A level is shrunk as if this many more homes had none, and rarer values share one.
PENALTY, LEAST_PER_VALUE = 3, 5
# The sides of the squares of the map that each get a level: a block, a neighbourhood and a district.
SQUARES_KM = (0.5, 2, 8)


class OnListings(RegressorMixin, BaseEstimator):
    """Any `regressor` that takes gaps and categories, fitted on log price with the valuer's columns.

    It takes listings as `read_listings` gives them, leaves out identifiers and leaks, and predicts prices.

    Parameters
    ----------
    regressor : estimator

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
        self.regressor_ = clone(self.regressor).fit(self._table(self.inputs_), np.log(y))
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


class Hedonic(RegressorMixin, BaseEstimator):
    """A ridge regression of log price on a home's details and date, with a level for each category and place.

    It is the usual baseline in valuation. It takes listings as `read_listings` gives them, and predicts prices.
    A date after the history counts as the history's last.

    Examples
    --------
    >>> from analysis_lib import read_listings
    >>> sales = read_listings("king-county").head(300)
    >>> Hedonic().fit(sales, sales["price"]).predict(sales.head(2)).shape
    (2,)
    """

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        self.inputs_ = model_inputs(X, np.asarray(y, float))[0]
        self.encoder_ = ListingEncoder()
        self.terms_ = LinearTerms(self.encoder_.fit_transform(self.inputs_))
        levels = OneHotEncoder(min_frequency=LEAST_PER_VALUE, handle_unknown="ignore")
        # The categories come after the linear terms.
        columns = make_column_transformer((levels, slice(len(self.terms_.sources_), None)), remainder="passthrough")
        self.ridge_ = make_pipeline(columns, Ridge(PENALTY)).fit(self._table(self.inputs_), np.log(y))
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return np.exp(self.ridge_.predict(self._table(conform(X, self.inputs_))))

    def _table(self, inputs: pd.DataFrame) -> np.ndarray:
        listings = self.encoder_.transform(inputs)
        squares = [np.floor(listings.points / km) @ [1, 1e5, 1e10] for km in SQUARES_KM]
        return np.column_stack([self.terms_.transform(listings), listings.codes, *squares])
