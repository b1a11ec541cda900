"""The linear part of the price model: a home's own attributes as terms, and a ridge on them."""

from collections import defaultdict
from typing import Self

import numpy as np
import pandas as pd

from analysis_lib.listings.columns import COLUMNS, COORDINATES, COUNTS
from analysis_lib.sampling import evenly
from analysis_lib.valuation.features import BLANKS_TO_LEARN, UNKNOWN, Encoded

# A category with this few values gets a flag for each common one. Places are left to the comparables.
FEW_VALUES, ROWS_PER_FLAG = 30, 5
PLACES = ("region", "street")
# With fewer rows, a bend would follow the noise.
ROWS_FOR_BENDS = 500
# A ridge gains nothing from more rows than this.
MOST_ROWS = 50_000
# A ridge takes time as the cube of its terms. The trees still see every column.
MOST_COLUMNS = 120
# A ridge shrinks a term less the larger its scale. With few rows, these are the ones to believe.
SCALES = {"area": 4.0, "date": 4.0} | dict.fromkeys(["land_area", *COUNTS], 1.5)
FLAG_SCALE = 2


def most_telling(listings: Encoded, y: np.ndarray) -> Encoded:
    """The listings in at most `MOST_COLUMNS` columns: our own, and those that by themselves say most about `y`."""
    if listings.numbers.shape[1] + listings.codes.shape[1] <= MOST_COLUMNS:
        return listings
    rows = evenly(len(y), 5_000)
    sample = listings.take(rows)
    price = pd.Series(y[rows], sample.numbers.index)
    # Numbers are cut into fifths, so that every column is judged by the adjusted R² of its groups' means.
    columns = pd.concat([(5 * sample.numbers.rank(pct=True)).round().fillna(-1), sample.codes], axis=1)
    explained = columns.apply(lambda groups: price.groupby(groups).transform("mean").var()) / price.var()
    explained -= columns.nunique() / len(price)
    kept = explained.mask(explained.index.isin(COLUMNS), np.inf).nlargest(MOST_COLUMNS).index
    return Encoded(listings.numbers.filter(kept), listings.codes.filter(kept), listings.points)


class LinearTerms:
    """Standard scores with bends at their quartiles, and flags for small categories and common gaps.

    An unknown cell takes the value that the home's other cells suggest, as if all were jointly normal.
    """

    def __init__(self, listings: Encoded, bent: bool = True) -> None:
        listings = listings.take(evenly(len(listings.points), MOST_ROWS))
        numbers = listings.numbers.drop(columns=COORDINATES, errors="ignore").astype(float)
        numbers = numbers.loc[:, numbers.nunique() > 1]
        self.numbers_, has_many = list(numbers), numbers.nunique() > 3
        self.range_ = low, high = usual_range(numbers)
        clipped = numbers.clip(low, high, axis=1)
        # A rare flag keeps a small scale, so that the ridge shrinks it more.
        spread = np.fmax(clipped.std(), np.where(has_many, 0, high - low) / 2) + 1e-6
        self.centre_, self.spread_ = clipped.mean().to_numpy(), spread.to_numpy()
        self.flags_ = {}
        for name, codes in listings.codes.items():
            counts = codes[codes != UNKNOWN].value_counts()
            if 1 < len(counts) <= FEW_VALUES and name not in PLACES:
                self.flags_[name] = counts.index[counts >= ROWS_PER_FLAG].to_numpy()
        self.gappy_ = np.flatnonzero(numbers.isna().sum() >= BLANKS_TO_LEARN)
        stated = self._stated(listings)
        sample = stated[evenly(len(stated), 3_000)]
        self.mean_ = pd.DataFrame(sample).mean().fillna(0).to_numpy()
        # Gaps that are filled with the mean understate how columns go together, so it is done twice.
        self.precision_ = _precision(np.nan_to_num(sample - self.mean_))
        self.precision_ = _precision(self._filled(sample) - self.mean_)

        self.bent_, self.bends_ = [], []
        for i in np.flatnonzero(has_many & (bent and len(numbers) >= ROWS_FOR_BENDS)):
            # With many sales, the date can follow the market more closely.
            n_pieces = 12 if self.numbers_[i] == "date" and len(numbers) > 10 * ROWS_FOR_BENDS else 4
            for bend in np.unique(np.nanquantile(stated[:, i], np.arange(1, n_pieces) / n_pieces)):
                self.bent_.append(i)
                self.bends_.append(bend)
        flagged = [name for name, codes in self.flags_.items() for _ in codes]
        self.sources_ = np.array([*numbers, *flagged, *numbers.columns[[*self.bent_, *self.gappy_]]], object)
        scales = SCALES | dict.fromkeys(flagged, FLAG_SCALE)
        self.scales_ = np.array([scales.get(name, 1) for name in self.sources_])

    def transform(self, listings: Encoded) -> np.ndarray:
        """Terms, each from the column that `sources_` names. The first are the standard scores of `numbers_`."""
        stated = self._stated(listings)
        filled = self._filled(stated)
        bends = np.maximum(filled[:, self.bent_] - self.bends_, 0)
        return np.hstack([filled, bends, np.isnan(stated[:, self.gappy_])], dtype=np.float32)

    def _stated(self, listings: Encoded) -> np.ndarray:
        parts = [(listings.numbers[self.numbers_].to_numpy(float).clip(*self.range_) - self.centre_) / self.spread_]
        for name, flagged in self.flags_.items():
            codes = listings.codes[name].to_numpy()[:, None]
            parts.append(np.where(codes == UNKNOWN, np.nan, codes == flagged))
        return np.hstack(parts)

    def _filled(self, stated: np.ndarray) -> np.ndarray:
        unknown, filled = np.isnan(stated), np.nan_to_num(stated - self.mean_)
        # Rows with the same gaps are filled together.
        patterns = defaultdict(list)
        for row in np.flatnonzero(unknown.any(axis=1)):
            patterns[unknown[row].tobytes()].append(row)
        for rows in patterns.values():
            gaps, block = unknown[rows[0]], filled[rows]
            links = self.precision_[gaps]
            block[:, gaps] = -np.linalg.solve(links[:, gaps], links @ block.T).T
            filled[rows] = block
        return filled + self.mean_


def _precision(centred: np.ndarray) -> np.ndarray:
    """The inverse of the covariance, shrunk more the fewer the rows."""
    covariance = centred.T @ centred / len(centred)
    shrinkage = (0.02 + centred.shape[1] / len(centred)) * np.diag(covariance) + 1e-6
    return np.linalg.inv(covariance + np.diag(shrinkage))


def usual_range(numbers: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each column's lowest and highest value, less the most extreme one in a thousand."""
    return (
        numbers.quantile(0.001, interpolation="lower").to_numpy(),
        numbers.quantile(0.999, interpolation="higher").to_numpy(),
    )


class Ridge:
    """A ridge whose penalty is chosen by generalised cross-validation.

    `RidgeCV` decomposes the whole table to do that, which takes several times as long.
    """

    def fit(self, X: np.ndarray, y: np.ndarray, scales: np.ndarray | float = 1) -> Self:
        """Terms with larger `scales` are shrunk less."""
        centre = X.mean(axis=0, dtype=float)
        X, target = (X - centre) * scales, y - y.mean()
        power, axes = np.linalg.eigh(X.T @ X)
        along, penalties = axes.T @ (X.T @ target), np.logspace(0.5, 4.5, 17)[:, None]
        slopes = along / (power + penalties)
        squared_errors = target @ target - 2 * slopes @ along + slopes**2 @ power
        # Counting each degree of freedom 1.4 times is the usual cure for this rule's overfitting.
        freedom = 1 + 1.4 * (power / (power + penalties)).sum(axis=1)
        best = np.argmin(squared_errors.clip(min=1e-12) / (len(y) - freedom).clip(min=1e-9) ** 2)
        self.slopes_ = axes @ slopes[best] * scales
        self.intercept_ = y.mean() - centre @ self.slopes_
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        # Unlike a matrix product, this makes no copy of X in double precision.
        return np.einsum("ij,j", X, self.slopes_) + self.intercept_
