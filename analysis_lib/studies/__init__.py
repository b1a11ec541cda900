"""The three studies: their published figures, their claims, and the steps that one study alone uses."""

from analysis_lib.listings.cleaning import flag_outliers
from analysis_lib.listings.registry import fetched_or_bundled
from analysis_lib.studies.clusters import cluster_profiles, possible_ks
from analysis_lib.studies.features import choose_features

__all__ = ["choose_features", "cluster_profiles", "fetched_or_bundled", "flag_outliers", "possible_ks"]
