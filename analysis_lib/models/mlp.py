"""The Victoria study's multilayer perceptron, in Keras on TensorFlow."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.model_selection import GroupShuffleSplit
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
    """A Keras network as a scikit-learn regressor. It scales the inputs and the target from 0 to 1.

    It makes the updates that Keras's ``fit`` makes, in a compiled loop. The last batch of an epoch is filled up
    with other rows, which have no weight in the loss.

    Parameters
    ----------
    n_layers, width, activation, dropout
        The hidden layers: dense, with dropout after each.
    build : callable, optional
        Your own network: takes the number of inputs and the four above, and returns a Keras model.
        Its layers, weights, optimizer and loss are the ones that are trained. It sees the scaled inputs.
    learning_rate : float
        Adam's, for a model that `build` does not compile. The loss is then the mean squared error.
    epochs, batch_size, random_state
    validation_share : float
        The share of homes that is held out for `history_`.

    Attributes
    ----------
    history_ : dict
        The ``training`` and ``validation`` mean squared error of each epoch, in scaled units.
    range_ : float
        The target's range, which is 1 in scaled units.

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
        from analysis_lib.models.network import trainer_for

        table, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2)
        self.scaler_ = MinMaxScaler().fit(table)
        self.low_, self.range_ = target.min(), np.ptp(target) or 1
        table = self.scaler_.transform(table)
        target = (target - self.low_) / self.range_
        random = check_random_state(self.random_state)
        splitter = GroupShuffleSplit(1, test_size=self.validation_share, random_state=random)
        train, held = next(splitter.split(table, groups=np.arange(len(target)) if groups is None else groups))
        held_rows, position = distinct_rows(table[held])
        examples = np.column_stack([table, target]).astype(np.float32)

        self.seed_ = random.randint(2**30)
        self.history_: dict[str, list[float]] = {"training": [], "validation": []}
        with trainer_for(self._new_model(), self.batch_size) as trainer:
            for _ in range(self.epochs):
                self.history_["training"].append(trainer.train_epoch(examples, random.permutation(train)))
                errors = trainer.predict(held_rows)[position] - target[held]
                self.history_["validation"].append(np.mean(errors**2))
            # Weights can be pickled and sent to other workers. A model with a reader's own layers cannot.
            self.weights_ = trainer.model.get_weights()
        return self

    def keras_model(self) -> Any:
        """The trained Keras model, which maps scaled inputs to the scaled target."""
        check_is_fitted(self)
        model = self._new_model()
        model.set_weights(self.weights_)
        return model

    def predict(self, X: ArrayLike) -> np.ndarray:
        from analysis_lib.models.network import trainer_for

        with trainer_for(self.keras_model(), self.batch_size) as trainer:
            rows, position = distinct_rows(validate_data(self, X, dtype=np.float64, reset=False))
            return trainer.predict(self.scaler_.transform(rows))[position] * self.range_ + self.low_

    def _new_model(self) -> Any:
        from analysis_lib.models.network import built, dense_network

        shape = self.n_layers, self.width, self.activation, self.dropout
        build = partial(self.build or dense_network, self.n_features_in_, *shape)
        return built(build, self.n_features_in_, self.learning_rate, self.seed_)
