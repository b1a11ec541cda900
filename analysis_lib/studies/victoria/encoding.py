"""The Victoria study's features: standardised numbers and one-hot categories."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from analysis_lib.listings import cells


class StudyEncoder(TransformerMixin, BaseEstimator):
    """Turn complete listings into numbers: z-scores, and a column of 0 and 1 for each value of a category.

    A category with more than `max_categories` values, such as 2,000 suburbs, is pooled into that
    many bands by each value's median price. That uses the prices, so fit it on training rows only.
    A value that `fit` did not see takes the middle band, or else no column.

    >>> homes = pd.DataFrame({"bedrooms": [1, 3], "region": ["North", "South"]})
    >>> StudyEncoder(["bedrooms", "region"]).set_output(transform="pandas").fit_transform(homes, [100, 200])
       bedrooms  region_North  region_South
    0      -1.0           1.0           0.0
    1       1.0           0.0           1.0
    """

    def __init__(self, features: Sequence[str], max_categories: int = 20) -> None:
        self.features = features
        self.max_categories = max_categories

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        categories = [name for name in self.features if cells.is_text(X[name])]
        self.numbers_ = [name for name in self.features if name not in categories]
        numbers = X[self.numbers_].astype(float)
        self.mean_, self.sd_ = numbers.mean(), numbers.std(ddof=0).replace(0, 1)
        self.codes_, self.names_ = {}, list(self.numbers_)
        for name in categories:
            medians = pd.Series(np.asarray(y), X.index).groupby(X[name]).median()
            if len(medians) > self.max_categories:
                self.codes_[name] = pd.qcut(medians.rank(method="first"), self.max_categories, labels=False)
                self.names_ += [f"{name}_band_{band + 1}" for band in range(self.max_categories)]
            else:
                self.codes_[name] = pd.Series(range(len(medians)), medians.index)
                self.names_ += [f"{name}_{value}" for value in medians.index]
        return self

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        blocks = [(X[self.numbers_].astype(float) - self.mean_) / self.sd_]
        for name, codes in self.codes_.items():
            unseen = self.max_categories // 2 if len(codes) > self.max_categories else -1
            own = np.append(codes, unseen)[codes.index.get_indexer(X[name])]
            blocks.append(own[:, None] == np.arange(codes.max() + 1))
        return np.hstack(blocks, dtype=float)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return np.array(self.names_, object)
