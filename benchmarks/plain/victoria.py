"""The Victoria study's published steps, written the obvious way."""

import keras
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.cluster import KMeans
from sklearn.compose import TransformedTargetRegressor
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.model_selection import GridSearchCV, GroupKFold, GroupShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler, scale
from sklearn.tree import DecisionTreeRegressor

NUMBERS = ["bedrooms", "bathrooms", "parking"]
CATEGORIES = ["region", "property_type"]
GRID = range(1, 101)


class Network(RegressorMixin, BaseEstimator):
    def __init__(self, layers: int = 3, activation: str = "relu") -> None:
        self.layers, self.activation = layers, activation

    def fit(self, X: np.ndarray, y: np.ndarray) -> "Network":
        self.model_ = keras.Sequential([keras.Input((X.shape[1],))])
        for _ in range(self.layers):
            self.model_.add(keras.layers.Dense(64, activation=self.activation))
            self.model_.add(keras.layers.Dropout(0.5))
        self.model_.add(keras.layers.Dense(1))
        self.model_.compile("adam", "mse")
        self.model_.fit(X, y, epochs=30, validation_split=0.1, verbose=0)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.model_.predict(X, verbose=0).ravel()


class ClusterMeans(RegressorMixin, BaseEstimator):
    def __init__(self, k: int) -> None:
        self.k = k

    def fit(self, X: np.ndarray, y: np.ndarray) -> "ClusterMeans":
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


def split(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    train, test = next(GroupShuffleSplit(1, test_size=0.2, random_state=0).split(rows, groups=rows.home))
    return rows.iloc[train], rows.iloc[test]


def without_outliers(rows: pd.DataFrame) -> pd.DataFrame:
    X = encode(rows, rows)[0]
    axes = np.c_[PCA(1).fit_transform(X), PCA(1).fit_transform(X[:, :3]), np.log(rows.price)]
    return rows[(np.abs(scale(axes)) <= 6).all(axis=1)]


def run(rows: pd.DataFrame) -> dict[str, float]:
    keras.utils.set_random_seed(0)
    train, test = split(without_outliers(rows))
    X, y, X_check, y_check = encode(*split(train))

    def errors(model: BaseEstimator) -> tuple[float, float]:
        model.fit(X, y)
        return (root_mean_squared_error(y_check, model.predict(X_check)), root_mean_squared_error(y, model.predict(X)))

    models = {
        "Decision tree": DecisionTreeRegressor(random_state=0),
        "Random forest": RandomForestRegressor(random_state=0, n_jobs=-1),
    }
    for model in models.values():
        for name in ("min_samples_leaf", "max_depth"):
            best = np.argmin([errors(model.set_params(**{name: value}))[0] for value in GRID])
            model.set_params(**{name: GRID[best]})
    for layers in (1, 2, 3, 4):
        errors(mlp(layers=layers))
    for activation in ("tanh", "sigmoid"):
        errors(mlp(activation=activation))
    models["MLP"] = mlp()
    models["K-means"] = ClusterMeans(GRID[np.argmin([errors(ClusterMeans(k))[0] for k in GRID])])
    alphas = {"alpha": [0, 0.1, 1, 5, 10, 100, 1000]}
    models["Ridge"] = GridSearchCV(Ridge(), alphas, cv=10, scoring="neg_mean_squared_error", n_jobs=-1)

    def scores(fit_rows: pd.DataFrame, scored_rows: pd.DataFrame) -> dict[str, float]:
        X, y, X_test, y_test = encode(fit_rows, scored_rows)
        return {name: r2_score(y_test, m.fit(X, y).predict(X_test)) for name, m in models.items()}

    folds = GroupKFold(10, shuffle=True, random_state=0).split(train, groups=train.home)
    by_fold = pd.DataFrame([scores(train.iloc[a], train.iloc[b]) for a, b in folds])
    return {**scores(train, test), **by_fold.mean().add_suffix(", mean of folds")}
