"""Average precision of the review queue without labels, on planted fakes in 12,816 listings."""

from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score

from analysis_lib import review_queue
from analysis_lib.review.planting import KINDS, plant_fakes
from analysis_lib.sampling import sample_rows
from benchmarks.measure import record
from benchmarks.rows import cleaned

TARGETS = {"king-county": 0.85, "melbourne": 0.82, "kuala-lumpur": 0.70}
# The score was developed on seeds 0 and 1.
FRESH_SEEDS = range(100, 105)


def average_precisions(market: str) -> dict[str, Any]:
    listings, row = (cleaned(market), {"Data": market, "Target, underpriced": f"{TARGETS[market]:.2f}"})
    for kind in KINDS:
        trials = [plant_fakes(sample_rows(listings, 12_816, seed), kind, seed=seed) for seed in FRESH_SEEDS]
        scores = [average_precision_score(planted, review_queue(copy)["score"]) for copy, planted in trials]
        row[kind.title()] = f"{np.mean(scores):.3f} ± {np.std(scores, ddof=1):.3f}"
    return row


def main() -> None:
    record("fakes", map(average_precisions, TARGETS))
