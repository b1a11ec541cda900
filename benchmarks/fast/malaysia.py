"""The Malaysia paper's published steps, as the notebook calls them, from coded attributes on."""

import pandas as pd

from analysis_lib.clustering import selection
from analysis_lib.clustering.distances import DISTANCES, scaled_kmeans
from analysis_lib.fakes import explain, paper
from analysis_lib.models.validation import group_folds, split_homes


def run(rows: pd.DataFrame) -> dict[str, float]:
    X = rows.drop(columns=["home", "planted", "planted_price"])
    X = X[paper.varying_attributes(X, 0.3).index]
    by_k = selection.cluster_indices(X, selection.sweep_k(X, 9, 10, 0), len(X), 0)[0]
    fitted = selection.fit_all({name: scaled_kmeans(2, 10, 0, d) for name, d in DISTANCES.items()}, X)
    by_distance = selection.compare_clusterings(X, fitted, len(X), 0)[0]
    answers = dict(pd.concat([by_k, by_distance])["silhouette"].add_prefix("silhouette "))
    selection.principal_components(X)
    targets = {
        "Cluster": (X, paper.paper_labels(X, pd.Series(fitted["canberra"][-1].labels_, X.index)).labels),
        "Planted": (X.assign(price=rows["planted_price"]), rows["planted"]),
    }
    models = paper.paper_classifiers(list(X), 100, 0)
    scores = paper.classifier_scores(models, targets, group_folds(rows["home"], 10, 0, rows["planted"]))
    accuracy = scores["accuracy"].xs("test", level="rows").groupby(["labels", "model"]).mean()
    answers |= {" ".join(key): value for key, value in accuracy.items()}
    train, test = split_homes(rows, rows["home"], 0.2, 0)
    for target, (table, y) in targets.items():
        parts = table.loc[train.index], y, table.loc[test.index[:1_000]]
        values = explain.explain_classifier(models["Random forest"], *parts)[0]
        answers[f"{target} largest SHAP"] = values.abs().mean().max()
    return answers
