"""Mohd Amin and others (2024): labelling fake listings by clustering."""

from analysis_lib.models.distances import DISTANCES
from analysis_lib.studies.malaysia.claims import Findings
from analysis_lib.studies.malaysia.classifiers import paired_tests, shap_ranking
from analysis_lib.studies.malaysia.coder import PaperCoder
from analysis_lib.studies.malaysia.filling import fill_gaps
from analysis_lib.studies.malaysia.labelling import cluster_indices, known_labels, other_attributes, paper_labels

__all__ = [
    "DISTANCES", "Findings", "PaperCoder", "cluster_indices", "fill_gaps", "known_labels", "other_attributes",
    "paired_tests", "paper_labels", "shap_ranking",
]  # fmt: skip
