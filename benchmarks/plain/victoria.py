"""The Victoria study's published steps, written the obvious way, on all the cores."""

import keras
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.cluster import KMeans
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils import shuffle

NUMBERS = ["bedrooms", "bathrooms", "parking"]
CATEGORIES = ["region", "property_type"]
GRID = range(1, 101)


class Network(RegressorMixin, BaseEstimator):
    def __init__(self, layers: int = 3, activation: str = "relu") -> None:
        self.layers, self.activation = layers, activation

    def fit(self, X: np.ndarray, y: np.ndarray) -> Network:
        keras.utils.set_random_seed(0)
        self.model_ = keras.Sequential([keras.Input((X.shape[1],))])
        for _ in range(self.layers):
            self.model_.add(keras.layers.Dense(64, activation=self.activation))
            self.model_.add(keras.layers.Dropout(0.5))
        self.model_.add(keras.layers.Dense(1))
        self.model_.compile("adam", "mse")
        # Keras validates on the last rows, and a file may be sorted by place or date.
        self.model_.fit(*shuffle(X, y, random_state=0), epochs=30, validation_split=0.1, verbose=0)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.model_.predict(X, verbose=0).ravel()


class ClusterMeans(RegressorMixin, BaseEstimator):
    def __init__(self, k: int) -> None:
        self.k = k

    def fit(self, X: np.ndarray, y: np.ndarray) -> ClusterMeans:
        self.kmeans_ = KMeans(self.k, random_state=0).fit(X)
        self.means_ = pd.Series(y).groupby(self.kmeans_.labels_).mean()
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.means_.reindex(self.kmeans_.predict(X)).fillna(self.means_.mean()).to_numpy()


def mlp(**settings: object) -> TransformedTargetRegressor:
    return TransformedTargetRegressor(make_pipeline(MinMaxScaler(), Network(**settings)), transformer=MinMaxScaler())


def encode(train: pd.DataFrame, test: pd.DataFrame) -> tuple[np.ndarray, ...]:
    if train.region.nunique() > 20:
        medians = train.groupby("region").price.median()
        bands = pd.qcut(medians.rank(method="first"), 20, labels=False)
        train, test = (t.assign(region=t.region.map(bands).fillna(10)) for t in (train, test))
    scaler = StandardScaler().fit(train[NUMBERS])
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(train[CATEGORIES])
    X, X_test = (np.hstack([scaler.transform(t[NUMBERS]), one_hot.transform(t[CATEGORIES])]) for t in (train, test))
    return X, train.price.to_numpy(), X_test, test.price.to_numpy()


def errors(model: BaseEstimator, X: np.ndarray, y: np.ndarray, X_check: np.ndarray, y_check: np.ndarray) -> list[float]:
    model = clone(model).fit(X, y)
    return [root_mean_squared_error(y_check, model.predict(X_check)), root_mean_squared_error(y, model.predict(X))]


def score(model: BaseEstimator, fit_rows: pd.DataFrame, scored_rows: pd.DataFrame) -> float:
    X, y, X_test, y_test = encode(fit_rows, scored_rows)
    return r2_score(y_test, clone(model).fit(X, y).predict(X_test))


def run(
    train: pd.DataFrame,
    test: pd.DataFrame,
    fit_part: pd.DataFrame,
    validation_part: pd.DataFrame,
    folds: list,
    **_: object,
) -> dict[str, float]:
    parallel, sweep = Parallel(-1), encode(fit_part, validation_part)
    train, test = (rows[[*NUMBERS, *CATEGORIES, "price"]] for rows in (train, test))

    def best(candidates: list[BaseEstimator]) -> BaseEstimator:
        return candidates[np.argmin(np.array(parallel(delayed(errors)(model, *sweep) for model in candidates))[:, 0])]

    models = {
        "Decision tree": DecisionTreeRegressor(random_state=0),
        "Random forest": RandomForestRegressor(random_state=0),
    }
    for name in models:
        for setting in ("min_samples_leaf", "max_depth"):
            models[name] = best([clone(models[name]).set_params(**{setting: value}) for value in GRID])
    models["MLP"] = best([*(mlp(layers=n) for n in (1, 2, 3, 4)), mlp(activation="tanh"), mlp(activation="sigmoid")])
    models["K-means"] = best([ClusterMeans(k) for k in GRID])
    alphas = {"alpha": [0, 0.1, 1, 5, 10, 100, 1000]}
    models["Ridge"] = GridSearchCV(Ridge(), alphas, cv=10, scoring="neg_mean_squared_error")
    splits = [(train, test), *((train.iloc[a], train.iloc[b]) for a, b in folds)]
    scores = parallel(delayed(score)(model, *split) for split in splits for model in models.values())
    scores = pd.DataFrame(np.reshape(scores, (len(splits), -1)), columns=list(models))
    return {**scores.iloc[0], **scores[1:].mean().add_suffix(", mean of folds")}
