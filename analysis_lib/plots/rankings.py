"""How well suspect listings are ranked."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.metrics import confusion_matrix_at_thresholds

from analysis_lib.plots.style import GREY, colour, described, legend_above, panels
from analysis_lib.wording import listed

DASHES = ["-", "--", "-.", ":"]


def fakes_found(scores: pd.DataFrame, labels: pd.Series) -> Figure:
    """Draw how many fakes a moderator finds by working down each ranking: a cumulative gains curve.

    `scores` has a column for each ranking, higher for more suspect, and `labels` is 1 for a fake.
    Tied listings share their fakes, so a constant score draws the straight line of chance.
    """
    figure, (axes,) = panels(height=3.8)
    n_fakes = labels.sum()
    finds = []
    for i, name in enumerate(scores.columns[::-1]):
        _, honest, _, fakes, _ = confusion_matrix_at_thresholds(labels, scores[name])
        checked, found = np.r_[0, honest + fakes], np.r_[0, fakes]
        axes.plot(checked, found, DASHES[i % 4], color=GREY if name == "Chance" else colour(i), label=name)
        finds.append(f"“{name}” finds {np.interp(n_fakes, checked, found):,.0f}")
    axes.set(xlabel="Listings checked", ylabel="Fakes found", xlim=(0, min(len(labels), 2 * n_fakes)), ylim=0)
    legend_above(figure, axes)
    return described(figure, f"Fakes found. In {n_fakes:,.0f} checks, as many as there are fakes, {listed(finds)}.")
