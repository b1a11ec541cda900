"""Figures about how well suspect listings are ranked."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve

from analysis_lib.plots.style import BLUE, GREY, colour, described, legend_above, panels, percent_ticks, whole_ticks
from analysis_lib.review.evaluation import found_by_checking
from analysis_lib.wording import listed

DASHES = ["-", "--", "-.", ":"]


def _curves(scores: pd.DataFrame, labels: pd.Series, as_precision: bool) -> Figure:
    figure, (axes,) = panels(height=3.8)
    truth, checked = labels.to_numpy(), np.arange(1, len(labels) + 1)
    finds = []
    for i, name in enumerate(scores.columns[::-1]):
        found = found_by_checking(truth, scores[name].to_numpy())
        finds.append(f"“{name}” finds {found[int(truth.sum()) - 1]:,.0f}")
        line = (found / truth.sum(), found / checked) if as_precision else (checked, found)
        axes.plot(
            *line,
            color=GREY if name == "Chance" else colour(i),
            ls=DASHES[i % 4],
            lw=2.2 if i < 2 else 1.4,
            label=name,
        )
    legend_above(figure, axes)
    return described(
        figure, f"Curves of the fakes found. In {truth.sum():,.0f} checks, as many as there are fakes, {listed(finds)}."
    )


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
    return described(
        figure,
        f"Fakes against score. The top band scores {predicted[-1]:.0%}, and {observed[-1]:.0%} of it is fake.",
    )


def daily_finds(days: pd.DataFrame, per_day: int, share_fake: float) -> Figure:
    """The fakes that a simulated moderator has found by the end of each day."""
    figure, (axes,) = panels(height=3.8)
    lines = {
        "Learning each day": days["found"],
        "Checks alone": days["without_learning"],
        "Chance": per_day * share_fake,
    }
    totals = pd.DataFrame(lines).reindex(range(len(days) + 1), fill_value=0).cumsum()
    for i, (name, total) in enumerate(totals.items()):
        axes.plot(total, color=GREY if name == "Chance" else colour(i), ls=DASHES[i], marker="o", ms=4, label=name)
        axes.annotate(f"{total.iloc[-1]:,.0f}", (len(days), total.iloc[-1]), (6, -4), textcoords="offset points")
    axes.set(xlabel=f"Days of {per_day:,} checks", ylabel="Fakes found so far", xlim=(0, 1.07 * len(days)), ylim=0)
    whole_ticks(axes.xaxis)
    legend_above(figure, axes)
    ends = (f"{name.lower()} {total:,.0f}" for name, total in totals.iloc[-1].items())
    return described(figure, f"Fakes found by each day. After {len(days)} days: {listed(ends)}.")
