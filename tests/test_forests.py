"""Our forests against scikit-learn's, and under the tools that people use on those."""

import numpy as np
import pandas as pd
import pytest
import shap
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeRegressor

from analysis_lib import Forest, ForestClassifier, sweep
from tests.simulated import problem

TWINS = pytest.mark.parametrize(
    ("ours", "theirs"), [(Forest, RandomForestRegressor), (ForestClassifier, RandomForestClassifier)]
)


def framed(kind, n=400):
    X, y = problem(0, False, n)
    return pd.DataFrame(X, columns=list("abcd")), np.where(y > 0, "yes", "no") if kind is ForestClassifier else y


@given(st.integers(0, 999), st.booleans(), st.integers(1, 30), st.integers(1, 12))
def test_the_tree_equals_scikit_learns(seed, discrete, leaf, depth):
    X, y = problem(seed, discrete)
    settings = {"min_samples_leaf": leaf, "max_depth": depth}
    expected = DecisionTreeRegressor(random_state=0, **settings).fit(X, y).predict(X)
    np.testing.assert_allclose(Forest(1, bootstrap=False, **settings).fit(X, y).predict(X), expected)


@pytest.mark.parametrize("discrete", [True, False])
def test_the_forest_equals_scikit_learns_except_at_ties(discrete, two_threads):
    X, y = problem(0, discrete)
    settings = {"min_samples_leaf": 12, "random_state": 3}
    ours, theirs = (kind(10, **settings).fit(X, y).predict(X) for kind in (Forest, RandomForestRegressor))
    assert np.isclose(ours, theirs).mean() > 0.95


def test_a_forest_of_some_features_scores_like_scikit_learns():
    (X, y), (new, truth) = problem(0, False, 2_000), problem(1, False, 2_000)
    ours, theirs = (
        kind(max_features="sqrt", random_state=0).fit(X, y).score(new, truth)
        for kind in (Forest, RandomForestRegressor)
    )
    assert ours == pytest.approx(theirs, abs=0.01)


def test_the_classifier_gives_the_probabilities_of_scikit_learns():
    (X, y), (new, _) = problem(0, False, 1_000), problem(1, False)
    ours, theirs, reseeded = (
        kind(random_state=seed).fit(X, y > 1).predict_proba(new)
        for kind, seed in [(ForestClassifier, 0), (RandomForestClassifier, 1), (RandomForestClassifier, 2)]
    )
    assert np.abs(ours - theirs).mean() < 1.15 * np.abs(reseeded - theirs).mean()


@pytest.mark.parametrize("leaf", [0.05, 0.3, 7])
@pytest.mark.parametrize("features", [4, 1.0, None])
def test_the_forest_reads_its_arguments_as_scikit_learn_does(leaf, features):
    X, y = problem(0, False)
    settings = {"min_samples_leaf": leaf, "max_features": features, "bootstrap": False, "random_state": 0}
    ours, theirs = (kind(1, **settings).fit(X, y).predict(X) for kind in (Forest, RandomForestRegressor))
    np.testing.assert_allclose(ours, theirs)


def test_two_features_are_a_count_and_what_scikit_learn_refuses_is_refused():
    X, y = problem(0, False)
    by_count, *others = (Forest(3, max_features=m, random_state=0).fit(X, y).predict(X) for m in (2, 0.5, "log2", 4))
    assert [np.array_equal(by_count, other) for other in others] == [True, True, False]
    for settings in ({"max_features": 1.5}, {"max_depth": 0}, {"min_samples_leaf": 2.5}, {"n_estimators": 0}):
        with pytest.raises(ValueError, match=next(iter(settings))):
            Forest(**settings).fit(X, y)


@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 1, 1: 3}])
def test_class_weights_give_scikit_learns_forest(class_weight):
    random = np.random.default_rng(0)
    X, y, settings = random.normal(size=(200, 1)), (random.random(200) < 0.1) * 1, {"class_weight": class_weight}
    ours, theirs = (
        kind(5, random_state=0, **settings).fit(X, y) for kind in (ForestClassifier, RandomForestClassifier)
    )
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


@TWINS
def test_shap_and_importances_are_those_of_scikit_learns_forest(ours, theirs):
    X, y = framed(ours)
    settings = {"max_depth": 2, "max_features": None, "random_state": 0}
    first, second = (kind(5, **settings).fit(X, y) for kind in (ours, theirs))
    np.testing.assert_allclose(first.feature_importances_, second.feature_importances_)
    np.testing.assert_allclose(first.estimators_[0].tree_.impurity[0], second.estimators_[0].tree_.impurity[0])
    np.testing.assert_array_equal(first.estimators_samples_, second.estimators_samples_)
    for options in ({}, {"enable_experimental": True}):
        values = (shap.TreeExplainer(forest, **options)(X[:20]).values for forest in (first, second))
        np.testing.assert_allclose(*values, atol=1e-9)
    drops = (permutation_importance(forest, X, y, random_state=0).importances for forest in (first, second))
    np.testing.assert_allclose(*drops, atol=1e-9)
    gaps = X[:20].mask(np.eye(20, 4, dtype=bool))
    assert first.score(gaps, y[:20]) == pytest.approx(second.score(gaps, y[:20]))


@TWINS
def test_a_grid_search_sets_any_of_scikit_learns_parameters(ours, theirs):
    X, y = framed(ours)
    grid = {"max_depth": [1, 2], "ccp_alpha": [0, 0.1]}
    searches = (GridSearchCV(kind(3, max_features=None, random_state=0), grid).fit(X, y) for kind in (ours, theirs))
    np.testing.assert_allclose(*(search.cv_results_["mean_test_score"] for search in searches))


@TWINS
def test_gaps_weights_and_many_classes_are_left_to_scikit_learn(ours, theirs):
    X, y = framed(ForestClassifier, 100)
    y = (y == "yes") * 1
    for case in [(X.mask(X > 2), y), (X, y, np.arange(100.0))]:
        np.testing.assert_allclose(*(kind(3, random_state=0).fit(*case).predict(X) for kind in (ours, theirs)))
    assert set(ours(3, bootstrap=False).fit(X, np.arange(100) % 3).predict(X)) == {0, 1, 2}


@given(st.integers(0, 999), st.booleans(), st.integers(1, 40), st.sampled_from(["min_samples_leaf", "max_depth"]))
def test_one_tree_for_all_values_has_the_training_error_of_scikit_learns_tree_at_each(seed, discrete, most, name):
    X, y = problem(seed, discrete, 150)
    split, values = (np.arange(140), np.arange(140, 150)), {name: range(1, most + 1, 4)}
    ours, theirs = (
        sweep(tree, X, y, split=split, **values) for tree in (Forest(1, bootstrap=False), DecisionTreeRegressor())
    )
    np.testing.assert_allclose(ours["training"], theirs["training"], atol=1e-9)


@pytest.mark.parametrize("name", ["min_samples_leaf", "max_depth"])
def test_a_forests_sweep_equals_separate_fits(name):
    X, y = problem(0, True)
    forest, split = Forest(5, min_samples_leaf=3, random_state=0), (np.arange(300), np.arange(300, 400))
    curve = sweep(forest, X, y, split=split, **{name: [5, 1, 2]})
    for value, error in curve["validation"].items():
        predicted = forest.set_params(**{name: value}).fit(X[:300], y[:300]).predict(X[300:])
        assert error == pytest.approx(np.sqrt(np.mean((predicted - y[300:]) ** 2)))
