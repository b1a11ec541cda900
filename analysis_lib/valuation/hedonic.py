"""A hedonic regression: log price as a sum of a home's details, its place and its date."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from analysis_lib.valuation.features import ListingEncoder
from analysis_lib.valuation.inputs import conform, model_inputs
from analysis_lib.valuation.linear import LinearTerms

# A level is shrunk as if this many more homes had none, and rarer values share one.
PENALTY, LEAST_PER_VALUE = 3, 5
# The sides of the squares of the map that each get a level: a block, a neighbourhood and a district.
SQUARES_KM = (0.5, 2, 8)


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
        self.terms_ = LinearTerms().fit(self.encoder_.fit_transform(self.inputs_))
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
