"""The Spain study's published steps, written the obvious way."""

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import adjusted_rand_score, root_mean_squared_error, silhouette_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from analysis_lib.models.validation import group_folds


def run(rows: pd.DataFrame) -> dict[str, float]:
    X, y = rows.drop(columns=["price", "home"]).to_numpy(), np.log(rows["price"].to_numpy())
    Z = scale(X)
    PCA(2).fit_transform(Z)
    labels = {k: KMeans(k, n_init=20, random_state=0).fit_predict(Z) for k in range(2, 6)}
    silhouettes = {k: silhouette_score(Z, labels[k], n_jobs=-1) for k in labels}
    k = max(silhouettes, key=silhouettes.get)
    rows.groupby(labels[k]).median()
    for seed in range(20):
        adjusted_rand_score(labels[k], KMeans(k, random_state=seed).fit_predict(Z))

    forest = {"min_samples_leaf": 5, "random_state": 0, "n_jobs": -1}
    models = {
        "Linear": LinearRegression(),
        "Random forest": RandomForestRegressor(**forest),
        "Forest, √ features": RandomForestRegressor(max_features="sqrt", **forest),
        "Gradient boosting": HistGradientBoostingRegressor(early_stopping=False, random_state=0),
    }
    errors = []
    for train, test in group_folds(rows["home"], 5, 0):
        kmeans = make_pipeline(StandardScaler(), KMeans(k, n_init=20, random_state=0))
        cluster = kmeans.fit(X[train]).predict(X)
        numbered, one_hot = np.c_[X, cluster], np.c_[X, np.eye(k)[cluster]]
        errors.append(
            {
                f"{name} {way}": root_mean_squared_error(
                    y[test], model.fit(table[train], y[train]).predict(table[test])
                )
                for name, model in models.items()
                for way, table in {"without": X, "with": one_hot if name == "Linear" else numbered}.items()
            }
        )
    return {**{f"silhouette {k}": s for k, s in silhouettes.items()}, **pd.DataFrame(errors).mean()}
