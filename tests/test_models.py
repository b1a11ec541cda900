import pickle

import numpy as np
import pandas as pd
import pytest
import shap
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.metrics import r2_score
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

from analysis_lib.listings.filling import PaperCoder
from analysis_lib.models import validation
from analysis_lib.models.cluster_means import ClusterMeans
from analysis_lib.models.forest import Forest
from analysis_lib.models.forest_classifier import ForestClassifier
from analysis_lib.models.kmeans import OrderedKMeans
from analysis_lib.models.mlp import KerasMLP
from analysis_lib.models.tree_shap import forest_shap
from analysis_lib.studies.victoria import StudyEncoder, comparison

FEATURES = ["bedrooms", "bathrooms", "region", "property_type"]


def problem(seed, discrete, n=400):
    random = np.random.default_rng(seed)
    X = random.integers(0, 4, (n, 4)).astype(float) if discrete else random.normal(size=(n, 4))
    return X, X[:, 0] * X[:, 1] + X[:, 2] + random.normal(size=n)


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
    assert {result["status"] for result in check_estimator(model, on_skip=None)} <= {"passed", "skipped"}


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


@given(st.integers(0, 999), st.booleans(), st.integers(1, 40))
def test_one_tree_for_all_leaf_sizes_equals_scikit_learns_tree_at_each(seed, discrete, largest):
    X, y = problem(seed, discrete, 150)
    expected = [DecisionTreeRegressor(min_samples_leaf=size + 1).fit(X, y).predict(X) for size in range(largest)]
    np.testing.assert_allclose(Forest(1, bootstrap=False).predict_by_leaf_size(X, y, X, largest), expected)


def test_sweeps_equal_separate_fits():
    split = comparison.Split(*problem(0, True), *problem(1, True), np.arange(400))
    forest = Forest(5, random_state=0)
    tuned, curves = comparison.tune_trees(forest, split, 6, 6)
    by_leaf, by_depth = curves.values()
    np.testing.assert_allclose(by_leaf, comparison.tune(forest, split, "min_samples_leaf", range(1, 7))[1])
    np.testing.assert_allclose(by_depth, comparison.tune(tuned, split, "max_depth", range(1, 7))[1])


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


def test_tune_keeps_a_parameters_type():
    split = comparison.Split(*problem(0, False), *problem(1, False), np.arange(400))
    assert comparison.tune(Forest(5, random_state=0), split, "max_features", [0.25, 0.75])[0].max_features == 0.75


def test_inner_splits_are_told_the_homes(monkeypatch):
    X, y = problem(0, False, 100)
    split = comparison.Split(X.repeat(3, axis=0), y.repeat(3), X, y, np.arange(100).repeat(3))
    folds = list(GroupKFold(3).split(split.X, groups=split.groups))
    told, plain = split.fit(RidgeCV(cv=GroupKFold(3))), RidgeCV(cv=folds).fit(split.X, split.y)
    assert told.best_score_ == pytest.approx(plain.best_score_)

    from analysis_lib.models.network import Network

    trained = []
    monkeypatch.setattr(Network, "train_epoch", lambda _self, _examples, order: trained.extend(order) or 0)
    split.fit(KerasMLP(1, epochs=1, random_state=0))
    assert sorted(set(np.bincount(split.groups[trained]))) == [0, 3]


def test_a_readers_own_layers_are_the_ones_trained():
    from analysis_lib.models.network import keras

    def linear(n_inputs, *_):
        return keras.Sequential([keras.Input((n_inputs,)), keras.layers.BatchNormalization(), keras.layers.Dense(1)])

    X, y = problem(0, False, 100)
    first, again = (KerasMLP(build=linear, epochs=2, random_state=0).fit(X, y) for _ in range(2))
    assert first.predict(X[:2]).mean() == pytest.approx(first.predict([X[:2].mean(axis=0)])[0], abs=1e-4)
    np.testing.assert_array_equal(first.predict(X), again.predict(X))
    assert again.set_params(learning_rate=0.1, epochs=20).fit(X, y).score(X, y) > first.score(X, y) + 0.1


def shaps_own(forest, X):
    """shap's TreeExplainer on the same trees, handed over in its own format."""
    trees = []
    for feature, threshold, left, value, weight, _ in (tree.T for tree in forest.forest_.trees_):
        children = {"children_left": np.where(left, left, -1), "children_right": np.where(left, left + 1, -1)}
        trees.append(
            {
                **children,
                "children_default": children["children_left"],
                "features": np.where(left, feature, -2),
                "thresholds": threshold,
                "values": value[:, None] / forest.n_estimators,
                "node_sample_weight": weight,
            }
        )
    return shap.TreeExplainer({"trees": trees}).shap_values(X.to_numpy(np.float32).astype(float))


@given(st.integers(0, 1_000), st.integers(1, 5), st.sampled_from([0, 0.1, 0.5]))
def test_shap_values_equal_shaps_and_explain_the_forest_that_predicts(seed, n_columns, share_fake):
    random = np.random.default_rng(seed)
    # Trained on even numbers, a tree cuts exactly at the odd ones.
    train, shown = 2 * random.integers(-3, 4, (20, n_columns)), pd.DataFrame(random.integers(-6, 7, (9, n_columns)))
    forest = ForestClassifier(4, random_state=seed).fit(train, np.r_[1, 0, random.random(18) < share_fake])
    values = forest_shap(forest, shown)
    np.testing.assert_allclose(values, shaps_own(forest, shown), atol=1e-9)
    assert np.ptp(forest.predict_proba(shown)[:, 1] - values.sum(axis=1)) < 1e-9


def test_shap_values_of_deep_trees_on_many_columns():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 13)))
    forest = ForestClassifier(3, random_state=0).fit(X[:450], np.arange(450) % 5 == 0)
    np.testing.assert_allclose(forest_shap(forest, X[450:]), shaps_own(forest, X[450:]), atol=1e-9)


@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 1, 1: 3}])
def test_class_weights_give_scikit_learns_forest(class_weight):
    random = np.random.default_rng(0)
    X, y, settings = random.normal(size=(200, 1)), (random.random(200) < 0.1) * 1, {"class_weight": class_weight}
    ours, theirs = (
        kind(5, random_state=0, **settings).fit(X, y) for kind in (ForestClassifier, RandomForestClassifier)
    )
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


def test_cluster_means_by_hand():
    model = ClusterMeans(2, random_state=0).fit([[0], [0], [1], [10]], [1, 2, 6, 50])
    assert model.predict([[0.2], [9]]).tolist() == [3, 50]


def test_the_compiled_loop_makes_the_updates_of_keras_fit():
    from analysis_lib.models.network import architecture, borrow_network, dense_network, keras

    X, y = problem(0, False, 100)
    with borrow_network(architecture(dense_network, 4, 2, 8, "relu", 0.0), 32) as network:
        network.reset(np.random.RandomState(0))
        plain = keras.models.clone_model(network.model)
        plain.set_weights(network.model.get_weights())
        plain.compile("adam", "mse")
        losses = plain.fit(X, y, epochs=3, shuffle=False, verbose=0).history["loss"]
        assert [network.train_epoch(np.c_[X, y].astype("float32"), np.arange(100)) for _ in range(3)] == pytest.approx(
            losses, rel=1e-4
        )
        np.testing.assert_allclose(network.predict(X), plain.predict(X, verbose=0)[:, 0], atol=1e-4)


def test_a_networks_prediction_does_not_depend_on_the_other_rows():
    X, y = problem(0, False, 700)
    mlp = KerasMLP(1, width=30, activation="tanh", epochs=1, random_state=0).fit(X, y)
    together = mlp.predict(X)
    for n_rows in (1, 7, 21, 603):
        rows = np.random.default_rng(n_rows).permutation(700)[:n_rows]
        np.testing.assert_array_equal(mlp.predict(X[rows]), together[rows])


def test_dropout_silences_its_share_of_units_independently():
    from analysis_lib.models.network import HashedDropout, tf

    layer, ones = HashedDropout(0.3, seed=0), tf.ones((32, 64))
    outputs = np.array([layer(ones, training=True) for _ in range(100)])
    assert np.unique(outputs) == pytest.approx([0, 1 / 0.7])
    assert (outputs == 0).mean() == pytest.approx(0.3, abs=0.005)
    for axis in range(3):
        assert abs(np.corrcoef(outputs.ravel(), np.roll(outputs, 1, axis).ravel())[0, 1]) < 0.01
    assert np.all(layer(ones) == 1)


def test_the_mlp_repeats_with_its_seed_and_dropout_is_on(two_threads):
    split = comparison.Split(*problem(0, True), *problem(1, True), np.arange(400))
    mlp = KerasMLP(1, epochs=2, random_state=0)
    curve = comparison.tune(mlp, split, "random_state", [0, 1, 0])[1]["validation"].tolist()
    assert curve[0] == curve[2] != curve[1]
    with_dropout, without = (
        clone(mlp).set_params(dropout=d).fit(split.X, split.y).history_["training"][-1] for d in (0.5, 0)
    )
    assert with_dropout > 1.2 * without


@pytest.mark.parametrize("coder", [StudyEncoder(FEATURES, 5), PaperCoder(FEATURES)])
def test_frame_transformers_clone_pickle_and_cross_validate(coder, listings):
    listings.loc[599, "property_type"] = "seen only in the last fold"
    model = pickle.loads(pickle.dumps(clone(make_pipeline(coder, LinearRegression()))))
    assert cross_val_score(model, listings, listings["price"], cv=3).min() > 0.4


def test_scores_by_their_formulas():
    split = comparison.Split(*problem(0, False), *problem(1, False, 50), np.arange(400))
    scores, predictions = comparison.score_models({"linear": LinearRegression()}, split)
    r2, error = (
        r2_score(split.y_held, predictions["linear"]),
        np.sqrt(np.mean((split.y_held - predictions["linear"]) ** 2)),
    )
    expected = [r2, 1 - (1 - r2) * 49 / 45, error, 100 * error / np.ptp(split.y_held)]
    assert scores.loc["linear", ["r2", "adjusted_r2", "rmse", "rmse_percent"]].tolist() == pytest.approx(expected)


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


def test_the_lead_is_over_the_best_rival_and_its_interval_is_paired():
    shared = np.random.default_rng(0).normal(size=400)
    scores = pd.DataFrame({"ours": shared + 0.25, "poor": shared - 1, "close": shared})
    rival, lead = validation.lead_over_best_rival(scores, "ours", pd.Series(range(400)), 0)
    assert (rival, lead) == ("close", pytest.approx((0.25, 0.25, 0.25)))
