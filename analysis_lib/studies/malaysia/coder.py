"""Turning listings into numbers as the Malaysia paper does."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from analysis_lib.listings import cells
from analysis_lib.listings.columns import COUNTS


class PaperCoder(TransformerMixin, BaseEstimator):
    """Fill the remaining gaps, and code categories as numbers in alphabetical order.

    Counts take their property type's commonest value, other numbers its median, and a missing
    category is "unknown". A category that `fit` did not see is coded -1.
    """

    def __init__(self, attributes: Sequence[str]) -> None:
        self.attributes = attributes

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        self.codes_: dict[str, pd.Index] = {}
        self.typical_: dict[str, tuple[pd.Series, float]] = {}
        kinds = _kinds(X)
        for name in self.attributes:
            if cells.is_text(X[name]):
                self.codes_[name] = pd.Index(_with_unknown(X[name]).unique()).sort_values()
            else:
                values = X[name].astype(float)
                typical = _commonest if name in COUNTS else pd.Series.median
                filled = values.dropna()
                overall = typical(filled) if len(filled) else 0.0
                self.typical_[name] = filled.groupby(kinds[values.notna()]).agg(typical), overall
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        coded, kinds = {}, _kinds(X)
        for name in self.attributes:
            if name in self.codes_:
                coded[name] = self.codes_[name].get_indexer(_with_unknown(X[name]))
            else:
                by_type, overall = self.typical_[name]
                values = X[name].to_numpy(float, na_value=np.nan, copy=True)
                if (gaps := np.isnan(values)).any():
                    values[gaps] = by_type.reindex(kinds[gaps]).fillna(overall)
                coded[name] = values
        return pd.DataFrame(coded, X.index, dtype=float)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return np.array(self.attributes, object)

    def code_table(self, rows: pd.DataFrame, values_from: pd.DataFrame) -> pd.DataFrame:
        """Each category's codes, beside its values in `values_from`: the same rows, perhaps with text hidden."""
        codes = self.transform(rows)[values_from.columns.intersection(list(self.codes_))].astype(int)
        table = codes.melt(var_name="attribute", value_name="code")
        table["value"] = values_from[codes.columns].fillna("unknown").to_numpy().ravel("F")
        return table.drop_duplicates(["attribute", "code"]).sort_values(["attribute", "code"], ignore_index=True)


def _with_unknown(category: pd.Series) -> pd.Series:
    return category.fillna("unknown").replace("Unknown", "unknown")


def _commonest(values: pd.Series) -> float:
    return values.mode().iloc[0]


def _kinds(listings: pd.DataFrame) -> pd.Series:
    return listings.get("property_type", pd.Series("", listings.index)).fillna("")
