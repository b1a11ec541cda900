"""The price model's members as one estimate, with weights and intervals learned from held-out homes."""

import warnings

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from scipy.stats import norm
from sklearn.utils import gen_batches

from analysis_lib.errors import InputError
from analysis_lib.listings import cells
from analysis_lib.listings.columns import COLUMNS, COORDINATES
from analysis_lib.models.validation import Fold, group_folds
from analysis_lib.parallel import parallel_map
from analysis_lib.valuation.boosting import ErrorScale
from analysis_lib.valuation.features import Encoded, ListingEncoder
from analysis_lib.valuation.price_model import CALIBRATION, FULL, PriceModel

# Importing crepes would overrule the warning filters of the whole program.
with warnings.catch_warnings():
    from crepes import ConformalRegressor

# Homes are valued this many at a time, which bounds the memory.
BATCH_ROWS = 50_000
# This many out-of-fold errors put the coverage of a 90% interval within about 1.5 points.
CALIBRATION_ROWS = 1_600
# In larger histories, each fold holds out about this many rows.
FOLD_ROWS = 3_000
# Enough masked copies to learn what a blank means, and too few to blur the whole rows.
MASKED_SHARE, MOST_MASKED = 0.2, 30_000
# Rows that share a pattern of blanks are filled together, so a limit on the patterns keeps that quick.
N_PATTERNS = 300
_NEW_WORD = "\0"
# The prior weights, for many homes and for few. They count equally at `EVEN_HOMES`.
USUAL_WEIGHTS = pd.Series({"typical": 0, "plain": 0, "linear": 0.1, "correction": 0.55, "columns": 0.35})
CAUTIOUS_WEIGHTS = pd.Series({"typical": 0.2, "plain": 0.4, "linear": 0.4, "correction": 0, "columns": 0})
EVEN_HOMES = 100


class Blend:
    """Quicker fits of the model value homes out of fold. Their errors set the weights and the intervals."""

    def __init__(self, inputs: pd.DataFrame, y: np.ndarray, homes: np.ndarray, seed: int, calibrate: bool) -> None:
        """Learn log prices `y`. The rows must be in a random order."""
        self.encoder_, n_homes = ListingEncoder().fit(inputs), homes.max() + 1
        copies = masked(inputs.head(min(int(MASKED_SHARE * len(y)), MOST_MASKED)), seed)
        listings = self.encoder_.transform(pd.concat([inputs, copies]))
        # The position that each row came from.
        source = np.r_[: len(y), : len(copies)]

        def held_out(fold: Fold) -> tuple[np.ndarray, ...]:
            train, test = fold
            is_train = np.isin(source, train)
            rows, new = source[is_train], inputs.iloc[test]
            model = PriceModel(listings.take(is_train), y[rows], homes[rows], CALIBRATION, seed, len(train))
            both = self.encoder_.transform(pd.concat([new, masked(new, seed + 1)]))
            return *model.predict(both), np.tile(test, 2), np.repeat([True, False], len(test))

        trust = n_homes / (n_homes + EVEN_HOMES)
        self.weights_ = np.average([USUAL_WEIGHTS, CAUTIOUS_WEIGHTS], 0, [trust, 1 - trust])
        self.scale_ = None
        if calibrate:
            folds = group_folds(homes, min(max(5, len(y) // FOLD_ROWS), n_homes), seed)
            found = parallel_map(held_out, folds[: 1 + CALIBRATION_ROWS * len(folds) // len(y)], local=True)
            members, error_features, rows, is_real = map(np.concatenate, zip(*found, strict=True))
            errors = (y[rows, None] - members).round(6)
            self.weights_ = _weights(errors[is_real], self.weights_, 3 + 4 * trust)
            # The masked copies help to learn the errors' scale, but only real rows set the coverage.
            blended, self.scale_, self.n_errors_ = errors @ self.weights_, ErrorScale(), is_real.sum()
            scale = self.scale_.fit_predict(error_features, blended, homes[rows], seed)
            self.conformal_ = ConformalRegressor().fit(blended[is_real], sigmas=scale[is_real])
        self.model_ = PriceModel(listings, y[source], homes[source], FULL, seed, len(y))
        self.listings_, self.market_ = listings.take(slice(len(y))), self.model_.market_

    def predict(self, listings: Encoded, own_home: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The estimates of log price, and the features that set their intervals."""
        found = [
            self.model_.predict(listings.take(rows), own_home[rows]) for rows in gen_batches(len(own_home), BATCH_ROWS)
        ]
        members, error_features = map(np.vstack, zip(*found, strict=True))
        return members @ self.weights_, error_features

    def half_widths(
        self, features: np.ndarray, widening: np.ndarray, extra: np.ndarray, coverage: float
    ) -> np.ndarray | float:
        """Of conformal intervals on log price, normalised by the error that the `features` predict.

        `widening` multiplies that error, and `extra` is the standard deviation of a further one.
        """
        if not self.scale_:
            return np.nan
        most = 1 - 1 / self.n_errors_
        if not 0 < coverage <= most:
            raise InputError(
                f"coverage must be a share above 0 and, with this history, at most {most:.4f}; not {coverage}."
            )
        scale = self.scale_.predict(features) * widening
        usual = self.conformal_.predict_int(np.zeros(len(scale)), sigmas=scale, confidence=coverage)[:, 1]
        return np.hypot(usual, norm.interval(coverage)[1] * extra)


def _weights(errors: np.ndarray, prior: np.ndarray, pull: float) -> np.ndarray:
    """The shares, none negative, with the least squared error, drawn towards the `prior` by `pull` usual errors."""
    size = np.abs(errors @ prior)
    # In units of the usual error, with wild prices counting for less.
    scaled = errors / np.maximum(1.5 * np.median(size) + 1e-6, size / 4)[:, None]
    # The last equation is so heavy that it makes the shares add up to one.
    heavy = 1e4
    equations = np.vstack([scaled, pull * np.eye(len(prior)), np.full_like(prior, heavy)])
    weights = nnls(equations, np.r_[np.zeros_like(size), pull * prior, heavy])[0]
    return weights / sum(weights)


def masked(listings: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The listings with cells hidden as real files hide them: one column, several, or all but the usual ones."""
    random, names = np.random.default_rng(seed), listings.columns
    is_ours = names.isin(COLUMNS)
    rates = random.choice([0, 0, 0.15, 0.3, 0.6], (N_PATTERNS, 1))
    patterns = random.random((N_PATTERNS, len(names))) < rates
    chance = np.where(is_ours, 3.0, 1.0)
    patterns[np.arange(N_PATTERNS), random.choice(len(names), N_PATTERNS, p=chance / chance.sum())] = True
    patterns[:, names.isin(COORDINATES)] = patterns[:, names.isin(COORDINATES)].any(axis=1, keepdims=True)
    # A thin listing tends to lack all the file's own columns, its exact position, or both.
    thinness = random.random((N_PATTERNS, 1))
    patterns |= (thinness < 0.3) & ~is_ours
    patterns |= (np.abs(thinness - 0.3) < 0.15) & names.isin([*COORDINATES, "address"])
    patterns |= (np.abs(thinness - 0.3) < 0.04) & (names == "region")
    # A listing with no date is given one.
    patterns[:, names == "date"] = False
    hidden = patterns[random.integers(N_PATTERNS, size=len(listings))]
    copy = listings.mask(hidden)
    # Where blanks are common they have a meaning of their own, which a new word must not take on.
    is_new = hidden & (random.random((len(listings), 1)) < 0.5)
    for i, name in enumerate(names):
        if cells.is_text(copy[name]) and name != "description":
            copy[name] = copy[name].mask(is_new[:, i], _NEW_WORD)
    return copy
