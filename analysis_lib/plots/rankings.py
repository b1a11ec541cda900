"""Figures about how well suspect listings are ranked."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve

from analysis_lib.fakes.contest import found_by_checking
from analysis_lib.plots.style import BLUE, GREY, ORANGE, colour, legend_above, panels, percent_ticks

DASHES = ["-", "--", "-.", ":"]


def average_precisions(ranked: pd.DataFrame, taught: Collection[str], fakes: str) -> Figure:
    """A bar and an interval for each method. Those `taught` learn from labels."""
    figure, (axes,) = panels(height=1.3 + 0.4 * len(ranked))
    table = ranked.assign(at=range(len(ranked)))
    for learns, own in table.groupby(ranked.index.isin(taught)):
        name = "Learns from labels" if learns else "Uses no labels"
        axes.barh(own["at"], own["average_precision"], color=ORANGE if learns else BLUE, label=name)
    axes.hlines(table["at"], table["ap_low"], table["ap_high"], color="black", lw=1.2)
    for row in table.itertuples():
        axes.text(max(row.ap_high, row.average_precision) + 0.015, row.at, f"{row.average_precision:.3f}", va="center")
    axes.set_yticks(table["at"], table.index)
    axes.set(xlabel=f"Average precision on {fakes}", xlim=(0, 1), ylim=(len(table) - 0.5, -0.5))
    legend_above(figure, axes)
    return figure


def _curves(scores: pd.DataFrame, labels: pd.Series, as_precision: bool) -> Figure:
    figure, (axes,) = panels(height=4.6)
    truth, checked = labels.to_numpy(), np.arange(1, len(labels) + 1)
    for i, name in enumerate(scores.columns[::-1]):
        found = found_by_checking(truth, scores[name].to_numpy())
        line = (found / truth.sum(), found / checked) if as_precision else (checked, found)
        axes.plot(
            *line,
            color=GREY if name == "Chance" else colour(i),
            ls=DASHES[i // 2 % 4],
            lw=2.2 if i < 2 else 1.4,
            label=name,
        )
    legend_above(figure, axes)
    return figure


def precision_recall(scores: pd.DataFrame, labels: pd.Series) -> Figure:
    figure = _curves(scores, labels, as_precision=True)
    figure.axes[0].set(
        xlabel="Recall: share of the fakes found",
        ylabel="Precision: fakes among those checked",
        xlim=(0, 1),
        ylim=(0, 1.02),
    )
    percent_ticks(figure.axes[0].xaxis)
    percent_ticks(figure.axes[0].yaxis)
    return figure


def fakes_found(scores: pd.DataFrame, labels: pd.Series) -> Figure:
    figure = _curves(scores, labels, as_precision=False)
    figure.axes[0].set(
        xlabel="Listings checked",
        ylabel="Fakes found",
        xlim=(0, min(len(labels), 2 * labels.sum())),
        ylim=(0, 1.02 * labels.sum()),
    )
    return figure


def calibration(probability: pd.Series, labels: pd.Series) -> Figure:
    observed, predicted = calibration_curve(labels, probability, n_bins=8, strategy="uniform")
    figure, (axes,) = panels(height=3.4)
    axes.plot([0, 1], [0, 1], color=GREY, ls="--", lw=1)
    axes.plot(predicted, observed, "o-", color=BLUE)
    axes.set(xlabel="Mean score", ylabel="Share that are fake")
    percent_ticks(axes.xaxis)
    percent_ticks(axes.yaxis)
    return figure
