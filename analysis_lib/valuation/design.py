"""The linear part of the price model's view of a home."""

from typing import Self

import numpy as np
import pandas as pd

from analysis_lib.listings.columns import COORDINATES
from analysis_lib.valuation.features import Encoded

FEW_VALUES = 30
PLACES = ("place", "spot", "street")


class Design:
    """A home's own attributes for a linear model: bends at quartiles, gaps and small categories."""

    def fit(self, listings: Encoded) -> Self:
        numbers = listings.numbers.drop(columns=COORDINATES, errors="ignore")
        self.shapes_ = {}
        for name, column in numbers.items():
            if (distinct := column.nunique()) > 1:
                low, middle, high = column.quantile([0.001, 0.5, 0.999] if distinct > 2 else [0, 0.5, 1])
                n_bends = (
                    0 if distinct < 4 or len(column) < 500 else 11 if name == "date" and len(column) > 5_000 else 3
                )
                bends = np.unique(column.quantile(np.linspace(0, 1, n_bends + 2)[1:-1]))
                self.shapes_[name] = (low, middle, high, column.clip(low, high).std() or 1, bends, column.isna().any())
        self.flags_ = []
        for name, codes in listings.codes.items():
            counts = codes.value_counts()
            if 1 < len(counts) <= FEW_VALUES and not name.startswith(PLACES):
                self.flags_ += [(name, code) for code in counts.index[counts >= 5]]
        # The listing column behind each design column. The first is a blank, so there is always one.
        self.sources_ = ["", *(name for name, _ in self.flags_)]
        for name, (*_, bends, has_gaps) in self.shapes_.items():
            self.sources_ += [name] * (1 + len(bends) + int(has_gaps))
        return self

    def flags(self, listings: Encoded) -> pd.DataFrame:
        flags = {f"{name} = {code}": listings.codes[name].to_numpy() == code for name, code in self.flags_}
        return pd.DataFrame(flags, range(len(listings.points)))

    def transform(self, listings: Encoded) -> np.ndarray:
        columns = [np.zeros(len(listings.points)), *self.flags(listings).to_numpy().T]
        for name, (low, middle, high, spread, bends, has_gaps) in self.shapes_.items():
            x = listings.numbers[name].to_numpy()
            filled = np.where(np.isnan(x), np.float32(middle), x).clip(low, high)
            columns += [(filled - middle) / spread, *(np.maximum(filled - bend, 0) / spread for bend in bends)]
            columns += [np.isnan(x)] * bool(has_gaps)
        return np.array(columns, dtype=np.float32).T
