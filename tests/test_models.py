import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.base import clone
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from analysis_lib.models import validation
from analysis_lib.models.cluster_means import ClusterMeans
from analysis_lib.models.forest import Forest, ForestClassifier
from analysis_lib.models.kmeans import OrderedKMeans
from analysis_lib.models.mlp import KerasMLP
from analysis_lib.studies.malaysia import PaperCoder
from analysis_lib.studies.victoria import StudyEncoder
from tests.simulated import problem

FEATURES = ["bedrooms", "bathrooms", "region", "property_type"]


@pytest.mark.parametrize(
    "model",
    [
        Forest(3),
        ForestClassifier(5),
        ClusterMeans(),
        OrderedKMeans(n_init=2),
        KerasMLP(1, width=32, dropout=0, epochs=30, batch_size=4),
    ],
    ids=lambda model: type(model).__name__,
)
def test_estimator_checks(model):
    failed = {
        own["check_name"] for own in check_estimator(model, on_skip=None, on_fail=None) if own["status"] == "failed"
    }
    # scikit-learn's own forests fail these too, because a bootstrap sample draws weighted rows differently.
    assert failed <= {f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")}


@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (ClusterMeans(random_state=0), {"n_clusters": [1, 30]}),
        (OrderedKMeans(n_init=1, random_state=0), {"n_clusters": [1, 30]}),
        (KerasMLP(1, width=32, dropout=0, batch_size=4, random_state=0), {"epochs": [1, 20]}),
    ],
    ids=lambda model: type(model).__name__,
)
def test_grid_search_and_permutation_importance_work(model, grid):
    X, _ = problem(0, False)
    X[:, 0] *= 9
    search = GridSearchCV(model, grid, cv=2).fit(X, X[:, 0])
    assert search.best_index_ == 1
    # K-means has no target, so shuffling a column of independent features hardly changes its score.
    drops = permutation_importance(search.best_estimator_, X, X[:, 0], n_repeats=2, random_state=0).importances_mean
    assert drops.argmax() == 0 or isinstance(model, OrderedKMeans)


def test_the_encoder_names_its_columns(listings):
    encoded = StudyEncoder(FEATURES, 5).set_output(transform="pandas").fit_transform(listings, listings["price"])
    assert encoded["property_type_flat"].eq(listings["property_type"] == "flat").all()
    assert listings["price"].groupby(encoded.filter(like="region_band").idxmax(axis=1)).median().is_monotonic_increasing


def test_cluster_means_by_hand():
    model = ClusterMeans(2, random_state=0).fit([[0], [0], [1], [10]], [1, 2, 6, 50])
    assert model.predict([[0.2], [9]]).tolist() == [3, 50]


@pytest.mark.parametrize("coder", [StudyEncoder(FEATURES, 5), PaperCoder(FEATURES)])
def test_frame_transformers_clone_pickle_and_cross_validate(coder, listings):
    listings.loc[599, "property_type"] = "seen only in the last fold"
    model = pickle.loads(pickle.dumps(clone(make_pipeline(coder, LinearRegression()))))
    assert cross_val_score(model, listings, listings["price"], cv=3).min() > 0.4


@given(st.lists(st.integers(0, 20), min_size=10).filter(lambda homes: len(set(homes)) >= 5), st.integers(0, 9))
def test_folds_cover_each_row_once_and_never_split_a_home(homes, seed):
    homes = np.array(homes)
    folds = validation.group_folds(homes, 3, seed, homes % 2)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(homes)))
    assert all(set(homes[train]).isdisjoint(homes[test]) for train, test in folds)
    train, test = validation.split_homes(pd.DataFrame({"home": homes}), pd.Series(homes), 0.2, seed)
    assert set(train["home"]).isdisjoint(test["home"])


def test_the_nadeau_bengio_correction_by_hand():
    error = np.sqrt(2.5 * (1 / 5 + 1 / 4))
    assert validation.over_folds([1, 2, 3, 4, 5]) == pytest.approx(
        (3, 3 - 2.7764 * error, 3 + 2.7764 * error), abs=1e-3
    )
    assert validation.corrected_p_value([1, 2, 3, 4, 5]) == pytest.approx(2 * stats.t.sf(3 / error, 4))


def test_the_bootstrap_resamples_whole_homes():
    x = np.random.default_rng(0).normal(size=400).repeat(4)
    (mean,) = validation.bootstrap(lambda i: x[i].mean(), np.arange(400).repeat(4), seed=0, rounds=500)
    assert mean.high - mean.low == pytest.approx(2 * 1.96 * x.std() / 20, rel=0.15)
