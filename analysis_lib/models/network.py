"""A Keras network whose training loop is compiled by XLA. Importing this loads TensorFlow."""

import json
import math
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from analysis_lib.errors import InputError

tf.get_logger().setLevel("ERROR")
STEPS_PER_CALL = 256
PREDICTED_PER_CALL = 512
_idle: dict[tuple[str, int], list[Network]] = defaultdict(list)
_building = threading.Lock()


def dense_network(n_inputs: int, n_layers: int, width: int, activation: str, dropout: float) -> keras.Sequential:
    model = keras.Sequential([keras.Input((n_inputs,))])
    for _ in range(n_layers):
        model.add(keras.layers.Dense(width, activation=activation))
        model.add(keras.layers.Dropout(dropout))
    model.add(keras.layers.Dense(1))
    return model


def architecture(build: Callable[..., Any], n_inputs: int, *shape: Any) -> str:
    """The layers that `build` stacks, as JSON that is equal for equal networks."""
    with _building:
        model = build(n_inputs, *shape)
    if not isinstance(model, keras.Sequential) or model.compute_output_shape((None, n_inputs)) != (None, 1):
        raise InputError("build must return a keras.Sequential that ends in one unit, such as Dense(1).")
    layers = [keras.saving.serialize_keras_object(layer) for layer in model.layers]
    for layer in layers:
        layer["config"].pop("name")
        layer["config"].pop("dtype")
    return json.dumps({"n_inputs": n_inputs, "layers": layers})


class HashedDropout(keras.layers.Dropout):
    """Dropout that draws by hashing a counter. On a CPU, Keras's own draws take half of a training step."""

    def call(self, inputs: Any, training: bool = False) -> Any:
        if not training or not self.rate or self.noise_shape is not None:
            return super().call(inputs, training)
        seed, n_calls = tf.unstack(tf.cast(self.seed_generator.next(), tf.uint32))
        cells = tf.reshape(tf.cast(tf.range(tf.size(inputs)), tf.uint32), tf.shape(inputs))
        draws = _scrambled(cells + _scrambled(seed + _scrambled(n_calls)))
        return tf.where(draws >= int(self.rate * 2**32), inputs * (1 / (1 - self.rate)), 0)


def _scrambled(bits: Any) -> Any:
    """The last step of Appleby's MurmurHash3, after which neighbouring numbers look unrelated."""
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        bits = tf.bitwise.bitwise_xor(bits, tf.bitwise.right_shift(bits, shift)) * factor
    return bits


class Network:
    """The same updates as ``model.fit`` with Adam, without a trip to Python after each batch."""

    def __init__(self, layout: str, batch: int) -> None:
        self.batch, n_inputs = batch, json.loads(layout)["n_inputs"]
        layers = [keras.saving.deserialize_keras_object(layer) for layer in json.loads(layout)["layers"]]
        layers = [HashedDropout(**own.get_config()) if type(own) is keras.layers.Dropout else own for own in layers]
        self.model = keras.Sequential([keras.Input((n_inputs,)), *layers])
        self._first_weights = self.model.get_weights()
        self.optimizer = keras.optimizers.Adam()
        self.optimizer.build(self.model.trainable_variables)
        self._unused_optimizer = [variable.numpy() for variable in self.optimizer.variables]
        self._train = tf.function(self._steps, jit_compile=True, autograph=False).get_concrete_function(
            tf.TensorSpec((STEPS_PER_CALL, batch, n_inputs + 1)), tf.TensorSpec((), tf.int32)
        )
        self._predict = tf.function(self.model, autograph=False).get_concrete_function(tf.TensorSpec((None, n_inputs)))

    def _steps(self, batches: Any, n_rows: Any) -> Any:
        def step(i: Any, squared: Any) -> tuple[Any, Any]:
            x, y = batches[i, :, :-1], batches[i, :, -1]
            present = tf.cast(i * self.batch + tf.range(self.batch) < n_rows, tf.float32)
            with tf.GradientTape() as tape:
                errors = tf.reduce_sum(present * tf.square(self.model(x, training=True)[:, 0] - y))
                loss = errors / tf.reduce_sum(present) + sum(self.model.losses)
            weights = self.model.trainable_variables
            self.optimizer.apply(tape.gradient(loss, weights), weights)
            return i + 1, squared + errors

        return tf.while_loop(lambda i, _: i * self.batch < n_rows, step, (0, 0.0))[1]

    def reset(self, random: np.random.RandomState) -> None:
        """Start afresh. Every draw comes from `random`, so that threads cannot disturb a fit."""
        self.optimizer.set_weights(self._unused_optimizer)
        self.model.set_weights(self._first_weights)
        for layer in self.model.layers:
            seed = random.randint(2**30)
            if hasattr(layer, "kernel") and "seed" in (settings := layer.kernel_initializer.get_config()):
                layer.kernel.assign(layer.kernel_initializer.from_config(settings | {"seed": seed})(layer.kernel.shape))
            elif hasattr(layer, "seed_generator"):
                layer.seed_generator.state.assign([seed, 0])

    def train_epoch(self, examples: np.ndarray, order: np.ndarray) -> float:
        """One pass over the rows in `order`, each of which ends in its target. Returns the mean squared error."""
        squared, per_call = 0.0, STEPS_PER_CALL * self.batch
        for start in range(0, len(order), per_call):
            rows = order[start : start + per_call]
            # Repeating rows keeps the shape fixed, so XLA compiles once. The repeats are not learned from.
            batches = examples.take(np.resize(rows, (STEPS_PER_CALL, self.batch)), axis=0)
            squared += float(self._train(tf.constant(batches, tf.float32), tf.constant(len(rows))))
        return squared / len(order)

    def predict(self, X: np.ndarray) -> np.ndarray:
        # The processor rounds the rows that are left over from its vectors differently. In full blocks none
        # is left over, so a row's prediction does not depend on where it stands.
        n_blocks = math.ceil(len(X) / PREDICTED_PER_CALL)
        blocks = np.resize(X, (n_blocks, PREDICTED_PER_CALL, X.shape[1]))
        predictions = np.concatenate([self._predict(tf.constant(block, tf.float32)) for block in blocks])
        return predictions[: len(X), 0].astype(float)


@contextmanager
def borrow_network(layout: str, batch: int) -> Iterator[Network]:
    """A network of this `architecture` that no other thread is using. Compiled ones are used again."""
    with _building:
        network = _idle[layout, batch].pop() if _idle[layout, batch] else Network(layout, batch)
    try:
        yield network
    finally:
        _idle[layout, batch].append(network)
