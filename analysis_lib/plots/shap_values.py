"""Figures of SHAP values."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis_lib.plots.style import BLUE, GREY, ORANGE, WIDTH, panels, tick_text
from analysis_lib.reporting.words import label

MOST_BARS = 12


def summary(values: pd.DataFrame, coded: pd.DataFrame) -> Figure:
    """shap's own summary plot: a dot per listing and attribute, coloured by the attribute's value."""
    import shap

    figure = plt.figure(figsize=(WIDTH, 1.4 + 0.34 * values.shape[1]))
    shap.summary_plot(
        values.to_numpy(), coded.to_numpy(), [tick_text(label(name)) for name in values], cmap="cividis",
        color_bar_label="Attribute's value", plot_size=None, show=False, rng=np.random.default_rng(0),
    )  # fmt: skip
    figure.axes[0].set_xlabel("SHAP value: change in the probability of being flagged", size=11)
    figure.axes[0].tick_params(labelsize=11)
    return figure


def importance(values: pd.DataFrame) -> Figure:
    sizes = values.abs().mean().nlargest(MOST_BARS).iloc[::-1]
    figure, (axes,) = panels(height=1 + 0.3 * len(sizes))
    axes.barh(range(len(sizes)), sizes, color=BLUE, tick_label=[tick_text(label(name)) for name in sizes.index])
    axes.set_xlabel("Mean |SHAP| on log price (0.1 is about 10%)")
    return figure


def waterfall(parts: pd.Series) -> Figure:
    """From the `base` log-odds to one listing's own, a column at a time."""
    pushes = parts.drop("base").sort_values(key=np.abs, ascending=False)
    steps = pd.concat([pushes.iloc[:8], pd.Series({"all other columns": pushes.iloc[8:].sum()})]).iloc[::-1]
    figure, (axes,) = panels(height=1.3 + 0.32 * len(steps))
    bars = axes.barh(
        range(len(steps)), steps, left=parts["base"] + steps.cumsum() - steps,
        color=np.where(steps > 0, ORANGE, BLUE), tick_label=[tick_text(label(name), 34) for name in steps.index],
    )  # fmt: skip
    axes.bar_label(bars, [f"{step:+.2f}" for step in steps], padding=3, size=9)
    axes.axvline(parts["base"], color=GREY, ls="--", lw=1)
    axes.use_sticky_edges = False
    axes.margins(x=0.15)
    axes.set_xlabel("Log-odds of being fake (0 is 50%, and 3 is 95%)")
    return figure
