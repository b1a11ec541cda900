"""Results in, a matplotlib figure out."""

from analysis_lib.plots.clusters import (
    components,
    index_curves,
    kmeans_steps,
    profile_bars,
    silhouette_curve,
    silhouettes,
    sizes_in_3d,
    stability,
)
from analysis_lib.plots.maps import cluster_map, error_maps, submarket_map
from analysis_lib.plots.models import (
    changes,
    component_prices,
    error_curves,
    estimates_against_prices,
    fold_spread,
    pair_plot,
    scores_by_fold,
)
from analysis_lib.plots.rankings import calibration, daily_finds, fakes_found, precision_recall
from analysis_lib.plots.shap_values import shap_summary
from analysis_lib.plots.style import use_style

__all__ = [
    "calibration",
    "changes",
    "cluster_map",
    "component_prices",
    "components",
    "daily_finds",
    "error_curves",
    "error_maps",
    "estimates_against_prices",
    "fakes_found",
    "fold_spread",
    "index_curves",
    "kmeans_steps",
    "pair_plot",
    "precision_recall",
    "profile_bars",
    "scores_by_fold",
    "shap_summary",
    "silhouette_curve",
    "silhouettes",
    "sizes_in_3d",
    "stability",
    "submarket_map",
    "use_style",
]
