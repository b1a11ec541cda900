"""Figures about price models."""

from collections.abc import Mapping

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from analysis_lib.plots.style import BLUE, GREY, described, legend_above, panels, tick_text, whole_ticks
from analysis_lib.wording import label, listed, short


def error_curves(curves: Mapping[str, pd.DataFrame], by_epoch: bool = False) -> Figure:
    """A panel for each table of `training` and `validation` RMSE, with a dot at the lowest validation error.

    Curves `by_epoch` share one scale, and get no dot.
    """
    figure, axes = panels(len(curves), 3 if by_epoch else 2, height=2.5 if by_epoch else 3.2, sharey=by_epoch)
    lows = []
    for panel, (title, curve) in zip(axes, curves.items(), strict=True):
        curve = curve if curve.index.dtype.kind in "iuf" else curve.rename(index=tick_text)
        sns.lineplot(curve.rename(columns=label), ax=panel, estimator=None)
        panel.get_legend().remove()
        best, setting = curve["validation"].idxmin(), label(curve.index.name)
        if not by_epoch:
            panel.plot(best, curve["validation"].min(), "o", color="black", label="Chosen")
        panel.set(title=title, xlabel=setting, ylabel="rmse" if panel.get_subplotspec().is_first_col() else "")
        whole_ticks(panel.xaxis)
        panel.yaxis.set_major_formatter(short)
        lows.append(f"{short(curve['validation'].min())} at {setting.lower()} {best} ({title})")
    if by_epoch:
        # The first epochs' training error would flatten everything else.
        tops = [max(curve["validation"].max(), curve["training"].iloc[-1]) for curve in curves.values()]
        axes[0].set_ylim(0.95 * pd.concat(curves).min(axis=None), 1.1 * max(tops))
    legend_above(figure, axes[0])
    return described(figure, f"Curves of training and validation error. The lowest in validation is {listed(lows)}.")


def changes(table: pd.DataFrame, title: str) -> Figure:
    """A dot at each row's `change`, and a line for its interval from `low` to `high`. `title` names the axis."""
    figure, (axes,) = panels(height=1.1 + 0.42 * len(table))
    axes.hlines(table.index, table["low"], table["high"], color=BLUE, lw=2)
    axes.plot(table["change"], table.index, "o", color=BLUE)
    axes.axvline(0, color=GREY, lw=1, ls="--")
    axes.set(xlabel=title, ylim=(len(table) - 0.5, -0.5))
    axes.locator_params("x", nbins=5)
    below, above = (listed(table.index[side]) for side in (table["high"] < 0, table["low"] > 0))
    return described(figure, f"{title}, with intervals. Wholly below zero: {below}. Wholly above: {above}.")
