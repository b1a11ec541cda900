"""What the Victoria study published and claimed, and the rules by which we judge each claim."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from analysis_lib.models.validation import Estimate, bootstrap, r_squared
from analysis_lib.studies.claims import Claim, Effect

FOREST, TREE, MLP, KMEANS, MEAN = "Random forest", "Decision tree", "MLP", "K-means", "Mean"
# A network's shape is its number of hidden layers and its activation.
type Shape = tuple[int, str]
AUTHORS_SHAPES = [(3, "relu"), (3, "tanh"), (3, "sigmoid")]
# On fewer rows, a fit takes less time than starting it does.
LEAST_ROWS_TO_TIME = 1_000


@dataclass(kw_only=True)
class Findings:
    """One run's results, from which we judge the study's `claims`, and write the run's `answer` and `headline`.

    `price` and `groups` cover every listing in use. Three tables have a column of predictions for each model:
    `predictions` for the test rows, `by_shape` for the validation rows with a column for each network's
    (layers, activation), and `by_place` for the forest "without" and "with" coordinates. `seconds` is each model's time
    to fit and predict. The class's `PUBLISHED` table has the study's own scores.
    """

    # Its ridge R² is adjusted, and its MLP's error (0.07) is in scaled units.
    PUBLISHED: ClassVar = pd.DataFrame(
        {
            "published_r2": [0.668, 0.644, 0.47, 0.48, -9536.015],
            "published_rmse": [40_836, 42_136.6, np.nan, 50_971, 381_001.587],
        },
        [FOREST, TREE, MLP, "Ridge", KMEANS],
    )
    price: pd.Series
    groups: pd.Series
    predictions: pd.DataFrame
    by_shape: pd.DataFrame
    by_place: pd.DataFrame | None
    seconds: pd.Series
    seed: int

    def claims(self) -> list[Claim]:
        """Each of the study's claims, with its verdict."""
        relu, _, sigmoid = AUTHORS_SHAPES
        depths = [shape for shape in self.by_shape if shape[1] == "relu"]
        activations = [shape for shape in self.by_shape if shape in AUTHORS_SHAPES]
        of_depths, of_three = "depths tried, with ReLU", "three activations, with three layers"
        return [
            self._forest_is_best(),
            self._tree_is_nearly_as_good(),
            self._tree_is_fast(),
            self._kmeans_is_useless(),
            self._coordinates_add_nothing(),
            self._ranked("three-layers", "Three hidden layers are best", relu, depths, of_depths),
            self._ranked("relu-best", "ReLU is the best activation", relu, activations, of_three),
            self._ranked("sigmoid-worst", "Sigmoid is the worst activation", sigmoid, activations, of_three, "lowest"),
        ]

    def _r2(self, predictions: pd.DataFrame) -> pd.Series:
        return pd.Series(r_squared(self.price[predictions.index], predictions.T), predictions.columns)

    def _r2_of_five(self) -> pd.Series:
        return self._r2(self.predictions).filter(self.PUBLISHED.index)

    def _gain(self, predictions: pd.DataFrame, name: Hashable, other: Hashable) -> Estimate:
        """How much more R² one model has than another, with a paired bootstrap interval."""
        y, a, b = self.price[predictions.index].to_numpy(), predictions[name].to_numpy(), predictions[other].to_numpy()
        homes = self.groups[predictions.index]
        return bootstrap(lambda i: r_squared(y[i], a[i]) - r_squared(y[i], b[i]), homes, self.seed)[0]

    def _forest_is_best(self) -> Claim:
        rule = "it has the highest test R² of the five"
        claim = Claim("forest-best", "The forest has the highest R²", "R² 0.668, the best of five", rule)
        r2 = self._r2_of_five()
        if FOREST not in r2 or len(r2) < 2:
            return claim
        rival = r2.drop(FOREST).idxmax()
        lead = self._gain(self.predictions, FOREST, rival)
        effect = Effect("R² of the forest, less that of its best rival", lead)
        return claim.judged(r2.idxmax() == FOREST, f"R² {r2[FOREST]:.3f}; lead over “{rival}” {lead:+.3f}", effect)

    def _tree_is_nearly_as_good(self) -> Claim:
        rule = "its test R² is no more than 0.05 below the forest's"
        claim = Claim("tree-close", "The tree comes close to the forest", "R² 0.024 below the forest", rule)
        if not {TREE, FOREST} <= set(self.predictions):
            return claim
        gap = self._gain(self.predictions, TREE, FOREST)
        effect = Effect("R² of the tree, less the forest's", gap, -0.05)
        return claim.judged(gap.value >= effect.threshold, f"R² against the forest {gap:+.3f}", effect)

    def _tree_is_fast(self) -> Claim:
        claim = Claim(
            "tree-fast",
            "The tree takes the least time (not raced against ridge)",
            "25 s, against 31 s for ridge, 126 s for the forest and 134 s for the MLP",
            "it fits and predicts faster than the forest and the MLP; a race with ridge would measure only our code",
        )
        if len(self.price) - len(self.predictions) < LEAST_ROWS_TO_TIME:
            return claim.judged(None, "too few rows to time")
        if not {TREE, FOREST, MLP} <= set(self.seconds.index):
            return claim
        is_faster = self.seconds[TREE] < self.seconds[[FOREST, MLP]].min()
        return claim.judged(is_faster, "faster than both" if is_faster else "not faster")

    def _kmeans_is_useless(self) -> Claim:
        rule = "the interval of its gain over predicting the mean reaches zero or below"
        claim = Claim("kmeans-bad", "K-means is a bad price model", "R² -9,536, far worse than the mean", rule)
        if not {KMEANS, MEAN} <= set(self.predictions):
            return claim
        gain = self._gain(self.predictions, KMEANS, MEAN)
        rank = self._r2_of_five().rank(ascending=False)[KMEANS]
        ours = f"R² gain over the mean {gain:+.3f}; number {rank:.0f} of five"
        return claim.judged(not gain.low > 0, ours, Effect("R² of k-means, less that of the mean", gain))

    def _coordinates_add_nothing(self) -> Claim:
        rule = "the interval of the forest's gain from them reaches zero or below"
        claim = Claim("coordinates", "Coordinates seem unrelated to price", "judged from a pair plot", rule)
        if self.by_place is None:
            return claim.judged(None, "needs coordinates on more than five test listings")
        gain = self._gain(self.by_place, "with", "without")
        effect = Effect("R² that coordinates add to the forest", gain)
        return claim.judged(not gain.low > 0, f"R² gain {gain:+.3f}", effect)

    def _ranked(
        self, key: str, text: str, shape: Shape, rivals: list[Shape], among: str, end: str = "highest"
    ) -> Claim:
        """Whether the network of that `shape` has the "highest" or the "lowest" R² of the `rivals`."""
        claim = Claim(key, text, "judged from loss curves", f"it has the {end} validation R² of the {among}")
        if shape not in rivals or len(rivals) < 3:
            return claim
        r2 = self._r2(self.by_shape[rivals]).fillna(0)
        sign = 1 if end == "highest" else -1
        n_layers, activation = (sign * r2.drop(shape)).idxmax()
        gap = self._gain(self.by_shape, shape, (n_layers, activation))
        ours = f"R² {r2[shape]:.3f}; against the {n_layers}-layer {activation} network {gap:+.3f}"
        return claim.judged(sign * gap.value > 0, ours, Effect(f"Its R², less the {end} of the others", gap))

    def answer(self, ladder: pd.DataFrame | None) -> str:
        """The run's answer. `ladder` has the scores of two models, on the study's columns and then on all."""
        r2 = self._r2_of_five()
        best = f"“{r2.idxmax()}” is the best of the five, with R² {r2.max():.2f}"
        sentences = [f"{best} on {len(self.predictions):,} test listings."]
        if self.by_place is not None:
            before, after = self._r2(self.by_place)
            sentences.append(
                f"Coordinates, which the study dropped, take the forest's R² from {before:.2f} to {after:.2f}."
            )
        if ladder is not None:
            moves = (
                f"{model} goes from R² {own.iloc[0]:.2f} to {own.iloc[-1]:.2f}"
                for model, own in ladder["r2"].rename({"Valuer": "our valuer"}).groupby("model", sort=False)
            )
            sentences.append(f"Given every column, {', and '.join(moves)}.")
        return " ".join(sentences)

    def headline(self, ladder: pd.DataFrame | None) -> dict[str, Any]:
        """The figures for ``results.json``."""
        figures = {"listings": len(self.price), **self._r2(self.predictions).add_prefix("r2: ")}
        if self.by_place is not None:
            figures[f"r2: {FOREST} with coordinates"] = self._r2(self.by_place)["with"]
        for (columns, model), scores in () if ladder is None else ladder.iterrows():
            name = model if columns == "All" else f"{model} on the study's columns"
            figures |= dict(scores.add_suffix(f": {name}"))
        return figures
