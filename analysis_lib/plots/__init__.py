"""Results in, a matplotlib figure out."""

from analysis_lib.plots.clusters import (
    components,
    kmeans_steps,
    profile_bars,
    silhouettes,
    sizes_in_3d,
)
from analysis_lib.plots.maps import cluster_map, error_maps, submarket_map
from analysis_lib.plots.models import changes, error_curves
from analysis_lib.plots.rankings import fakes_found
from analysis_lib.plots.style import use_style

__all__ = [
    "changes",
    "cluster_map",
    "components",
    "error_curves",
    "error_maps",
    "fakes_found",
    "kmeans_steps",
    "profile_bars",
    "silhouettes",
    "sizes_in_3d",
    "submarket_map",
    "use_style",
]
