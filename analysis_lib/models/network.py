"""Training a Keras model in a loop that XLA compiles. Importing this loads TensorFlow."""

import json
import math
import random
import re
import threading
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import keras
import numpy as np
import tensorflow as tf

from analysis_lib.errors import InputError

tf.get_logger().setLevel("ERROR")
# We describe a model only to compare it, and never load the description.
warnings.filterwarnings("ignore", "The object being serialized includes a `lambda`")
STEPS_PER_CALL = 256
PREDICTED_PER_CALL = 512
# Compiling takes longer than training a small network, so trainers of plain networks are used again.
_idle: dict[str, list[Trainer]] = defaultdict(list)
_building = threading.Lock()


def dense_network(n_inputs: int, n_layers: int, width: int, activation: str, dropout: float) -> keras.Sequential:
    model = keras.Sequential([keras.Input((n_inputs,))])
    for _ in range(n_layers):
        model.add(keras.layers.Dense(width, activation=activation))
        model.add(keras.layers.Dropout(dropout))
    model.add(keras.layers.Dense(1))
    return model


def built(build: Callable[[], keras.Model], n_inputs: int, learning_rate: float, seed: int) -> keras.Model:
    """The model that `build` returns, with random weights from `seed`. If it is not compiled, it gets Adam and MSE."""
    # Keras seeds each new layer from Python's global generator, which other threads draw from too.
    with _building, patch("keras.src.random.seed_generator.python_random", random.Random(seed)):
        model = build()
        if not isinstance(model, keras.Model) or model(keras.Input((n_inputs,))).shape != (None, 1):
            raise InputError("build must return a Keras model that ends in one unit, such as Dense(1).")
    if not model.compiled:
        model.compile(keras.optimizers.Adam(learning_rate), "mse")
    return model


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


class Trainer:
    """The updates of ``model.fit``, with the model's own optimizer and loss, and no trip to Python after each batch."""

    def __init__(self, model: keras.Model, batch_size: int) -> None:
        self.model, self.batch_size = model, batch_size
        model.optimizer.build(model.trainable_variables)
        self.unused_optimizer = [variable.numpy() for variable in model.optimizer.variables]
        self._train = tf.function(self._steps, jit_compile=True, autograph=False)
        self._predict = tf.function(model, autograph=False)

    def _steps(self, batches: Any, n_rows: Any) -> Any:
        def step(i: Any, squared_error: Any) -> tuple[Any, Any]:
            # Under XLA, the slice batches[i, :, -1:] silently gives the wrong values.
            x, y = tf.split(batches[i], [-1, 1], axis=1)
            # The rows that only fill up the last batch get no weight.
            is_real = tf.cast(i * self.batch_size + tf.range(self.batch_size) < n_rows, tf.float32)
            with tf.GradientTape() as tape:
                predicted = self.model(x, training=True)
                loss = self.model.compute_loss(x, y, predicted, is_real / tf.reduce_mean(is_real))
            weights = self.model.trainable_variables
            self.model.optimizer.apply(tape.gradient(loss, weights), weights)
            return i + 1, squared_error + tf.reduce_sum(is_real * tf.square(predicted - y)[:, 0])

        return tf.while_loop(lambda i, _: i * self.batch_size < n_rows, step, (0, 0.0))[1]

    def train_epoch(self, examples: np.ndarray, order: np.ndarray) -> float:
        """One pass over the rows in `order`, each of which ends in its target. Returns the mean squared error."""
        squared_error, per_call = 0.0, STEPS_PER_CALL * self.batch_size
        for start in range(0, len(order), per_call):
            rows = order[start : start + per_call]
            # Repeating rows keeps the shape fixed, so XLA compiles once.
            batches = examples.take(np.resize(rows, (STEPS_PER_CALL, self.batch_size)), axis=0)
            squared_error += float(self._train(tf.constant(batches, tf.float32), tf.constant(len(rows))))
        return squared_error / len(order)

    def predict(self, X: np.ndarray) -> np.ndarray:
        # The processor rounds the rows that are left over from its vectors differently. In full blocks none
        # is left over, so a row's prediction does not depend on where it stands.
        n_blocks = math.ceil(len(X) / PREDICTED_PER_CALL)
        blocks = np.resize(X, (n_blocks, PREDICTED_PER_CALL, X.shape[1]))
        predictions = np.concatenate([self._predict(tf.constant(block, tf.float32)) for block in blocks])
        return predictions[: len(X), 0].astype(float)


def _plain_description(model: keras.Model) -> str | None:
    """For a stack of Keras's own dense and dropout layers, text that is equal for networks that train alike."""
    layer_types = {type(layer) for layer in model.layers}
    if type(model) is not keras.Sequential or layer_types - {keras.layers.Dense, keras.layers.Dropout}:
        return None
    description = json.dumps(keras.saving.serialize_keras_object(model))
    # A reader's own function or class is described by its name alone, and may have been edited since.
    if re.search(r'"registered_name": "|__lambda__', description):
        return None
    return re.sub(r'"(name|shared_object_id)": [^,}]+', "", description)


def _with_hashed_dropout(layer: keras.Layer) -> keras.Layer:
    kind = HashedDropout if type(layer) is keras.layers.Dropout else type(layer)
    return kind.from_config(layer.get_config())


@contextmanager
def trainer_for(model: keras.Model, batch_size: int) -> Iterator[Trainer]:
    """A trainer that starts from the model's state, and that no other thread is using."""
    description = _plain_description(model)
    if description is None:
        yield Trainer(model, batch_size)
        return
    idle = _idle[f"{batch_size} {description}"]
    with _building:
        if not idle:
            twin = keras.models.clone_model(model, clone_function=_with_hashed_dropout)
            twin.compile_from_config(model.get_compile_config())
            idle.append(Trainer(twin, batch_size))
        trainer = idle.pop()
    trainer.model.optimizer.set_weights(trainer.unused_optimizer)
    # A layer's variables are its weights, and the state of its dropout.
    for layer, source in zip(trainer.model.layers, model.layers, strict=True):
        for variable, value in zip(layer.variables, source.variables, strict=True):
            variable.assign(value)
    try:
        yield trainer
    finally:
        idle.append(trainer)
