"""Mora (2020): k-means clusters of Spanish listings, as a feature for price models."""

from functools import partial

from analysis_lib.listings.registry import fetched_or_bundled
from analysis_lib.models.cluster_summaries import possible_ks, principal_components
from analysis_lib.studies.features import choose_features
from analysis_lib.studies.spain.areas import area_errors, submarket_profiles
from analysis_lib.studies.spain.claims import (
    PUBLISHED,
    SAME_CLUSTERS,
    answer,
    cluster_helps,
    headline,
    three_fit_best,
    three_kinds,
)
from analysis_lib.studies.spain.kinds import assign_clusters, priced_homes, profiles
from analysis_lib.studies.spain.location import location_errors, near_repeats
from analysis_lib.studies.spain.price_test import clusters_by_fold, errors_with_cluster, paired_changes

default_data = partial(fetched_or_bundled, "spain")
pick_features = partial(choose_features, "spain")

__all__ = [
    "PUBLISHED",
    "SAME_CLUSTERS",
    "answer",
    "area_errors",
    "assign_clusters",
    "cluster_helps",
    "clusters_by_fold",
    "default_data",
    "errors_with_cluster",
    "headline",
    "location_errors",
    "near_repeats",
    "paired_changes",
    "pick_features",
    "possible_ks",
    "priced_homes",
    "principal_components",
    "profiles",
    "submarket_profiles",
    "three_fit_best",
    "three_kinds",
]
