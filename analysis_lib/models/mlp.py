"""The Victoria study's multilayer perceptron, in Keras on TensorFlow."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis_lib.distinct import distinct_rows


class KerasMLP(RegressorMixin, BaseEstimator):
    """Dense layers with dropout after each, trained by Adam on min-max scaled inputs and target.

    Attributes
    ----------
    history_ : dict
        The ``training`` and ``validation`` mean squared error of each epoch, in scaled units.
    """

    def __init__(
        self,
        n_layers: int = 3,
        *,
        width: int = 64,
        activation: str = "relu",
        dropout: float = 0.5,
        epochs: int = 30,
        batch_size: int = 32,
        validation_share: float = 0.1,
        random_state: int | None = None,
    ) -> None:
        self.n_layers = n_layers
        self.width = width
        self.activation = activation
        self.dropout = dropout
        self.epochs = epochs
        self.batch_size = batch_size
        self.validation_share = validation_share
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2)
        self.scaler_ = MinMaxScaler().fit(table)
        self.low_, self.range_ = target.min(), np.ptp(target) or 1
        table, target = (self.scaler_.transform(table).astype(np.float32), (target - self.low_) / self.range_)
        random = check_random_state(self.random_state)
        held, train = np.split(random.permutation(len(target)), [max(1, int(self.validation_share * len(target)))])
        held_rows, position = distinct_rows(table[held])
        self.history_: dict[str, list[float]] = {"training": [], "validation": []}
        with self._network() as network:
            network.reset(random)
            for _ in range(self.epochs):
                self.history_["training"].append(network.train_epoch(table, target, random.permutation(train)))
                errors = network.predict(held_rows)[position] - target[held]
                self.history_["validation"].append(np.mean(errors**2))
            self.weights_ = network.model.get_weights()
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        rows, position = distinct_rows(validate_data(self, X, dtype=np.float64, reset=False))
        with self._network() as network:
            network.model.set_weights(self.weights_)
            return network.predict(self.scaler_.transform(rows))[position] * self.range_ + self.low_

    def _network(self) -> Any:
        from analysis_lib.models.network import borrow_network

        layers = self.n_layers, self.width, self.activation, self.dropout
        return borrow_network(self.n_features_in_, *layers, self.batch_size)
