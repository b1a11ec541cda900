"""What the other homes of a street, a suburb or any other category fetched."""

from typing import Self

import numpy as np
import pandas as pd

from analysis_lib.valuation.features import UNKNOWN, Features, Role
from analysis_lib.valuation.neighbours import NO_HOME

# With this many folds, a known home's level rests on nearly as many homes as a new one's.
N_FOLDS = 20


class GroupLevels:
    """Target encoding: the shrunken mean of a value in each category, and the number of homes behind it."""

    def fit(self, codes: pd.DataFrame, values: np.ndarray, homes: np.ndarray) -> Self:
        self.sums_ = {}
        weights = 1 / np.bincount(homes)[homes]
        rows = pd.DataFrame({"total": weights * values, "count": weights})
        for name, code in codes.items():
            key = np.where(code == UNKNOWN, np.nan, code)
            self.sums_[name] = rows.groupby(key).sum(), rows.groupby(key * N_FOLDS + homes % N_FOLDS).sum()
        return self

    def transform(self, codes: pd.DataFrame, own_home: np.ndarray) -> Features:
        """A known home's levels are out-of-fold. Leaving out only the home would let a tree work out its value."""
        features, is_known = {}, own_home != NO_HOME
        own_fold = np.where(is_known, own_home % N_FOLDS, np.nan)
        for name, (whole, by_fold) in self.sums_.items():
            code = codes[name].to_numpy(float)
            total, count = whole.reindex(code, fill_value=0).to_numpy().T
            own_total, own_count = by_fold.reindex(code * N_FOLDS + own_fold, fill_value=0).to_numpy().T
            features[Role.PREMIUM, f"{name} level"] = (total - own_total) / (count - own_count + 1)
            features[Role.RELIABILITY, f"{name} count"] = np.log1p((count - is_known).round().clip(min=0))
        return features
