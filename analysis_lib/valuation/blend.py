"""The price model's members as one estimate, with weights and intervals learned from held-out homes."""

from typing import Self

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from analysis_lib.models.validation import Fold, group_folds
from analysis_lib.parallel import parallel_map
from analysis_lib.valuation.features import Encoded, ListingEncoder
from analysis_lib.valuation.masking import masked
from analysis_lib.valuation.price_model import CALIBRATION, FULL, PriceModel
from analysis_lib.valuation.uncertainty import Intervals

# This many out-of-fold errors put the coverage of a 90% interval within about 1.5 points.
CALIBRATION_ROWS = 1_600
# In larger histories, each fold holds out about this many rows.
FOLD_ROWS = 3_000
# Enough masked copies to learn what a blank means, and too few to blur the whole rows.
MASKED_SHARE, MOST_MASKED = 0.2, 30_000
# The prior weights, for many homes and for few. They count equally at `EVEN_HOMES`.
EVEN_HOMES = 100
USUAL_WEIGHTS = pd.Series({"typical": 0, "plain": 0, "linear": 0.1, "correction": 0.55, "columns": 0.35})
CAUTIOUS_WEIGHTS = pd.Series({"typical": 0.2, "plain": 0.4, "linear": 0.4, "correction": 0, "columns": 0})


class Blend:
    """Quicker fits of the model value homes out of fold. Their errors set the weights and the intervals."""

    def __init__(self, seed: int, calibrate: bool) -> None:
        self.seed = seed
        self.calibrate = calibrate

    def fit(self, inputs: pd.DataFrame, y: np.ndarray, homes: np.ndarray) -> Self:
        """Learn log prices `y`. The rows must be in a random order."""
        self.encoder_, n_real = ListingEncoder().fit(inputs), len(y)
        n_homes = homes.max() + 1
        listings, source = _with_masked_copies(inputs, self.encoder_, self.seed)

        def held_out(fold: Fold) -> tuple[pd.DataFrame, np.ndarray, np.ndarray, np.ndarray]:
            train, test = fold
            rows = np.flatnonzero(np.isin(source, train))
            model = PriceModel(CALIBRATION, self.seed).fit(
                listings.take(rows), y[source[rows]], homes[source[rows]], len(train)
            )
            both = pd.concat([inputs.iloc[test], masked(inputs.iloc[test], self.seed + 1)])
            return *model.predict(self.encoder_.transform(both)), np.tile(test, 2), np.arange(len(both)) < len(test)

        self.weights_, self.intervals_ = _prior_weights(n_homes).to_numpy(), None
        if self.calibrate:
            folds = parallel_map(held_out, _calibration_folds(homes, self.seed), local=True)
            members, *rest = zip(*folds, strict=True)
            error_features, rows, is_real = map(np.concatenate, rest)
            errors = pd.concat(members).rsub(y[rows], axis=0).round(6)
            self.weights_ = _weights(errors[is_real], n_homes)
            blended = errors.to_numpy() @ self.weights_
            self.intervals_ = Intervals().fit(error_features, blended, homes[rows], is_real, self.seed)
        self.model_ = PriceModel(FULL, self.seed).fit(listings, y[source], homes[source], n_real)
        self.listings_, self.market_ = listings.take(slice(n_real)), self.model_.market_
        return self

    def predict(self, listings: Encoded, own_home: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The estimates of log price, and the features that set their intervals."""
        members, error_features = self.model_.predict(listings, own_home)
        return members.to_numpy() @ self.weights_, error_features


def _with_masked_copies(inputs: pd.DataFrame, encoder: ListingEncoder, seed: int) -> tuple[Encoded, np.ndarray]:
    """The listings, then copies of some with cells hidden; and the position that each row came from."""
    source = np.r_[: len(inputs), : min(int(MASKED_SHARE * len(inputs)), MOST_MASKED)]
    return encoder.transform(pd.concat([inputs, masked(inputs.iloc[source[len(inputs) :]], seed)])), source


def _trust(n_homes: int) -> float:
    return n_homes / (n_homes + EVEN_HOMES)


def _prior_weights(n_homes: int) -> pd.Series:
    return _trust(n_homes) * USUAL_WEIGHTS + (1 - _trust(n_homes)) * CAUTIOUS_WEIGHTS


def _calibration_folds(homes: np.ndarray, seed: int) -> list[Fold]:
    """As many folds as it takes to hold out `CALIBRATION_ROWS`. None holds out over a fifth of the homes."""
    n_folds = min(max(5, len(homes) // FOLD_ROWS), homes.max() + 1)
    folds = group_folds(homes, n_folds, seed)
    return folds[: np.searchsorted(np.cumsum([len(test) for _, test in folds]), CALIBRATION_ROWS) + 1]


def _weights(errors: pd.DataFrame, n_homes: int) -> np.ndarray:
    """The shares, none negative, with the least squared error, drawn towards the prior."""
    prior = _prior_weights(n_homes).to_numpy()
    size = np.abs(errors.to_numpy() @ prior)
    usual = 1.5 * np.median(size) + 1e-6
    # In units of the usual error, with wild prices counting for less.
    scaled = errors.to_numpy() / np.maximum(usual, size / 4)[:, None]
    pull, to_one = 3 + 4 * _trust(n_homes), 1e4
    equations = np.vstack([scaled, pull * np.eye(len(prior)), np.full(len(prior), to_one)])
    weights = nnls(equations, np.r_[np.zeros(len(scaled)), pull * prior, to_one])[0]
    return weights / weights.sum()
