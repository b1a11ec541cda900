"""Choosing the network's depth and activation on the validation rows."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

import pandas as pd
from sklearn.base import clone

from analysis_lib.models.mlp import KerasMLP
from analysis_lib.parallel import parallel_map
from analysis_lib.studies.victoria.comparison import Split


@dataclass(frozen=True)
class Shape:
    n_layers: int
    activation: str

    def __str__(self) -> str:
        return f"{self.n_layers} layer{'s' * (self.n_layers > 1)}, {self.activation}"


AUTHORS_NETWORK = Shape(3, "relu")
AUTHORS_ACTIVATIONS = ("relu", "tanh", "sigmoid")
type Networks = Mapping[Shape, KerasMLP]


def fit_networks(model: KerasMLP, split: Split, layer_counts: Sequence[int], activations: Sequence[str]) -> Networks:
    """A fitted copy of `model` at each depth, and then at its own depth with each activation."""
    shapes = [Shape(n, model.activation) for n in layer_counts] + [Shape(model.n_layers, a) for a in activations]
    shapes = list(dict.fromkeys([*shapes, Shape(model.n_layers, model.activation)]))
    fitted = parallel_map(lambda shape: split.fit(clone(model).set_params(**asdict(shape))), shapes)
    return dict(zip(shapes, fitted, strict=True))


def loss_curves(networks: Networks) -> dict[str, pd.DataFrame]:
    """Each network's RMSE in currency by epoch."""
    return {
        str(shape): pd.DataFrame(own.history_, pd.RangeIndex(1, own.epochs + 1, name="epoch")) ** 0.5 * own.range_
        for shape, own in networks.items()
    }


def best_shape(r2: pd.Series, n_layers: int | None, activation: str | None) -> Shape:
    """The `Shape` with the highest R², among those with the depth and the activation that are given."""
    allowed = [s for s in r2.index if n_layers in (None, s.n_layers) and activation in (None, s.activation)]
    return r2[allowed].fillna(0).idxmax()
