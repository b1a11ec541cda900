"""The model of log price behind `Valuer` and the review queue."""

from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.stats import median_abs_deviation
from sklearn.linear_model import Ridge

from analysis_lib.parallel import threads
from analysis_lib.sampling import evenly
from analysis_lib.valuation.boosting import boost
from analysis_lib.valuation.comparables import NO_HOME, Comparables, GroupLevels, Neighbours, neighbour_features
from analysis_lib.valuation.design import Design
from analysis_lib.valuation.features import Encoded

EVIDENCE = r"(spread|distance|near 10 premium|alike 4 premium)$"


class Trees(NamedTuple):
    """One member of the blend. Random cuts need more rounds, and overfit less."""

    weight: float
    rounds: int
    random_cuts: bool


FULL = Trees(0.75, 700, random_cuts=True), Trees(0.25, 200, random_cuts=False)
# A little less accurate at a third of the cost, which errs on the side of wider intervals.
DRAFT = Trees(0.75, 250, random_cuts=True), Trees(0.25, 70, random_cuts=False)
QUICK = (Trees(1, 120, random_cuts=True),)


class PriceModel:
    """Three steps, each correcting the last.

    1. A ridge on the home's own attributes says what it would cost in an average place: its plain
       price. What a home costs beyond that is its premium.
    2. A second ridge adds the premiums of comparable homes, streets and other groups.
    3. A blend of boosted trees models what is left.
    """

    def __init__(self, members: tuple[Trees, ...], seed: int) -> None:
        self.members = members
        self.seed = seed

    def fit(self, listings: Encoded, y: np.ndarray, homes: np.ndarray) -> Self:
        base, market = self._fit_linear(listings, y, homes)
        left = (y - base).clip(*np.quantile(y - base, [0.001, 0.999]))
        table = self._table(listings, market, base)
        self.trees_ = [
            boost(table, left, member.rounds, self.seed, **_settings(member, len(y))) for member in self.members
        ]
        return self

    def fit_robustly(self, listings: Encoded, y: np.ndarray, homes: np.ndarray) -> Self:
        """Fit without the listings that a first, linear pass finds far off, so fakes teach nothing."""
        errors = y - self._fit_linear(listings, y, homes)[0]
        errors -= np.median(errors)
        usual = median_abs_deviation(errors, scale="normal")
        keep = np.flatnonzero((errors >= -2.5 * usual) & (errors <= 6 * usual))
        keep = keep if len(set(homes[keep])) >= 10 else np.arange(len(y))
        return self.fit(listings.take(keep), y[keep], homes[keep])

    def evidence(self, listings: Encoded, own_home: np.ndarray | None = None) -> pd.DataFrame:
        """The `estimate` of log price, beside the signs of how far to trust it."""
        own_home = np.full(len(listings.points), NO_HOME) if own_home is None else own_home
        design = self.design_.transform(listings)
        plain = self.attributes_.predict(design)
        market = self._market(
            plain, self.comparables_.around(listings, own_home), self.levels_.transform(listings.codes)
        )
        base = self.linear_.predict(self._linear_inputs(design, market))
        table = self._table(listings, market, base)
        left = np.array([trees.predict(table, num_threads=threads()) for trees in self.trees_])
        estimate = (base + [member.weight for member in self.members] @ left).clip(*self.range_)
        own = pd.DataFrame(listings.numbers.to_numpy()[:, :20])
        return (
            market.filter(regex=EVIDENCE)
            .join(own)
            .assign(
                estimate=estimate,
                plain=plain,
                correction=np.abs(estimate - base),
                unlike_comparables=np.abs(estimate - plain - market["alike 4 premium"]),
                gaps=own.isna().sum(axis=1),
            )
        )

    def influential(self, listings: Encoded) -> list[str]:
        """The columns that move the plain price by over 2%, when set to one typical value."""
        sample = listings.take(np.arange(len(listings.points))[evenly(len(listings.points), 500)])
        weighted = pd.DataFrame(self.design_.transform(sample) * self.attributes_.coef_)
        moves = weighted.T.groupby(np.array(self.design_.sources_)).sum().std(axis=1)
        return list(moves.index[moves > 0.02])

    def _fit_linear(self, listings: Encoded, y: np.ndarray, homes: np.ndarray) -> tuple[np.ndarray, pd.DataFrame]:
        """Steps 1 and 2. Returns their estimate for each row, and its market features."""
        homes = pd.factorize(homes)[0]
        self.range_ = y.min() - 0.5, y.max() + 0.5
        self.design_ = Design().fit(listings)
        design = self.design_.transform(listings)
        self.comparables_ = Comparables().fit(listings, homes)
        neighbours = self.comparables_.around(listings, homes)

        # Location is taken out first, or the attributes of dear areas would get the credit for it.
        premium = y - y.mean()
        for _ in range(2):
            local = self.comparables_.per_home(premium)[neighbours["near"][1]].mean(axis=1)
            self.attributes_ = _ridge(design, y - local)
            premium = y - self.attributes_.predict(design)
        plain = y - premium
        premium = premium.clip(*np.quantile(premium, [0.002, 0.998]))
        known = {"premium": premium, "price": y, "plain": plain}
        self.values_ = {name: self.comparables_.per_home(values) for name, values in known.items()}
        self.levels_ = GroupLevels()
        market = self._market(plain, neighbours, self.levels_.fit_transform(listings.codes, premium, homes))

        self.centre_, self.spread_ = (market.mean().to_numpy(), market.std().clip(lower=0.01).to_numpy())
        linear = self._linear_inputs(design, market)
        self.linear_ = _ridge(linear, y)
        return self.linear_.predict(linear), market

    def _market(self, plain: np.ndarray, neighbours: Neighbours, levels: dict[str, np.ndarray]) -> pd.DataFrame:
        features = {"plain": plain, **levels, **neighbour_features(neighbours, self.values_)}
        for name in [name for name in features if name.endswith(" plain")]:
            features[name] -= plain
        return pd.DataFrame(features, dtype=np.float32)

    def _linear_inputs(self, design: np.ndarray, market: pd.DataFrame) -> np.ndarray:
        return np.hstack([design, (market.to_numpy() - self.centre_) / self.spread_], dtype=np.float32)

    def _table(self, listings: Encoded, market: pd.DataFrame, base: np.ndarray) -> np.ndarray:
        gaps = market.filter(regex=r"(premium|median|close)$").add(market["plain"] - base, axis=0)
        parts = [listings.numbers, self.design_.flags(listings), market, base[:, None], gaps]
        return np.hstack([np.asarray(part, dtype=np.float32) for part in parts])


def _settings(member: Trees, n_rows: int) -> dict[str, Any]:
    # The total step is the same for any number of rounds, and smaller where rows are few.
    total_step = (28 if member.random_cuts else 11) * min(1, 0.1 + n_rows / 15_000)
    return {
        "learning_rate": min(0.15, total_step / member.rounds),
        "num_leaves": int(np.clip(n_rows**0.5 / 2.5, 6, 127 if member.rounds > 150 else 48)),
        "extra_trees": member.random_cuts,
        "min_data_in_leaf": 8 if member.random_cuts else 20,
        "feature_fraction": 0.5 if member.random_cuts else 0.35,
        "lambda_l2": 10,
        "max_bin": 127 if member.rounds > 150 else 63,
    }


def _ridge(X: np.ndarray, y: np.ndarray) -> Ridge:
    rows = evenly(len(y), 100_000)
    return Ridge(alpha=min(10, 1 + len(y) / 200), copy_X=False).fit(X[rows].astype(float), y[rows])
