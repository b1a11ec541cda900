"""The network trains as Keras would train what the reader built and compiled."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone

from analysis_lib import InputError, KerasMLP
from analysis_lib.models.network import HashedDropout, Trainer, built, keras, tf, trainer_for
from tests.simulated import problem


class Scaled(keras.layers.Layer):
    def build(self, shape):
        self.scale = self.add_weight(shape=shape[1:], initializer="random_normal")

    def call(self, inputs):
        return inputs * self.scale


def adapted():
    layer = keras.layers.Normalization()
    layer.adapt(3 * problem(0, False)[0] + 5)
    return layer


FIRST_LAYERS = {
    "dense": lambda: keras.layers.Dense(8, "relu"),
    "penalised": lambda: keras.layers.Dense(8, "relu", kernel_regularizer="l2"),
    "own activation": lambda: keras.layers.Dense(8, lambda x: x * x),
    "lambda": lambda: keras.layers.Lambda(lambda x: 2 * x),
    "custom": Scaled,
    "adapted": adapted,
}
COMPILATIONS = {
    "none": lambda model: None,
    "sgd and mae": lambda model: model.compile(keras.optimizers.SGD(0.05, momentum=0.5), "mae"),
    "own loss": lambda model: model.compile("rmsprop", lambda y, predicted: (y - predicted) ** 4),
}


@pytest.mark.parametrize(
    ("layer", "compilation"),
    [*((name, "none") for name in FIRST_LAYERS), ("dense", "sgd and mae"), ("dense", "own loss")],
)
def test_the_compiled_loop_makes_the_updates_of_keras_fit(layer, compilation):
    def build():
        model = keras.Sequential([keras.Input((4,)), FIRST_LAYERS[layer](), keras.layers.Dense(1)])
        COMPILATIONS[compilation](model)
        return model

    X, y = problem(0, False, 100)
    plain = built(build, 4, 0.01, seed=0)
    plain.fit(X, y, epochs=3, shuffle=False, verbose=0)
    # The second turn may be given the trainer of the first.
    for _ in range(2):
        with trainer_for(built(build, 4, 0.01, seed=0), 32) as trainer:
            for _ in range(3):
                trainer.train_epoch(np.c_[X, y].astype("float32"), np.arange(100))
            np.testing.assert_allclose(trainer.predict(X), plain.predict(X, verbose=0)[:, 0], atol=1e-4)


def test_the_readers_weights_and_optimizer_are_kept():
    def frozen(n_inputs, *_):
        model = keras.Sequential([keras.Input((n_inputs,)), keras.layers.Dense(1)])
        model.set_weights([np.ones((n_inputs, 1)), np.zeros(1)])
        model.compile(keras.optimizers.SGD(0.0), "mse")
        return model

    mlp = KerasMLP(build=frozen, epochs=1).fit([[0], [5], [10]], [100, 300, 200])
    assert mlp.predict([[0], [5]]) == pytest.approx([100, 200])
    assert mlp.keras_model().get_weights()[0].tolist() == [[1]]


def test_an_edited_function_is_not_mistaken_for_its_earlier_self():
    X, y = problem(0, False, 50)
    for level in (0.25, 0.75):

        def constant(x, level=level):
            return 0 * x + level

        def build(n_inputs, *_):
            return keras.Sequential([keras.Input((n_inputs,)), keras.layers.Dense(1, constant)])

        assert KerasMLP(build=build, epochs=1).fit(X, y).predict(X[:1]) == pytest.approx(y.min() + level * np.ptp(y))


def test_own_layers_repeat_with_the_seed_and_a_fit_can_be_pickled():
    X, y = problem(0, False, 100)
    first, again = (KerasMLP(build=with_own_layers, epochs=2, random_state=0).fit(X, y) for _ in range(2))
    np.testing.assert_array_equal(first.predict(X), pickle.loads(pickle.dumps(again)).predict(X))
    with pytest.raises(InputError, match="ends in one unit"):
        KerasMLP(build=lambda *_: keras.Sequential([keras.layers.Dense(2)])).fit(X, y)


def with_own_layers(n_inputs, *_):
    inputs = keras.Input((n_inputs,))
    hidden = keras.layers.Dropout(0.2)(keras.layers.BatchNormalization()(Scaled()(inputs)))
    return keras.Model(inputs, keras.layers.Dense(1)(hidden))


def test_the_networks_own_split_keeps_a_home_together(monkeypatch):
    X, y = problem(0, False, 100)
    homes, trained = np.arange(100).repeat(3), []
    monkeypatch.setattr(Trainer, "train_epoch", lambda _self, _examples, order: trained.extend(order) or 0)
    KerasMLP(1, epochs=1, random_state=0).fit(X[homes], y[homes], groups=homes)
    assert sorted(set(np.bincount(homes[trained]))) == [0, 3]


def test_the_mlp_learns_repeats_with_its_seed_and_drops_out():
    X, y = problem(0, True, 2_000)
    mlp = KerasMLP(1, epochs=10, random_state=0)
    first, other, again = (clone(mlp).set_params(random_state=seed).fit(X, y).score(X, y) for seed in (0, 1, 0))
    assert 0.6 < first == again != other
    with_dropout, without = (clone(mlp).set_params(dropout=d).fit(X, y).history_["training"][-1] for d in (0.5, 0))
    assert with_dropout > 1.2 * without


def test_a_networks_prediction_does_not_depend_on_the_other_rows():
    X, y = problem(0, False, 700)
    mlp = KerasMLP(1, width=30, activation="tanh", epochs=1, random_state=0).fit(X, y)
    together = mlp.predict(X)
    for n_rows in (1, 7, 21, 603):
        rows = np.random.default_rng(n_rows).permutation(700)[:n_rows]
        np.testing.assert_array_equal(mlp.predict(X[rows]), together[rows])


def test_dropout_silences_its_share_of_units_independently():
    layer, ones = HashedDropout(0.3, seed=0), tf.ones((32, 64))
    outputs = np.array([layer(ones, training=True) for _ in range(100)])
    assert np.unique(outputs) == pytest.approx([0, 1 / 0.7])
    assert (outputs == 0).mean() == pytest.approx(0.3, abs=0.005)
    for axis in range(3):
        assert abs(np.corrcoef(outputs.ravel(), np.roll(outputs, 1, axis).ravel())[0, 1]) < 0.01
    assert np.all(layer(ones) == 1)
