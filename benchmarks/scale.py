"""Time and peak memory of every public function and notebook, on simulated listings of each size and shape."""

import os
import subprocess
import sys
import timeit
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import analysis_lib as ours
from analysis_lib.project import NOTEBOOKS, ROOT
from benchmarks.measure import SCRATCH, in_own_process, measure, record
from tests.simulated import simulate

BIN = Path(sys.executable).parent
MOST_FOR_SILHOUETTES, N_SINGLE_HOMES = 100_000, 20


def wide() -> pd.DataFrame:
    """Numbers, flags and short categories that say nothing, up to 500 columns."""
    table, random = simulate(5_000), np.random.default_rng(0)
    kinds = [
        lambda: random.normal(size=len(table)).round(2),
        lambda: random.integers(2, size=len(table)),
        lambda: random.choice(list("abcde"), len(table)),
    ]
    return table.join(pd.DataFrame({f"extra_{i}": kinds[i % 3]() for i in range(500 - table.shape[1])}))


def many_values() -> pd.DataFrame:
    return simulate(60_000).assign(suburb=lambda table: "Ward " + (table.index % 50_000).astype(str))


CASES: dict[str, Callable[[], pd.DataFrame]] = {
    "1,000 rows": lambda: simulate(1_000),
    "100,000 rows": lambda: simulate(100_000),
    "500 columns": wide,
    "50,000 regions": many_values,
    "1,000,000 rows": lambda: simulate(1_000_000),
}


def _cell(seconds: float, gigabytes: float) -> str:
    return f"{seconds:,.{1 if seconds >= 1 else 2}f} s, {gigabytes:.1f} GB"


def _calls(path: Path, made: dict[str, Any]) -> Iterator[tuple[str, Callable[[], Any]]]:
    """Each public function's call. `made` holds what the earlier ones returned."""
    yield "read_listings, read_source", lambda: ours.read_listings(path)
    rows = made["read_listings, read_source"]
    price, few = rows["price"], rows.head(100)
    yield "clean", lambda: ours.clean(rows, ["price"], outliers=["price"])
    yield "sample_rows", lambda: ours.sample_rows(rows, len(rows) // 2, 0)
    yield "split_homes", lambda: ours.split_homes(rows, made["clean"].groups, 0.2, 0)
    yield "group_folds", lambda: ours.group_folds(made["clean"].groups, 5, 0)
    X = rows.select_dtypes("number").drop(columns="price").pipe(lambda table: (table - table.mean()) / table.std())
    yield "OrderedKMeans", lambda: ours.OrderedKMeans(5, random_state=0).fit_predict(X)
    if len(rows) <= MOST_FOR_SILHOUETTES:
        labels = pd.DataFrame({5: made["OrderedKMeans"]})
        yield "silhouette_scores, silhouette_table", lambda: ours.silhouette_table(X, labels)
    yield "ClusterMeans", lambda: ours.ClusterMeans(random_state=0).fit(X, price).predict(X)
    yield "Forest, 10 trees", lambda: ours.Forest(10, min_samples_leaf=5, random_state=0).fit(X, price).predict(X)
    yield (
        "ForestClassifier, 10 trees",
        lambda: ours.ForestClassifier(10, random_state=0).fit(X, price > price.median()).predict(X),
    )
    yield "submarkets", lambda: ours.submarkets(rows)
    yield "Valuer.fit", lambda: ours.Valuer().fit(rows, price)
    valuer = made.pop("Valuer.fit")
    yield "Valuer.predict, every row", lambda: valuer.predict(rows)
    yield "Valuer.predict, one home", lambda: valuer.predict(rows.iloc[[7]])
    yield "Valuer.explain, 100 homes", lambda: valuer.explain(few)
    yield "value_listings, 100 homes", lambda: ours.value_listings(valuer, few)
    valuer = None
    yield "ratio_study", lambda: ours.ratio_study(made["Valuer.predict, every row"], price)
    yield "price_index", lambda: ours.price_index(rows)
    yield "backtest, one period", lambda: ours.backtest(rows, periods=1)
    yield "plant_fakes", lambda: ours.plant_fakes(rows, "underpriced")
    yield "review_queue, Review", lambda: ours.review_queue(rows)
    yield "queue_file", lambda: ours.queue_file(rows, made["review_queue, Review"])
    made["queue_file"].head(100).assign(verdict="no").to_csv(checked := SCRATCH / "checked.csv", index=False)
    yield "with_verdicts", lambda: ours.with_verdicts(rows, checked)
    # Last, since TensorFlow keeps its memory.
    yield "KerasMLP, 3 epochs", lambda: ours.KerasMLP(epochs=3, random_state=0).fit(X, price).predict(X)


def time_functions(case: str, path: Path) -> None:
    warnings.simplefilter("ignore")
    CASES[case]().to_csv(path, index=False)
    for name in ours.__all__:
        getattr(ours, name)
    made: dict[str, Any] = {}
    for name, call in _calls(path, made):
        if name.endswith("one home"):
            cell = f"{1_000 * np.median(timeit.repeat(call, number=1, repeat=N_SINGLE_HOMES)):.0f} ms"
        else:
            made[name], *figures = measure(call)
            cell = _cell(*figures)
        record("scale", [{"Function": name, case: cell}])


def time_commands(case: str, path: Path) -> Iterator[dict[str, str]]:
    commands: dict[str, list[Any]] = {"compendium check": ["compendium", "check", path]}
    for name, notebook in NOTEBOOKS.items():
        folder = ["-p", "output_dir", SCRATCH / name]
        commands[f"compendium run {name}"] = ["compendium", "run", name, "--data", path, *folder]
        if case.endswith("rows"):
            executed = SCRATCH / "executed.ipynb"
            commands[f"papermill, {name}"] = ["papermill", ROOT / notebook, executed, "-p", "data", path, *folder]
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    for name, command in commands.items():
        run = partial(subprocess.run, command, env=environment, check=True, capture_output=True)
        yield {"Command": name, case: _cell(*measure(run)[1:])}


def main(cases: tuple[str, ...] = tuple(CASES)[:-1]) -> None:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    for case in cases:
        in_own_process(time_functions, case, path := SCRATCH / "simulated.csv")
        record("commands", time_commands(case, path))
