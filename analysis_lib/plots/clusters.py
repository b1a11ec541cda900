"""Figures about clusters."""

from collections.abc import Sequence
from itertools import pairwise
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances_argmin

from analysis_lib.listings import cells
from analysis_lib.listings.columns import COORDINATES
from analysis_lib.plots.style import (
    WIDTH,
    colour,
    described,
    dots,
    legend_above,
    panels,
    percent_ticks,
    thinned,
    tick_text,
    whole_ticks,
)
from analysis_lib.wording import Units, label, listed, short


def scatter_clusters(axes: Any, points: pd.DataFrame, clusters: pd.Series, names: pd.Series | None = None) -> None:
    """Draw two columns in their clusters' colours. The order is mixed, so that no cluster hides another."""
    points = thinned(points).sample(frac=1, random_state=0)
    axes.scatter(*points.to_numpy().T, c=clusters[points.index].map(colour).tolist(), **dots(len(points)))
    for cluster in np.unique(clusters):
        name = f"Cluster {cluster}" if names is None else f"{cluster}: {names[cluster]}"
        axes.plot([], [], "o", color=colour(cluster), label=name)


def _two_components(Z: pd.DataFrame) -> pd.DataFrame:
    """The first two principal components, named with their share of the variance."""
    # A column of zeros gives a single feature a second component.
    padded = np.pad(Z, ((0, 0), (0, 1)))
    pca = PCA(2, random_state=0).fit(padded)
    names = [f"Component {i} ({share:.0%} of variance)" for i, share in enumerate(pca.explained_variance_ratio_, 1)]
    return pd.DataFrame(pca.transform(padded), Z.index, names)


def kmeans_steps(Z: pd.DataFrame, k: int, seed: int) -> Figure:
    """K-means on the first two principal components of `Z`: at its random start, after one step, and at rest."""
    points = thinned(_two_components(Z), 600)
    start = points.drop_duplicates().sample(frac=1, random_state=seed).to_numpy()[:k]
    first, last = (KMeans(len(start), init=start, max_iter=n, tol=0).fit(points.to_numpy()) for n in (1, 300))
    stages = {
        "Random start": start,
        "After one step": first.cluster_centers_,
        f"At rest, step {last.n_iter_}": last.cluster_centers_,
    }
    figure, axes = panels(3, 3, height=2.7, sharex=True, sharey=True)
    for panel, (title, centres) in zip(axes, stages.items(), strict=True):
        scatter_clusters(panel, points, pd.Series(pairwise_distances_argmin(points, centres), points.index))
        panel.scatter(*centres.T, marker="X", c="black", edgecolors="white", s=110)
        panel.set(title=title, xlabel="Component 1")
    axes[0].set_ylabel("Component 2")
    return described(figure, f"Three scatter plots. From a random start, the centres rest after {last.n_iter_} steps.")


def silhouettes(values: pd.DataFrame, labelings: pd.DataFrame, ks: Sequence[int]) -> Figure:
    """For each of the `ks`, every listing's silhouette, sorted within its cluster. The dashed line is their mean."""
    ks = [k for k in ks if k in values]
    figure, axes = panels(len(ks), height=2.6, sharex=True)
    for panel, k in zip(axes, ks, strict=True):
        by_row = pd.DataFrame({"cluster": labelings[k], "silhouette": values[k]}, values.index)
        for cluster, own in by_row.sort_values(["cluster", "silhouette"], ignore_index=True).groupby("cluster"):
            panel.fill_betweenx(own.index, own["silhouette"], color=colour(cluster), lw=0, label=f"Cluster {cluster}")
        panel.axvline(values[k].mean(), color="black", ls="--", lw=1)
        panel.set(title=f"k = {k}, mean {values[k].mean():.3f}", yticks=[], ylabel="Listings")
    figure.supxlabel("Silhouette")
    legend_above(figure, axes[-1], 5)
    below_zero = listed(f"{values[k].lt(0).mean():.0%} at k = {k}" for k in ks)
    return described(figure, f"Each listing's silhouette. The share below zero is {below_zero}.")


def components(Z: pd.DataFrame, clusterings: pd.DataFrame | pd.Series, names: pd.Series | None = None) -> Figure:
    """The first two principal components of `Z`, coloured by cluster, in a panel for each column of `clusterings`."""
    points = _two_components(Z)
    clusterings = clusterings.to_frame("") if isinstance(clusterings, pd.Series) else clusterings
    n_panels = clusterings.shape[1]
    figure, axes = panels(n_panels, height=4.2 if n_panels == 1 else 2.8, sharex=True, sharey=True)
    shares = []
    for panel, (title, clusters) in zip(axes, clusterings.items(), strict=True):
        scatter_clusters(panel, points, clusters, names)
        panel.set_title(label(title))
        between = points.groupby(clusters).transform("mean").var().sum()
        shares.append(f"{between / points.var().sum():.0%} {label(title)}".strip())
    figure.supxlabel(points.columns[0])
    figure.supylabel(points.columns[1])
    legend_above(figure, axes[0], 2)
    return described(figure, f"Two principal components. The clusters' share of the spread is {listed(shares)}.")


def sizes_in_3d(rows: pd.DataFrame, clusters: pd.Series, names: pd.Series, units: Units) -> Figure:
    """Bathrooms, bedrooms and area by cluster. Counts are jittered, so that equal homes can be seen."""
    figure = Figure((WIDTH, 5), layout="constrained")
    axes = figure.add_subplot(projection="3d", computed_zorder=False, elev=22, azim=-55)
    points = thinned(rows[["bathrooms", "bedrooms", "area"]], 5_000).astype(float)
    points.iloc[:, :2] += np.random.default_rng(0).uniform(-0.2, 0.2, (len(points), 2))
    # Small clusters come last, or they would be lost inside the large ones.
    for cluster, own in points.groupby(clusters):
        name = f"{cluster}: {names[cluster]}"
        axes.scatter(*own.to_numpy().T, label=name, color=colour(cluster), depthshade=False, **dots(len(points)))
    axes.set(xlabel="Bathrooms", ylabel="Bedrooms", zlabel=label("area", units))
    axes.set_box_aspect(None, zoom=0.92)
    whole_ticks(axes.xaxis)
    whole_ticks(axes.yaxis)
    legend_above(figure, axes, 2)
    areas = listed(f"{area:,.0f} for {names[n]}" for n, area in rows["area"].groupby(clusters).median().items())
    return described(figure, f"Bathrooms, bedrooms and area in three dimensions. The median area is {areas}.")


def profile_bars(rows: pd.DataFrame, clusters: pd.Series, units: Units) -> Figure:
    """For each column of `rows`, the share of each cluster in each of its commonest values or its quartiles."""
    figure, axes = panels(max(rows.shape[1], 1), height=2.1)
    gaps = pd.Series(dtype=float)
    for panel, name in zip(axes, rows, strict=False):
        shares = pd.crosstab(_bands(rows[name]), clusters, normalize="columns")
        gaps[name] = np.ptp(shares.to_numpy(), axis=1).sum()
        bars = shares.add_prefix("Cluster ").rename_axis(index="band", columns="cluster").stack().reset_index()
        sns.barplot(bars, x=0, y="band", hue="cluster", order=shares.index, errorbar=None, saturation=1, ax=panel)
        panel.get_legend().remove()
        bands = [fill(tick_text(band, 34), 19, break_long_words=False) for band in shares.index]
        panel.set_yticks(range(len(bands)), bands, size=9)
        panel.set(title=tick_text(label(name, units)), xlabel="", ylabel="")
        panel.locator_params("x", nbins=3)
        percent_ticks(panel.xaxis)
    figure.supxlabel("Share of the cluster's listings")
    legend_above(figure, axes[0])
    return described(figure, f"Bars by attribute. The clusters differ most in {listed(gaps.nlargest(3).index)}.")


def _bands(column: pd.Series) -> pd.Series:
    """A category's four commonest values and the rest, or a number's quartiles."""
    if cells.is_text(column):
        column = column.fillna("unknown")
        names = [*column.value_counts().index[:4], "all others"]
        bands = column.where(column.isin(names), "all others")
    else:
        edges = np.unique(column.quantile([0.25, 0.5, 0.75], interpolation="lower"))
        ends = [f"{edge:.3f}" if column.name in COORDINATES else short(float(f"{edge:.3g}")) for edge in edges]
        names = [f"up to {ends[0]}", *(f">{a} to {b}" for a, b in pairwise(ends)), f">{ends[-1]}"]
        bands = pd.cut(column, [-np.inf, *edges, np.inf], labels=False).map(dict(enumerate(names)))
    return bands.astype(pd.CategoricalDtype(list(dict.fromkeys(names)))).cat.remove_unused_categories()
