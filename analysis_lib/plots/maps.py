"""Maps, with Natural Earth's coastlines."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from analysis_lib.listings.columns import COORDINATES
from analysis_lib.plots.clusters import scatter_clusters
from analysis_lib.plots.style import GREY, described, dots, legend_above, panels, percent_ticks, thinned
from analysis_lib.project import ROOT
from analysis_lib.wording import label, listed

# Below this span the 1:50m coast is too coarse, and would run through streets.
COAST_DEGREES = 3


@cache
def _coastlines() -> pd.DataFrame:
    return pd.read_csv(ROOT / "data" / "coastlines.csv.gz")


def _draw_ground(axes: Axes, points: pd.DataFrame) -> None:
    low, high = points[COORDINATES].min(), points[COORDINATES].max()
    margin = max(0.04 * (high - low).max(), 0.005)
    coast = _coastlines()
    faint = (high - low).max() < COAST_DEGREES
    axes.plot(coast["longitude"], coast["latitude"], color="#cccccc" if faint else GREY, lw=0.6, zorder=0)
    axes.set(
        xlim=(low["longitude"] - margin, high["longitude"] + margin),
        ylim=(low["latitude"] - margin, high["latitude"] + margin),
        aspect=1 / max(np.cos(np.radians(points["latitude"].median())), 0.1),
        xlabel=label("longitude"),
        ylabel=label("latitude"),
    )
    axes.locator_params(nbins=4, steps=[1, 2, 5, 10], min_n_ticks=3)
    axes.ticklabel_format(useOffset=False)
    axes.label_outer()


def cluster_map(rows: pd.DataFrame, clusters: pd.Series, names: pd.Series) -> Figure:
    """The listings on a map, coloured by their `clusters`, whose `names` stand in the legend."""
    figure, (axes,) = panels(height=5.4)
    _draw_ground(axes, rows)
    scatter_clusters(axes, rows[["longitude", "latitude"]], clusters, names)
    legend_above(figure, axes, 2)
    shares = (f"{names[n]} ({share:.0%})" for n, share in clusters.value_counts(normalize=True).items())
    return described(figure, f"A map of the listings by cluster: {listed(shares)}.")


def submarket_map(rows: pd.DataFrame, areas: pd.Series, profile: pd.DataFrame) -> Figure:
    """The listings on a map, coloured by submarket, with each one's number in the `profile`."""
    figure, (axes,) = panels(height=6)
    _draw_ground(axes, rows)
    number = areas.astype("str").map(pd.Series(profile.index, profile["submarket"]))
    points = thinned(rows[["longitude", "latitude"]].assign(number=number).dropna())
    # Neighbours often have consecutive numbers, which get unlike colours.
    colours = colormaps["tab20"]((points["number"].to_numpy(int) - 1) * 2 % 19)
    axes.scatter(points["longitude"], points["latitude"], c=colours, **dots(len(points)) | {"alpha": 1})
    halo, taken = [withStroke(linewidth=3, foreground="white")], np.empty((0, 2))
    room = 0.045 * np.ptp(points.iloc[:, :2], axis=0).max() * np.array([1, 1 / float(axes.get_aspect())])
    for own_number, own in points.groupby("number")[["longitude", "latitude"]]:
        # The number goes on the most central listing that is clear of the other numbers, or else on the clearest.
        spots = own.to_numpy()[np.argsort(((own - own.median()) ** 2).sum(axis=1).to_numpy())]
        clearance = (np.abs(spots[:, None] - taken) / room).max(axis=2).min(axis=1, initial=1)
        taken = np.vstack([taken, spots[clearance.argmax()]])
        axes.annotate(f"{own_number:.0f}", taken[-1], ha="center", va="center", weight="bold", path_effects=halo)
    ends = [f"{own.submarket} ({own.premium:+.0%})" for own in profile.iloc[[0, -1]].itertuples()]
    return described(
        figure, f"A map of {len(profile)} submarkets. Like homes cost most in {ends[0]}, and least in {ends[1]}."
    )


def error_maps(rows: pd.DataFrame, estimates: pd.DataFrame, limit: float = 0.2) -> Figure:
    """A map for each column of `estimates`: red where it is above the price, and blue where it is below.

    Each hexagon shows the median of estimate over price, less one. The colours are deepest at `limit`.
    """
    figure, axes = panels(estimates.shape[1], height=5.4 if estimates.shape[1] == 1 else 4.4)
    biases = []
    for panel, (title, estimate) in zip(axes, estimates.items(), strict=True):
        points = rows.assign(estimate=estimate).dropna(subset=[*COORDINATES, "estimate"])
        _draw_ground(panel, points)
        cells = panel.hexbin(
            points["longitude"], points["latitude"], points["estimate"] / points["price"] - 1,
            reduce_C_function=np.median, gridsize=35 if len(points) > 10_000 else 22,
            mincnt=5 if len(points) > 2_000 else 1,
            cmap="RdBu_r", vmin=-limit, vmax=limit, edgecolors="#bbbbbb", linewidths=0.2,
        )  # fmt: skip
        panel.set_title(label(title))
        panel.locator_params("x", nbins=4 // len(axes), min_n_ticks=2)
        misses = np.abs(np.asarray(cells.get_array()))
        biases.append(f"{np.median(misses):.0%} {title}".strip() if len(misses) else "an unknown share")
    key = figure.colorbar(
        cells,
        ax=axes,
        label="Bias: the median of estimate over price, less one",
        location="bottom",
        shrink=0.6,
        extend="both",
    )
    key.set_ticks(np.linspace(-limit, limit, 5).tolist())
    percent_ticks(key.ax.xaxis)
    return described(figure, f"A map of the estimates' bias. A typical patch is out by {listed(biases)}.")
