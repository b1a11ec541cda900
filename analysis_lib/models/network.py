"""A Keras network whose training loop is compiled by XLA. Importing this loads TensorFlow."""

import os
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ["KERAS_BACKEND"] = "tensorflow"

import keras
import tensorflow as tf

tf.get_logger().setLevel("ERROR")
STEPS_PER_CALL = 256
_idle: dict[tuple[Any, ...], list["Network"]] = defaultdict(list)
_building = threading.Lock()


class Network:
    """The same updates as ``model.fit`` with Adam, without a trip to Python after each batch."""

    def __init__(self, n_inputs: int, n_layers: int, width: int, activation: str, dropout: float, batch: int) -> None:
        self.batch = batch
        self.model = keras.Sequential([keras.Input((n_inputs,))])
        for _ in range(n_layers):
            self.model.add(keras.layers.Dense(width, activation=activation))
            self.model.add(keras.layers.Dropout(dropout))
        self.model.add(keras.layers.Dense(1))
        self.optimizer = keras.optimizers.Adam()
        self.optimizer.build(self.model.trainable_variables)
        self._unused_optimizer = [variable.numpy() for variable in self.optimizer.variables]
        self._train = tf.function(self._steps, jit_compile=True, autograph=False).get_concrete_function(
            tf.TensorSpec((STEPS_PER_CALL, batch, n_inputs + 2)), tf.TensorSpec((), tf.int32)
        )
        self._predict = tf.function(self.model, autograph=False).get_concrete_function(tf.TensorSpec((None, n_inputs)))

    def _steps(self, batches: Any, n_steps: Any) -> Any:
        def step(i: Any, squared: Any) -> tuple[Any, Any]:
            x, y, present = batches[i, :, :-2], batches[i, :, -2], batches[i, :, -1]
            with tf.GradientTape() as tape:
                errors = tf.reduce_sum(present * tf.square(self.model(x, training=True)[:, 0] - y))
                loss = errors / tf.reduce_sum(present)
            weights = self.model.trainable_variables
            self.optimizer.apply(tape.gradient(loss, weights), weights)
            return i + 1, squared + errors

        return tf.while_loop(lambda i, _: i < n_steps, step, (0, 0.0))[1]

    def reset(self, random: np.random.RandomState) -> None:
        """Start afresh. Every draw comes from `random`, so that threads cannot disturb a fit."""
        self.optimizer.set_weights(self._unused_optimizer)
        for layer in self.model.layers:
            seed = random.randint(2**30)
            if isinstance(layer, keras.layers.Dense):
                kernel = keras.initializers.GlorotUniform(seed)(layer.kernel.shape)
                layer.set_weights([kernel, np.zeros(layer.units)])
            elif layer.rate:
                layer.seed_generator.state.assign([seed, 0])

    def train_epoch(self, X: np.ndarray, y: np.ndarray, order: np.ndarray) -> float:
        """One pass over the rows in `order`. Returns the mean squared error while training."""
        squared, per_call = 0.0, STEPS_PER_CALL * self.batch
        for start in range(0, len(order), per_call):
            rows = order[start : start + per_call]
            # Padding keeps the shape fixed, so XLA compiles once; the last column marks real rows.
            padded = np.zeros((per_call, X.shape[1] + 2), np.float32)
            padded[: len(rows), :-2], padded[: len(rows), -2], padded[: len(rows), -1] = (X[rows], y[rows], 1)
            batches = tf.constant(padded.reshape(STEPS_PER_CALL, self.batch, -1))
            squared += float(self._train(batches, tf.constant(-(-len(rows) // self.batch))))
        return squared / len(order)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._predict(tf.constant(X, tf.float32)).numpy()[:, 0].astype(float)


@contextmanager
def borrow_network(*shape: Any) -> Iterator[Network]:
    """A network of this shape that no other thread is using. Compiled ones are used again."""
    with _building:
        network = _idle[shape].pop() if _idle[shape] else Network(*shape)
    try:
        yield network
    finally:
        _idle[shape].append(network)
