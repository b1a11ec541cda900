"""Mora (2020): k-means clusters of Spanish listings, as a feature for price models."""

from analysis_lib.studies.spain.areas import area_errors, submarket_profiles
from analysis_lib.studies.spain.claims import Findings
from analysis_lib.studies.spain.kinds import assign_clusters, describe_clusters, priced_homes
from analysis_lib.studies.spain.location import location_errors
from analysis_lib.studies.spain.price_test import paired_changes

__all__ = [
    "Findings", "area_errors", "assign_clusters", "describe_clusters", "location_errors",
    "paired_changes", "priced_homes", "submarket_profiles",
]  # fmt: skip
