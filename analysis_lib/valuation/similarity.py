"""Weighing comparable homes by a similarity that is learned from the market's own prices."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from analysis_lib.valuation.features import Features, Role
from analysis_lib.valuation.neighbours import Neighbours

# Distance counts on three scales, in steps: the building, the street and the district.
MAP_SCALES = np.array([0.03, 0.3, 3], "f4")
# The comparables' mean difference in each standard score is a feature, scaled to about the size of a premium.
DIFFERENCE_SCALE = 5
# A twin's log weight is this many times the first cost. Being large, it lets that cost be learned in few steps.
TWIN_SCALE = 5
# Before learning, each difference costs a comparable this much of its log weight. Few homes move it little.
PRIOR_COST, PRIOR_STRENGTH = 0.3, 0.3
# The fit has all but settled by then.
MOST_ITERATIONS = 40


class Similarity:
    """Kernel regression with a learned metric: a comparable's log weight falls with each way in which it differs.

    The cost of each difference is that which best predicts each known home's premium from the other homes'.
    `traits` has a row for each home: its position in three columns, its plain price, `n_scores` standard
    scores, and then the rest.
    """

    def __init__(
        self, traits: np.ndarray, premium: np.ndarray, homes: np.ndarray, candidates: Neighbours, n_scores: int
    ) -> None:
        """Learn the costs from some of the `homes`, whose neighbours are the `candidates`."""
        self.traits, self.premium, self.compared = traits, premium, slice(3, 4 + n_scores)
        gaps, values = _gaps(traits[candidates.homes] - traits[homes, None]), premium[candidates.homes]
        scale = premium.std() / 2 + 1e-6

        def loss_and_gradient(costs: np.ndarray) -> tuple[float, np.ndarray]:
            weights = _weights(gaps, costs, candidates)
            estimate = (weights * values).sum(axis=1)
            residual = (estimate - premium[homes]) / scale
            # The pseudo-Huber loss, in which wild prices count for less.
            loss = np.hypot(1, residual)
            pull = weights * (estimate[:, None] - values) * (residual / loss / scale)[:, None]
            moved = costs - PRIOR_COST
            gradient = np.tensordot(pull, gaps) + PRIOR_STRENGTH * moved
            return loss.sum(dtype=float) + PRIOR_STRENGTH * moved @ moved / 2, gradient

        start = np.full(gaps.shape[2], PRIOR_COST)
        self.costs = minimize(
            loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": MOST_ITERATIONS}
        ).x

    def features(self, traits: np.ndarray, candidates: Neighbours) -> Features:
        """The weighted premium, how sure it is, and how the comparables differ, so that they can be adjusted."""
        offsets, values = self.traits[candidates.homes] - traits[:, None], self.premium[candidates.homes]
        weights = _weights(_gaps(offsets), self.costs, candidates)
        estimate = (weights * values).sum(axis=1)
        differences = np.einsum("nk,nkd->dn", weights, offsets[..., self.compared]) / DIFFERENCE_SCALE
        return {(Role.COMPARISON, f"difference {i}"): mean for i, mean in enumerate(differences)} | {
            (Role.PREMIUM, "weighted"): estimate,
            (Role.COMPARISON, "total weight"): weights.sum(axis=1),
            (Role.RELIABILITY, "largest weight"): weights.max(axis=1),
            (Role.RELIABILITY, "weighted spread"): (weights * np.abs(values - estimate[:, None])).sum(axis=1),
        }


def _gaps(offsets: np.ndarray) -> np.ndarray:
    """Each difference from 0 to 1, or a half if it is unknown. A constant comes first, for the weight of a twin."""
    steps = np.linalg.norm(offsets[..., :3], axis=2, keepdims=True)
    gaps = np.tanh(np.dstack([steps / MAP_SCALES, np.abs(offsets[..., 3:]) / 2]))
    return np.dstack([np.full_like(steps, -TWIN_SCALE), np.nan_to_num(gaps, nan=0.5)])


def _weights(gaps: np.ndarray, costs: np.ndarray, candidates: Neighbours) -> np.ndarray:
    """The comparables' shares. The rest goes to a premium of 0, which takes over where none is similar."""
    log_weights = np.where(np.isinf(candidates.distances), -np.inf, -(gaps @ np.float32(costs)))
    return softmax(np.pad(log_weights, ((0, 0), (1, 0))), axis=1)[:, 1:]
