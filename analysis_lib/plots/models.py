"""Figures about price models."""

from collections.abc import Mapping
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from analysis_lib.plots.style import (
    BLUE,
    GREY,
    ORANGE,
    WIDTH,
    axis_label,
    described,
    dot_size,
    legend_above,
    panels,
    short_ticks,
    thinned,
    tick_text,
    whole_ticks,
)
from analysis_lib.wording import Units, label, listed, short


def pair_plot(numbers: pd.DataFrame) -> Figure:
    """Each numeric column against each other, for up to 2,000 listings."""
    points = thinned(numbers.astype(float), 2_000).rename(columns=lambda name: axis_label(name, numbers.attrs, 16))
    n = points.shape[1]
    figure = Figure((WIDTH, WIDTH if n > 1 else WIDTH / 2))
    cells = figure.add_gridspec(n, n, left=0.1, right=1, bottom=0.08, top=1, wspace=0.12, hspace=0.12)
    for column, row in combinations_with_replacement(range(n), 2):
        axes, x, y = figure.add_subplot(cells[row, column]), points.iloc[:, column], points.iloc[:, row]
        if row == column:
            axes.hist(x.dropna(), bins=20, color=BLUE, histtype="stepfilled")
        else:
            axes.scatter(x, y, s=6, alpha=0.4, linewidths=0, color=BLUE)
        for axis, name, is_outer in ((axes.xaxis, x.name, row == n - 1), (axes.yaxis, y.name, column == 0 < row)):
            axis.set_major_locator(MaxNLocator(2) if is_outer else NullLocator())
            axis.set_major_formatter(short)
            axis.set_label_text(name * is_outer, size=9)
        axes.tick_params(labelsize=9)
    figure.align_labels()
    links = (f"{name} {r:.2f}" for name, r in points.corr("spearman").iloc[1:, 0].dropna().items())
    return described(
        figure,
        f"A pair plot. Rank correlations with {points.columns[0]}: {listed(links)}.",
    )


def component_prices(components: pd.DataFrame, price: pd.Series, far_out: pd.Series) -> Figure:
    """Price against each first principal component, with the rows left out crossed."""
    figure, axes = panels(components.shape[1], sharey=True)
    for panel, name in zip(axes, components, strict=True):
        usual = thinned(components[~far_out])
        panel.scatter(
            usual[name], price[usual.index], s=dot_size(len(usual)), alpha=0.4, linewidths=0, color=BLUE, label="Kept"
        )
        panel.scatter(components[name][far_out], price[far_out], marker="x", s=22, color=ORANGE, label="Left out")
        panel.set(title=name, xlabel="First principal component", yscale="log")
    axes[0].set_ylabel(f"{axis_label('price', price.attrs)}, log scale")
    short_ticks(axes[0].yaxis)
    legend_above(figure, axes[0])
    return described(
        figure,
        f"Price against the first principal component. {far_out.sum():,} of {len(far_out):,} listings lie far out.",
    )


def error_curves(
    curves: Mapping[str, pd.DataFrame], units: Units = None, mark_best: bool = True, columns: int = 2
) -> Figure:
    """Training and validation RMSE against each curve's index."""
    figure, axes = panels(
        len(curves), columns, height=3.2 if len(curves) <= 2 else 2.5, sharey="col" if mark_best else True
    )
    for i, (panel, (title, curve)) in enumerate(zip(axes, curves.items(), strict=True)):
        curve = curve if curve.index.dtype.kind in "iuf" else curve.rename(index=tick_text)
        panel.plot(curve["training"], color=BLUE, ls="--", label="Training")
        panel.plot(curve["validation"], color=ORANGE, label="Validation")
        if mark_best:
            panel.plot(curve["validation"].idxmin(), curve["validation"].min(), "o", color="black", label="Chosen")
        panel.set(title=title, xlabel=label(curve.index.name), ylabel=axis_label("rmse", units) * (i % columns == 0))
        whole_ticks(panel.xaxis)
        short_ticks(panel.yaxis)
    if not mark_best:
        # The first epochs' training error would flatten everything else.
        every = pd.concat(curves)
        axes[0].set_ylim(
            0.95 * every.min(axis=None),
            1.1 * max(every["validation"].max(), *(curve["training"].iloc[-1] for curve in curves.values())),
        )
    legend_above(figure, axes[0])
    lows = (
        f"at {label(curve.index.name).lower()} {curve['validation'].idxmin()} ({short(curve['validation'].min())})"
        + f" for “{title}”" * bool(title)
        for title, curve in curves.items()
    )
    return described(figure, f"Curves of training and validation error. Validation is lowest {'; '.join(lows)}.")


def scores_by_fold(scores: pd.DataFrame, units: Units = None) -> Figure:
    """One model's RMSE and adjusted R² in each fold."""
    figure, axes = panels(2, height=2.8)
    for panel, name in zip(axes, ["rmse", "adjusted_r2"], strict=True):
        panel.plot(scores[name], "o", color=BLUE)
        panel.axhline(scores[name].mean(), color=GREY, ls="--", lw=1)
        panel.set(xlabel="Fold", ylabel=axis_label(name, units))
        whole_ticks(panel.xaxis)
        short_ticks(panel.yaxis)
    return described(
        figure, f"Scores by fold. RMSE runs from {short(scores['rmse'].min())} to {short(scores['rmse'].max())}."
    )


def fold_spread(scores: pd.DataFrame, published: pd.Series) -> Figure:
    """Each model's R² in each fold, beside the published value where that is on the scale."""
    by_model = scores["r2"].unstack("fold", sort=False)
    figure, (axes,) = panels(height=1.3 + 0.42 * len(by_model))
    at = np.arange(len(by_model))
    axes.scatter(by_model, np.repeat(at, by_model.shape[1]), color=BLUE, alpha=0.5, linewidths=0, label="One fold")
    axes.scatter(
        published.where(published > 0).reindex(by_model.index), at, marker="D", color=ORANGE, label="Published"
    )
    axes.set_yticks(at, by_model.index.map(tick_text))
    axes.set(xlabel="R² on the held-out fold", ylim=(len(at) - 0.5, -0.5))
    legend_above(figure, axes)
    means = (f"{name} {r2:z.2f}" for name, r2 in by_model.mean(axis=1).dropna().sort_values(ascending=False).items())
    return described(figure, f"R² in each fold. The means are {listed(means)}.")


def changes(table: pd.DataFrame, title: str) -> Figure:
    """A dot at each row's `change`, and a line from its `low` to its `high`."""
    figure, (axes,) = panels(height=1.1 + 0.42 * len(table))
    at = np.arange(len(table))
    axes.hlines(at, table["low"], table["high"], color=BLUE, lw=2)
    axes.plot(table["change"], at, "o", color=BLUE)
    axes.axvline(0, color=GREY, lw=1, ls="--")
    axes.set_yticks(at, table.index)
    axes.set(xlabel=title, ylim=(len(at) - 0.5, -0.5))
    axes.locator_params("x", nbins=5)
    below, above = (listed(table.index[side]) for side in (table["high"] < 0, table["low"] > 0))
    return described(figure, f"{title}, with intervals. Wholly below zero: {below}. Wholly above: {above}.")


def estimates_against_prices(price: pd.Series, estimates: pd.DataFrame) -> Figure:
    """Each column of `estimates` against the price, on log scales."""
    figure, axes = panels(estimates.shape[1], height=3.6, sharex=True, sharey=True)
    for panel, (title, estimate) in zip(axes, estimates.items(), strict=True):
        points = thinned(price.to_frame().assign(estimate=np.asarray(estimate)))
        panel.scatter(
            points["price"], points["estimate"], s=dot_size(len(points)), alpha=0.35, linewidths=0, color=BLUE
        )
        panel.plot(*[[price.min(), price.max()]] * 2, color="black", lw=1)
        panel.set(title=title, xscale="log", yscale="log", xlabel=axis_label("price", price.attrs))
    axes[0].set_ylabel(axis_label("estimate", price.attrs))
    short_ticks(axes[0].xaxis)
    short_ticks(axes[0].yaxis)
    for panel in axes:
        panel.tick_params(labelsize=9)
    misses = (f"{np.median(np.abs(own.to_numpy() / price - 1)):.0%} for “{name}”" for name, own in estimates.items())
    return described(figure, f"Estimates against prices. The median error is {listed(misses)}.")
