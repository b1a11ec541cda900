"""One look for every figure: colour-blind safe, on a white ground that suits both themes."""

import warnings
from collections.abc import Collection
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from anyascii import anyascii
from cycler import cycler
from matplotlib import font_manager, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from analysis_lib.sampling import sample_rows
from analysis_lib.wording import MONEY, Units, label, listed, short

# Okabe and Ito's palette, with three of Paul Tol's colours for long legends.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#999933", "#882255"]
BLUE, ORANGE, GREY = COLOURS[0], COLOURS[1], "#6b6b6b"
WIDTH = 6.5
MOST_POINTS = 15_000


def use_style() -> None:
    """Give the notebook's figures, yours included, our colours and sizes."""
    # Importing shap complains that it cannot draw progress bars, which no page wants.
    warnings.filterwarnings("ignore", "IProgress not found")
    mpl.rcParams.update(
        {
            "figure.figsize": (WIDTH, 3.2),
            "figure.labelsize": 11,
            "savefig.dpi": 140,
            "savefig.facecolor": "white",
            "font.size": 11,
            "axes.titlesize": 11,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.prop_cycle": cycler(color=COLOURS),
            "legend.frameon": False,
            "legend.fontsize": 10,
        }
    )


def colour(number: int) -> str:
    return COLOURS[int(number) % len(COLOURS)]


def panels(n: int = 1, columns: int = 2, height: float = 3.2, **shared: Any) -> tuple[Figure, list[Any]]:
    """A figure of `n` panels, each `height` inches tall."""
    columns = min(n, columns)
    n_rows = -(-n // columns)
    figure = Figure((WIDTH, height * n_rows), layout=ConstrainedLayoutEngine(hspace=0.06, wspace=0.04))
    axes = list(figure.subplots(n_rows, columns, squeeze=False, **shared).ravel())
    for spare in axes[n:]:
        spare.remove()
    return figure, axes[:n]


def described(figure: Figure, finding: str) -> Figure:
    """The figure, labelled with what it shows. A page gives that to readers who cannot see it."""
    figure.set_label(finding)
    return figure


def legend_above(figure: Figure, axes: Axes, columns: int = 3) -> None:
    legend = figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=columns)
    for handle in filter(None, legend.legend_handles):
        handle.set_alpha(1)
        if hasattr(handle, "set_sizes"):
            handle.set_sizes([36])


def short_ticks(axis: Any) -> None:
    """Ticks such as 250k and 1.5M, on a linear or a log axis."""
    if axis.get_scale() == "log":
        low, high = axis.get_view_interval()
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
        axis.set_minor_formatter(ticker.NullFormatter())
    axis.set_major_formatter(ticker.FuncFormatter(short))


def whole_ticks(axis: Any) -> None:
    axis.set_major_locator(ticker.MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


def percent_ticks(axis: Any) -> None:
    axis.set_major_formatter(lambda share, _: f"{100 * share:z.3g}%")


def thinned(rows: pd.DataFrame, most: int = MOST_POINTS) -> pd.DataFrame:
    """No more points than a scatter plot can show."""
    return sample_rows(rows, most, seed=0)


def dots(n_points: int) -> dict[str, Any]:
    """Settings for a scatter plot, whose dots are smaller the more there are."""
    return {"s": np.clip(20_000 / max(n_points, 1), 3, 20), "alpha": 0.7, "linewidths": 0}


@cache
def _drawable() -> frozenset[int]:
    return frozenset(font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap())


def tick_text(value: object, most: int = 28) -> str:
    """A user's text, shortened, and in Latin letters where the font lacks its script."""
    text = "".join(c if ord(c) in _drawable() else anyascii(c) for c in str(value))
    # A dollar sign is money, not the start of a formula.
    return (text if len(text) <= most else text[: most - 1] + "…").replace("$", r"\$")


def name_axes(figure: Figure, units: Units, columns: Collection[str]) -> None:
    """Where seaborn or shap has put a column's name on an axis, write it for a reader and with its unit."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        name = axis.get_label_text()
        if name in MONEY:
            short_ticks(axis)
        if name.isidentifier() or name in columns:
            axis.label.set_text(tick_text(label(name, units), 40))
        if name in ("k", "fold"):
            whole_ticks(axis)
        ticks = [tick.get_text() for tick in axis.get_ticklabels()] if not name else []
        if ticks and set(ticks) <= set(columns):
            axis.set_ticks(axis.get_ticklocs(), [tick_text(label(tick)) for tick in ticks])


def axes_in_words(figure: Figure) -> str:
    """What a figure plots, for a reader who cannot see it."""
    across = dict.fromkeys(axes.get_xlabel() for axes in figure.axes if axes.get_xlabel())
    up = dict.fromkeys(axes.get_ylabel() for axes in figure.axes if axes.get_ylabel())
    return f"A plot of {listed(up)} against {listed(across)}." if up else f"A plot of {listed(across)}."
