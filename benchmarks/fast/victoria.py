"""The Victoria study's published steps, as the notebook calls them."""

import pandas as pd

from analysis_lib.models import comparison
from analysis_lib.models.cluster_means import ClusterMeans
from analysis_lib.models.encoding import StudyEncoder, component_outliers
from analysis_lib.models.forest import Forest, decision_tree
from analysis_lib.models.mlp import KerasMLP
from analysis_lib.models.ridge import FoldedRidge
from analysis_lib.models.validation import split_homes


def run(rows: pd.DataFrame) -> dict[str, float]:
    encoder, homes = StudyEncoder(list(rows.columns.drop(["price", "home"]))), rows["home"]
    train, test = split_homes(rows[~component_outliers(rows, encoder, 6)[1]], homes, 0.2, 0)
    sweep = comparison.encode_split(encoder, *split_homes(train, homes, 0.2, 0))
    models = {
        "Decision tree": comparison.tune_trees(decision_tree(), sweep, 100, 100)[0],
        "Random forest": comparison.tune_trees(Forest(random_state=0), sweep, 100, 100)[0],
        "MLP": KerasMLP(random_state=0),
        "K-means": comparison.tune(ClusterMeans(random_state=0), sweep, "n_clusters", range(1, 101))[0],
        "Ridge": FoldedRidge(),
    }
    comparison.loss_curves(models["MLP"], sweep, [1, 2, 3, 4], ["relu", "tanh", "sigmoid"])
    comparison.score_folds(models, encoder, train, homes, 10, 0)
    return dict(comparison.score_models(models, comparison.encode_split(encoder, train, test))[0]["r2"])
