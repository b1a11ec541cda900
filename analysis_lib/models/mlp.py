"""The Victoria study's multilayer perceptron, in Keras on TensorFlow."""

import os
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis_lib.distinct import distinct_rows
from analysis_lib.progress import step

# These must be set before Keras is first imported, which a notebook does by itself.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
# A step is too small to share among threads, which would only spin. Networks train side by side instead.
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
os.environ["KERAS_BACKEND"] = "tensorflow"


class KerasMLP(RegressorMixin, BaseEstimator):
    """Dense layers with dropout after each, trained by Adam on min-max scaled inputs and target.

    Parameters
    ----------
    n_layers, width, activation, dropout
        The hidden layers.
    build : callable, optional
        Your own layers: takes the number of inputs and the four above, and returns a ``keras.Sequential``.
    learning_rate, epochs, batch_size, random_state
    validation_share : float
        The share of homes that is held out for `history_`.

    Attributes
    ----------
    history_ : dict
        The ``training`` and ``validation`` mean squared error of each epoch, in scaled units.

    Examples
    --------
    >>> KerasMLP(1, epochs=2, random_state=0).fit([[1], [2], [3]], [10, 20, 30]).predict([[2]]).shape
    (1,)
    """

    __metadata_request__fit = {"groups": True}  # noqa: RUF012

    def __init__(
        self,
        n_layers: int = 3,
        *,
        width: int = 64,
        activation: str = "relu",
        dropout: float = 0.5,
        build: Callable[..., Any] | None = None,
        learning_rate: float = 0.001,
        epochs: int = 30,
        batch_size: int = 32,
        validation_share: float = 0.1,
        random_state: int | None = None,
    ) -> None:
        self.n_layers = n_layers
        self.width = width
        self.activation = activation
        self.dropout = dropout
        self.build = build
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.batch_size = batch_size
        self.validation_share = validation_share
        self.random_state = random_state

    @step("Training the network")
    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Train. Rows of one of the `groups` are validated on, or trained on, together."""
        from analysis_lib.models.network import architecture, borrow_network, dense_network

        table, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2)
        self.scaler_ = MinMaxScaler().fit(table)
        self.low_, self.range_ = target.min(), np.ptp(target) or 1
        table, target = (self.scaler_.transform(table).astype(np.float32), (target - self.low_) / self.range_)
        random = check_random_state(self.random_state)
        homes = np.arange(len(target)) if groups is None else pd.factorize(np.asarray(groups))[0]
        turn = np.argsort(random.permutation(homes.max() + 1))[homes]
        n_held = np.count_nonzero(turn < max(1, int(self.validation_share * (homes.max() + 1))))
        held, train = np.split(np.argsort(turn, kind="stable"), [n_held])
        shape = self.n_layers, self.width, self.activation, self.dropout
        self.architecture_ = architecture(self.build or dense_network, self.n_features_in_, *shape)
        held_rows, position = distinct_rows(table[held])
        examples = np.column_stack([table, target]).astype(np.float32)
        self.history_: dict[str, list[float]] = {"training": [], "validation": []}
        with borrow_network(self.architecture_, self.batch_size) as network:
            network.reset(random)
            network.optimizer.learning_rate.assign(self.learning_rate)
            for _ in range(self.epochs):
                self.history_["training"].append(network.train_epoch(examples, random.permutation(train)))
                errors = network.predict(held_rows)[position] - target[held]
                self.history_["validation"].append(np.mean(errors**2))
            self.weights_ = network.model.get_weights()
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        from analysis_lib.models.network import borrow_network

        check_is_fitted(self)
        rows, position = distinct_rows(validate_data(self, X, dtype=np.float64, reset=False))
        with borrow_network(self.architecture_, self.batch_size) as network:
            network.model.set_weights(self.weights_)
            return network.predict(self.scaler_.transform(rows))[position] * self.range_ + self.low_
