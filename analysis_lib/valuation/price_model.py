"""The model of log price behind `Valuer` and the review queue."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis_lib.sampling import evenly
from analysis_lib.valuation.boosting import boost, boosted
from analysis_lib.valuation.features import UNKNOWN, Encoded, Role, side_by_side
from analysis_lib.valuation.linear import MOST_ROWS, Ridge
from analysis_lib.valuation.market import PLAIN, Market
from analysis_lib.valuation.neighbours import NO_HOME

LINEAR_ROLES = [Role.PREMIUM, Role.COMPARISON]
# Premiums are in log price, where most other terms are standard scores.
PREMIUM_SCALE = 10
# No estimate lies further than this beyond the history's log prices.
MOST_BEYOND = 0.5
# Trees overfit a category with fewer rows to a value. The similarity still uses it.
ROWS_PER_VALUE = 30
# The size of an error is predicted from at most this many of a listing's own numbers.
NUMBERS_FOR_ERRORS = 20


class Effort(NamedTuple):
    """The rounds of each member of the blend that is made of trees, and how many homes the similarity learns from."""

    rounds: dict[str, int]
    similarity_homes: int = 5_000
    most_leaves: int = 127


FULL = Effort({"correction": 400, "columns": 500})
# A little less accurate at a third of the cost, which errs on the side of wider intervals.
CALIBRATION = Effort({"correction": 130, "columns": 170})
QUICK = Effort({"correction": 120}, similarity_homes=500, most_leaves=40)


class PriceModel:
    """Several estimates of log price, with the market's movement taken out and then put back.

    - ``typical`` is the median price, and ``plain`` a ridge on the home's own attributes.
    - ``linear`` is a ridge that adds the premiums of comparable homes.
    - ``correction`` adds boosted trees that model the residuals of ``linear``.
    - ``columns`` is boosted trees on the listing's own columns, whose errors differ from the others'.
    """

    def __init__(
        self, listings: Encoded, y: np.ndarray, homes: np.ndarray, effort: Effort, seed: int, n_real: int | None = None
    ) -> None:
        """Rows after the first `n_real` are masked copies, which are training rows but nobody's comparables."""
        real, homes = slice(n_real), pd.factorize(homes)[0]
        self.centre_ = y[real].mean()
        # Rounding makes the same prices in another currency the very same numbers.
        y = (y - self.centre_).round(6)
        self.market_ = market = Market().fit(listings.take(real), y[real], homes[real], effort.similarity_homes)
        y = y - market.index_.level(listings.years)
        self.median_, self.range_ = np.median(y[real]), (y.min() - MOST_BEYOND, y.max() + MOST_BEYOND)
        self.categories_ = listings.codes.columns[listings.codes.nunique() < len(y) / ROWS_PER_VALUE]
        terms, features = market.transform(listings, homes)

        rows = evenly(len(y), MOST_ROWS)
        inputs = np.c_[terms[rows], features[LINEAR_ROLES][rows]]
        # The index has the date, and the plain price most of the other terms' effects.
        own_scales = np.where(market.terms_.sources_ == "date", 0, market.terms_.scales_ / 2)
        scales = np.pad(own_scales, (0, inputs.shape[1] - len(own_scales)), constant_values=PREMIUM_SCALE)
        # The ridge corrects the plain price, so that is what it falls back on when rows are few.
        self.ridge_ = Ridge().fit(inputs, (y - features[PLAIN].to_numpy())[rows], scales)

        self.trees_, linear = {}, self._linear(terms, features)
        for member in effort.rounds:
            table, start = self._table(member, listings, features, linear)
            residuals = (y - start).clip(*np.quantile(y - start, [0.001, 0.999]))
            self.trees_[member] = boost(table, residuals, seed, **self._settings(member, effort, homes.max() + 1))

    def predict(self, listings: Encoded, own_home: np.ndarray | int = NO_HOME) -> tuple[pd.DataFrame, np.ndarray]:
        """Each member's estimate of log price, and the features that predict the size of its error."""
        terms, features = self.market_.transform(listings, np.broadcast_to(own_home, len(listings.points)))
        linear, plain = self._linear(terms, features), features[PLAIN]
        members = pd.DataFrame({"typical": self.median_, "plain": plain, "linear": linear})
        for member, trees in self.trees_.items():
            table, start = self._table(member, listings, features, linear)
            members[member] = start + boosted(trees, table)
        members = members.clip(*self.range_)
        estimate, premium = members.iloc[:, -1], features[Role.PREMIUM].median(axis=1)
        error_features = side_by_side(
            features[Role.RELIABILITY],
            listings.numbers.iloc[:, :NUMBERS_FOR_ERRORS],
            plain,
            premium,
            estimate,
            members.loc[:, "linear":].std(axis=1),
            np.abs(estimate - plain - premium),
            listings.numbers.isna().sum(axis=1),
            listings.codes == UNKNOWN,
        )
        level = self.centre_ + self.market_.index_.level(listings.years)
        return members.add(level, axis=0), error_features

    def _linear(self, terms: np.ndarray, features: pd.DataFrame) -> np.ndarray:
        return features[PLAIN].to_numpy() + self.ridge_.predict(np.c_[terms, features[LINEAR_ROLES]])

    def _table(
        self, member: str, listings: Encoded, features: pd.DataFrame, linear: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray | float]:
        """What a member's trees see, with the categories first, and the estimate from which they start."""
        own = listings.known_codes()[self.categories_], listings.numbers
        if member == "columns":
            # Two more directions in which to cut the map.
            x, y, _ = listings.points.T
            return side_by_side(*own, features[PLAIN], x + y, x - y), 0
        # How far each premium puts the price from the linear estimate.
        gaps = features[Role.PREMIUM].add(features[PLAIN] - linear, axis=0)
        return side_by_side(*own, features, linear, gaps), linear

    def _settings(self, member: str, effort: Effort, n_homes: int) -> dict[str, Any]:
        """LightGBM's settings. The total step is the same for any number of rounds, and smaller where homes are few."""
        rounds = round(effort.rounds[member] * min(1, 0.4 + n_homes / 10_000))
        if member == "columns":
            total_step, leaves = 50 * min(1, 0.25 + n_homes / 15_000), n_homes**0.5 / 2.5
            own = {"max_bin": int(np.clip(n_homes / 40, 31, 255))}
        else:
            # Residuals are mostly noise, so these trees take smaller steps and split at random.
            total_step, leaves = 20 * min(1, 0.1 + n_homes / 15_000), n_homes**0.5 / 1.5
            own = {"max_bin": 63, "extra_trees": True}
        return own | {
            "rounds": rounds,
            "categorical_column": list(range(len(self.categories_))),
            "learning_rate": min(0.2, total_step / rounds),
            "num_leaves": int(np.clip(leaves, 6, effort.most_leaves)),
            "min_data_in_leaf": 8,
            "feature_fraction": 0.5,
            "lambda_l2": 10,
        }
