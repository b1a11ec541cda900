"""Single functions against their plain counterparts."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import scale

from analysis_lib import read_listings, review_queue, silhouette_scores
from analysis_lib.studies.features import STUDIES
from benchmarks.measure import measure, record
from benchmarks.rows import cleaned
from tests.simulated import as_typed, simulate


def side_by_side(work: str, target: str, plain: Callable, ours: Callable, compare: bool = False) -> dict[str, Any]:
    """The better of two times for each side."""
    theirs, own = (min((measure(side) for _ in range(2)), key=lambda m: m.seconds) for side in (plain, ours))
    gap = f"{np.abs(np.asarray(theirs.result) - np.asarray(own.result)).max():.0e}" if compare else ""
    return line(work, target, theirs.seconds, own.seconds, gap)


def line(work: str, target: str, plain: float, ours: float, gap: str = "") -> dict[str, Any]:
    ratio = f"{plain / ours:.1f}x as fast" if ours < plain else f"{ours / plain:.1f}x as long"
    return {
        "Work": work,
        "Plain (s)": f"{plain:.2f}",
        "Ours (s)": f"{ours:.2f}",
        "Ratio": ratio,
        "Target": target,
        "Largest gap": gap,
    }


def silhouettes() -> dict[str, Any]:
    Z = scale(cleaned("spain", "spain")[list(STUDIES["spain"].features)].sample(20_000, random_state=0))
    labelings = [KMeans(k, random_state=0).fit_predict(Z) for k in range(2, 10)]
    return side_by_side(
        "Silhouettes, k = 2 to 9, 20,000 rows",
        "10x as fast",
        lambda: [silhouette_score(Z, labels) for labels in labelings],
        lambda: silhouette_scores(Z, labelings),
        compare=True,
    )


def _reading(table: pd.DataFrame, kind: str, target: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "listings.csv"), index=False)
        return side_by_side(
            f"Reading a million rows, {kind}", target, lambda: pd.read_csv(path), lambda: read_listings(path)
        )


def clean_file() -> dict[str, Any]:
    return _reading(simulate(1_000_000), "clean", "none")


def text_file() -> dict[str, Any]:
    return _reading(as_typed(simulate(1_000_000)), "prices and areas as text", "at most 10x as long")


def queue() -> dict[str, Any]:
    listings = read_listings("kuala-lumpur").dropna(subset="price").head(50_000)
    X = listings.drop(columns="price")
    X = X.astype(dict.fromkeys(X.select_dtypes("str"), "category"))
    return side_by_side(
        "Review queue on 50,000 rows, against 40 LightGBM fits",
        "no longer",
        lambda: [LGBMRegressor(verbose=-1).fit(X, np.log(listings["price"])) for _ in range(40)],
        lambda: review_queue(listings),
    )


def main() -> None:
    record("functions", (work() for work in (silhouettes, clean_file, text_file, queue)))
