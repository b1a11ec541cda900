"""The Malaysia paper's published steps, written the obvious way, from coded attributes on."""

import numpy as np
import pandas as pd
import shap
from sklearn import metrics
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import VarianceThreshold
from sklearn.model_selection import cross_validate
from sklearn.preprocessing import minmax_scale, scale
from sklearn.tree import DecisionTreeClassifier

from analysis_lib.models.validation import group_folds, split_homes


def distances(X: np.ndarray, centres: np.ndarray, name: str) -> np.ndarray:
    if name == "canberra":
        return metrics.pairwise_distances(X, centres, metric="canberra")
    shared = np.minimum(X[:, None], centres).sum(axis=2)
    if name == "jaccard":
        return 1 - shared / np.maximum(X[:, None], centres).sum(axis=2)
    return 1 - shared / np.minimum(X.sum(axis=1)[:, None], centres.sum(axis=1))


def two_means(X: np.ndarray, name: str) -> np.ndarray:
    runs = []
    for seed in range(10):
        centres, seen = kmeans_plusplus(X, 2, random_state=seed)[0], set()
        for _ in range(300):
            table = distances(X, centres, name)
            labels = table.argmin(axis=1)
            if labels.tobytes() in seen or labels.min() == labels.max():
                break
            seen.add(labels.tobytes())
            centres = np.array([X[labels == c].mean(axis=0) for c in (0, 1)])
        runs.append((table.min(axis=1).sum() if labels.min() < labels.max() else np.inf, labels))
    return min(runs, key=lambda run: run[0])[1]


def run(rows: pd.DataFrame) -> dict[str, float]:
    X = rows.drop(columns=["home", "planted", "planted_price"])
    Z = VarianceThreshold(0.3).fit_transform(scale(X))
    labels = {k: KMeans(k, n_init=10, random_state=0).fit_predict(Z) for k in range(2, 10)}
    labels |= {n: two_means(Z if n == "canberra" else minmax_scale(X), n) for n in ("canberra", "jaccard", "overlap")}
    answers = {}
    for name, own in labels.items():
        # The same values give the mean and the silhouette plot.
        answers[f"silhouette {name}"] = metrics.silhouette_samples(Z, own, n_jobs=-1).mean()
        metrics.davies_bouldin_score(Z, own), metrics.calinski_harabasz_score(Z, own)
    PCA(2).fit_transform(Z)
    cheaper = (X["price"] / X["area"]).groupby(labels["canberra"]).median().idxmin()
    targets = {
        "Cluster": (X, pd.Series(labels["canberra"] == cheaper, X.index).astype(int)),
        "Planted": (X.assign(price=rows["planted_price"]), rows["planted"]),
    }
    folds = group_folds(rows["home"], 10, 0, rows["planted"])
    train, test = split_homes(rows, rows["home"], 0.2, 0)
    models = {
        "Random forest": RandomForestClassifier(random_state=0),
        "Decision tree": DecisionTreeClassifier(random_state=0),
    }
    for target, (table, y) in targets.items():
        for name, model in models.items():
            scoring = ["accuracy", "precision", "recall", "f1"]
            scores = cross_validate(model, table, y, cv=folds, scoring=scoring, return_train_score=True, n_jobs=-1)
            answers[f"{target} {name}"] = scores["test_accuracy"].mean()
        forest = RandomForestClassifier(random_state=0, n_jobs=-1).fit(table.loc[train.index], y[train.index])
        values = shap.TreeExplainer(forest).shap_values(table.loc[test.index[:1_000]])
        answers[f"{target} largest SHAP"] = np.abs(values[..., 1]).mean(axis=0).max()
    return answers
