"""Each study's published steps: the notebook's cells against the plain way, on the same rows, folds and grids."""

import importlib
import pickle
from collections.abc import Callable
from typing import Any, NamedTuple

from benchmarks.measure import SCRATCH, in_own_process, measure, record
from benchmarks.notebook import published_steps


class Study(NamedTuple):
    """The heading that ends its published steps, the variables that the plain side is given, and our scores."""

    last: str
    shared: list[str]
    scores: Callable[[dict[str, Any]], dict[str, float]]


def _spain(names: dict[str, Any]) -> dict[str, float]:
    errors = names["changes"][["without", "with"]].stack()
    return {**names["means"].add_prefix("silhouette "), **{" ".join(key): error for key, error in errors.items()}}


def _victoria(names: dict[str, Any]) -> dict[str, float]:
    return {**names["scores"]["r2"], **names["spread"]["r2"].add_suffix(", mean of folds")}


def _malaysia(names: dict[str, Any]) -> dict[str, float]:
    accuracy = names["means"]["accuracy"].xs("test", level="rows")
    return {
        **names["silhouettes"].join(names["distance_silhouettes"]).mean().add_prefix("silhouette "),
        **{" ".join(key): value for key, value in accuracy.items()},
        **{f"{name} largest SHAP": abs(own.values).mean(axis=0).max() for name, own in names["explanations"].items()},
    }


STUDIES = {
    "spain": Study("### The verdicts", ["homes", "priced", "inputs", "folds"], _spain),
    "victoria": Study(
        "## Its claims tested", ["homes", "inputs", "train", "test", "fit_part", "validation_part", "folds"], _victoria
    ),
    "malaysia": Study(
        "## Its claims tested",
        ["homes", "coded", "core", "varying", "judged", "truth", "folds", "train", "held"],
        _malaysia,
    ),
}
# Each market's study, the rows to draw from it, and the target.
TRIALS = {
    "melbourne": ("victoria", None, "10x"),
    "spain": ("spain", 40_243, "8x"),
    "kuala-lumpur": ("malaysia", 12_816, "2.5x"),
    "sydney": ("victoria", 100_000, "15x"),
}


def ours(study: str, data: str) -> tuple[dict[str, float], float, float, dict[str, Any]]:
    parameters = {"data": data, "output_dir": str(SCRATCH / "outputs")}
    (names, seconds), _, gigabytes = measure(lambda: published_steps(study, STUDIES[study].last, parameters))
    return STUDIES[study].scores(names), seconds, gigabytes, {name: names[name] for name in STUDIES[study].shared}


def plain(study: str, shared: bytes) -> tuple[dict[str, float], float, float]:
    """The rows come as bytes, so that pandas is imported on the clock here too."""
    return tuple(measure(lambda: importlib.import_module(f"benchmarks.plain.{study}").run(**pickle.loads(shared))))


def compare(market: str) -> dict[str, str]:
    from benchmarks.rows import cleaned, sample_file

    study, n_rows, target = TRIALS[market]
    # A first, small run compiles the library, as a user's first run does once.
    in_own_process(ours, study, str(sample_file(cleaned(market), 300, f"{market}-small")))
    data = str(sample_file(cleaned(market, complete_for=study), n_rows, market)) if n_rows else market
    scores, seconds, gigabytes, shared = in_own_process(ours, study, data)
    theirs, plain_seconds, plain_gigabytes = in_own_process(plain, study, pickle.dumps(shared))
    gaps = {name: abs(scores[name] - score) for name, score in theirs.items()}
    widest = max(gaps, key=gaps.__getitem__)
    return {
        "Work": f"{study.title()} on {market}",
        "Rows": f"{len(shared['homes']):,}",
        "Plain (s)": f"{plain_seconds:,.0f}",
        "Ours (s)": f"{seconds:,.1f}",
        "Ratio": f"{plain_seconds / seconds:.1f}x",
        "Target": target,
        "Peak GB, plain / ours": f"{plain_gigabytes:.1f} / {gigabytes:.1f}",
        "Largest gap in a score": f"{gaps[widest]:.4f} ({widest})",
    }


def main(markets: tuple[str, ...] = ("melbourne", "spain", "kuala-lumpur")) -> None:
    record("studies", map(compare, markets))
