"""Weighing comparable homes by a likeness that is learned from the market's own prices."""

from functools import reduce
from typing import NamedTuple, Self

import numpy as np
from sklearn.utils import gen_batches

from analysis_lib.valuation.comparables import Neighbours

N_WEIGHED = 24
BLOCK = 256
# Each covariance starts with this weight on position, and this on all other traits together.
STARTS = [(0.02, 0.1), (1.0, 1.0), (10.0, 100.0)]
RATE = 0.25


class Solved(NamedTuple):
    """A block of listings, each in first place before the homes that are weighed for it."""

    offsets: np.ndarray
    distances: list[np.ndarray]
    covariances: list[np.ndarray]
    values: np.ndarray
    weights: np.ndarray
    solved_values: np.ndarray
    variance: np.ndarray


class Kriging:
    """A Gaussian process on each listing's most alike neighbours.

    The covariance is a sum of exponential ones, from broad to fine. Each has its own weight for every
    trait, learned by gradient descent on the error of valuing each known home from the others.
    """

    def __init__(self, groups: np.ndarray) -> None:
        """`groups` numbers the traits that share a weight. Group 0 is the position."""
        self.groups = groups
        n_others = max(1, groups.max())
        self.log_weights_ = np.log([[position, *[rest / n_others] * n_others] for position, rest in STARTS])
        self.log_sizes_ = np.zeros(len(STARTS))

    def fit(self, traits: np.ndarray, values: np.ndarray) -> Self:
        self.traits_, self.values_ = traits, values
        return self

    def learn(self, homes: np.ndarray, candidates: Neighbours, most_steps: int, seed: int) -> None:
        """Tune the covariance with Adam, on some known `homes` and their neighbours."""
        random, parameters = np.random.default_rng(seed), np.column_stack([self.log_sizes_, self.log_weights_])
        momentum, power = np.zeros_like(parameters), np.zeros_like(parameters)
        n_steps = min(most_steps, len(homes) // 25)
        for step in range(1, n_steps + 1):
            rows = random.integers(len(homes), size=BLOCK)
            block = self._solve(self.traits_[homes[rows]], candidates.take(rows))
            gradient = self._gradient(block, self.values_[homes[rows]])
            momentum, power = 0.8 * momentum + 0.2 * gradient, 0.95 * power + 0.05 * gradient**2
            direction = momentum / (1 - 0.8**step) / (np.sqrt(power / (1 - 0.95**step)) + 1e-12)
            parameters -= RATE * min(1, 2 - 2 * (step - 1) / n_steps) * direction
            self.log_sizes_, self.log_weights_ = parameters[:, 0].clip(max=5), parameters[:, 1:].clip(max=9)

    def features(self, traits: np.ndarray, candidates: Neighbours, compared: slice) -> dict[str, np.ndarray]:
        """Each listing's estimated value, how sure it is, and how its neighbours differ in the `compared` traits.

        Those differences let a later model adjust the comparables, as a valuer would.
        """
        parts = []
        for rows in gen_batches(len(traits), BLOCK):
            block = self._solve(traits[rows], candidates.take(rows))
            estimate, weight = (block.weights * block.values).sum(axis=1), block.weights.sum(axis=1)
            spread = np.sqrt((np.abs(block.weights) * block.solved_values**2).sum(axis=1))
            differences = np.einsum("ni,nid->dn", block.weights, block.offsets[:, 1:, compared])
            parts.append([estimate, weight, block.variance, spread, *differences])
        names = ["premium", "weight", "variance", "spread", *(f"difference {i}" for i in range(len(differences)))]
        return {f"kriged {name}": values for name, values in zip(names, np.hstack(parts), strict=True)}

    def _solve(self, traits: np.ndarray, candidates: Neighbours) -> Solved:
        weights = np.exp(self.log_weights_[:, self.groups]).astype(np.float32)
        sizes = np.exp(self.log_sizes_).astype(np.float32)
        offsets = self.traits_.take(candidates.homes, axis=0) - traits[:, None]
        likeness = np.exp(-np.sqrt(offsets**2 @ weights.T)) @ sizes * np.isfinite(candidates.distances)
        best = np.arange(len(traits))[:, None], np.argsort(-likeness, axis=1, kind="stable")[:, :N_WEIGHED]
        offsets = np.pad(offsets[best], ((0, 0), (1, 0), (0, 0)))
        usable = np.pad(likeness[best] > 0, ((0, 0), (1, 0)), constant_values=True).astype(np.float32)
        both_usable = usable[:, :, None] * usable[:, None]
        distances = [_distances(offsets * np.sqrt(weight)) for weight in weights]
        covariances = [size * np.exp(-distance) * both_usable for size, distance in zip(sizes, distances, strict=True)]
        total, values = reduce(np.add, covariances), self.values_[candidates.homes[best]] * usable[:, 1:]
        among = total[:, 1:, 1:] + np.eye(values.shape[1])
        solved = np.linalg.solve(among, np.stack([total[:, 0, 1:], values], axis=2))
        variance = total[:, 0, 0] - (solved[..., 0] * total[:, 0, 1:]).sum(axis=1)
        return Solved(offsets, distances, covariances, values, solved[..., 0], solved[..., 1], variance)

    def _gradient(self, block: Solved, truth: np.ndarray) -> np.ndarray:
        """Of the squared error, with wild errors capped, by each log size and log weight."""
        errors = (block.weights * block.values).sum(axis=1) - truth
        errors = errors.clip(*np.array([-5, 5]) * np.median(np.abs(errors)))
        left = errors[:, None] * np.pad(-block.weights, ((0, 0), (1, 0)), constant_values=1)
        by_covariance = (left[:, :, None] * np.pad(block.solved_values, ((0, 0), (1, 0)))[:, None]).astype(np.float32)
        by_covariance += by_covariance.transpose(0, 2, 1)
        rows, offsets = [], block.offsets
        for log_weights, distance, covariance in zip(
            self.log_weights_, block.distances, block.covariances, strict=True
        ):
            by_size = by_covariance * covariance
            by_square = np.where(distance > 0.01, -by_size / (distance + 1e-6), 0)
            by_trait = np.einsum(
                "nid,nid->d", offsets, by_square.sum(axis=2)[..., None] * offsets - by_square @ offsets
            )
            rows.append([by_size.sum(), *np.exp(log_weights) * np.bincount(self.groups, by_trait, len(log_weights))])
        return np.array(rows)


def _distances(points: np.ndarray) -> np.ndarray:
    """Between all the points of each listing's set."""
    products = points @ points.transpose(0, 2, 1).copy()
    squares = np.einsum("nii->ni", products)
    between = squares[:, :, None] + squares[:, None]
    between -= np.multiply(products, 2, out=products)
    return np.sqrt(np.maximum(between, 0, out=between), out=between)
