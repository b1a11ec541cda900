"""Mohd Amin and others (2024): labelling fake listings by clustering."""

from functools import partial

from analysis_lib.listings.cleaning import flag_outliers
from analysis_lib.listings.filling import PaperCoder, code_table, fill_from_descriptions, sources_of_values
from analysis_lib.listings.registry import fetched_or_bundled
from analysis_lib.models.cluster_summaries import cluster_profiles, possible_ks, principal_components
from analysis_lib.models.distances import DISTANCES
from analysis_lib.models.tree_shap import forest_shap
from analysis_lib.review.moderation import todays_queue
from analysis_lib.review.steps import reviewable
from analysis_lib.studies.features import choose_features
from analysis_lib.studies.malaysia.balance import Teaching, scores_on_truth
from analysis_lib.studies.malaysia.claims import (
    Trial,
    answer,
    balance_helps,
    canberra_is_best,
    flag_finds_fakes,
    forest_beats_true_labels,
    forest_relearns_label,
    headline,
    shap_agrees,
    two_fit_best,
)
from analysis_lib.studies.malaysia.classifiers import agreements, classifier_scores, paired_tests, shap_ranking
from analysis_lib.studies.malaysia.gazetteer import fill_places, places_found
from analysis_lib.studies.malaysia.labelling import (
    can_learn_from,
    chosen_clusterer,
    cluster_indices,
    compare_clusterings,
    giveaways,
    known_labels,
    other_attributes,
    paper_labels,
    relabel,
    varying_attributes,
    vote,
)

default_data = partial(fetched_or_bundled, "kuala-lumpur")
pick_features = partial(choose_features, "malaysia")

__all__ = [
    "DISTANCES",
    "PaperCoder",
    "Teaching",
    "Trial",
    "agreements",
    "answer",
    "balance_helps",
    "can_learn_from",
    "canberra_is_best",
    "chosen_clusterer",
    "classifier_scores",
    "cluster_indices",
    "cluster_profiles",
    "code_table",
    "compare_clusterings",
    "default_data",
    "fill_from_descriptions",
    "fill_places",
    "flag_finds_fakes",
    "flag_outliers",
    "forest_beats_true_labels",
    "forest_relearns_label",
    "forest_shap",
    "giveaways",
    "headline",
    "known_labels",
    "other_attributes",
    "paired_tests",
    "paper_labels",
    "pick_features",
    "places_found",
    "possible_ks",
    "principal_components",
    "relabel",
    "reviewable",
    "scores_on_truth",
    "shap_agrees",
    "shap_ranking",
    "sources_of_values",
    "todays_queue",
    "two_fit_best",
    "varying_attributes",
    "vote",
]
