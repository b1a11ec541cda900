"""Learning from verdicts, from the first one on: boosted trees that start from the checks' own score."""

from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

import lightgbm
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer

from analysis_lib.listings import cells
from analysis_lib.models.validation import group_folds
from analysis_lib.parallel import parallel_map, threads
from analysis_lib.review.checks import Findings, Rows
from analysis_lib.review.clues import categories

N_FOLDS, ROUNDS = 5, 200
TREES = {
    "objective": "cross_entropy", "learning_rate": 0.05, "num_leaves": 31, "min_data_in_leaf": 5,
    "feature_fraction": 0.5, "lambda_l2": 5, "max_bin": 127, "max_cat_to_onehot": 2**30,
    "deterministic": True, "force_col_wise": True, "verbose": -1,
}  # fmt: skip
# So many unchecked listings hold the score where no verdict speaks, and weigh as much as so many verdicts.
ANCHORS, ANCHORS_WEIGHT = 2_000, 20


class Learned(NamedTuple):
    """`log_odds` for every listing, and `pushes`: each feature's part in those of the most suspect."""

    log_odds: np.ndarray
    pushes: pd.DataFrame


def features(rows: Rows, found: Findings) -> pd.DataFrame:
    """What the trees see, under (source, name): the listings' columns, and what the checks made of them."""
    inputs, points = rows.inputs, found.points.sum(axis=1)
    shared = found.contacts.apply(lambda contact: contact.where(contact.duplicated(keep=False)))
    columns: dict[tuple[str, object], ArrayLike] = {("column", "price"): rows.price}
    for name, column in inputs.select_dtypes(["number", "bool", "datetime"]).items():
        columns["column", name] = (column - column.min()).dt.days if column.dtype.kind == "M" else column.astype(float)
    for name, column in {**inputs[categories(inputs)], **shared}.items():
        columns["column", name] = column.astype("category")
        size = columns["count", name] = points.groupby(column).transform("size").astype(float)
        columns["company", name] = points.groupby(column).transform("sum") / (size + 5)
    if "description" in inputs:
        counter = CountVectorizer(token_pattern=r"[^\W\d_]{3,}", binary=True, min_df=10, max_df=0.8, max_features=100)
        with suppress(ValueError):  # no word is common enough
            words = counter.fit(cells.spread(inputs["description"], 20_000)).transform(inputs["description"].fillna(""))
            columns |= {("word", i): words[:, i].toarray()[:, 0].astype(np.int8) for i in range(words.shape[1])}
    columns |= {("agreement", pair): agree for pair, agree in found.agreements.items()}
    columns |= {("check", name): clue.points for name, clue in found.clues.items()}
    columns |= {("signal", name): found.signals[name] for name in ("gap", "expected", "area_misfit")}
    columns["signal", "points"] = points
    return pd.DataFrame(columns)


def learn(table: pd.DataFrame, prior: np.ndarray, labels: np.ndarray, rows: Rows, explained: int, seed: int) -> Learned:
    """Move the `prior` log-odds towards the verdicts. A checked listing's score owes nothing to its own home's.

    Each pair of folds is held out once. A fold is scored by the models that did not see it, and
    calibrated on what those same models made of their other held-out folds.
    """
    X = table.apply(lambda column: column.cat.codes if column.dtype == "category" else column).to_numpy(np.float32)
    nominal = np.flatnonzero(table.dtypes == "category").tolist()
    checked, unchecked = np.flatnonzero(~np.isnan(labels)), np.flatnonzero(np.isnan(labels))
    anchors = np.random.default_rng(seed).permutation(len(X))
    anchors = anchors[np.isnan(labels[anchors]) & ~rows.is_new[anchors]][:ANCHORS]
    target = np.where(np.isnan(labels), expit(prior), labels)
    weight = np.full(len(X), ANCHORS_WEIGHT / ANCHORS)
    weight[checked] = 1 / np.bincount(rows.listing[checked])[rows.listing[checked]]
    fold = np.empty(len(X), int)
    for i, (_, test) in enumerate(group_folds(rows.home, N_FOLDS, seed)):
        fold[test] = i

    def fit(held_out: tuple[int, ...]) -> tuple[lightgbm.Booster, pd.Series]:
        is_held = np.isin(fold[checked], held_out)
        train, test = np.r_[checked[~is_held], anchors], checked[is_held] if held_out else unchecked
        data = lightgbm.Dataset(
            X[train], target[train], weight=weight[train], init_score=prior[train], categorical_feature=nominal
        )
        trees = lightgbm.train({**TREES, "seed": seed, "num_threads": threads()}, data, ROUNDS)
        moves = trees.predict(X[test], raw_score=True, num_threads=threads()) if len(test) else []
        return trees, pd.Series(prior[test] + moves, test)

    held_outs = [*combinations(range(N_FOLDS), 2), *([()] if len(unchecked) else [])]
    fits = dict(zip(held_outs, parallel_map(fit, held_outs), strict=True))
    log_odds, pushes = np.empty(len(X)), []
    for scored in [*([i] for i in range(N_FOLDS)), *([[]] if len(unchecked) else [])]:
        blind = [pair for pair in fits if pair and set(scored) <= set(pair)]
        margins = pd.concat([fits[pair][1] for pair in blind]).groupby(level=0).mean()
        is_own = np.isin(fold[margins.index], scored)
        trees, own = (fits[blind[0]][0], margins[is_own]) if scored else fits[()]
        others = margins.index[~is_own]
        log_odds[own.index] = np.polyval(_calibration(margins[others], labels[others], weight[others]), own)
        top = own.nlargest(explained // N_FOLDS if scored else explained).index
        if len(top):
            parts = np.asarray(trees.predict(X[top], pred_contrib=True, num_threads=threads()))
            pushes.append(pd.DataFrame(parts[:, :-1], top))
    return Learned(log_odds, pd.concat(pushes).set_axis(table.columns, axis=1) if pushes else table[:0])


def _calibration(margins: pd.Series, labels: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Platt's slope and intercept, drawn towards 1 and 0 so that a few verdicts change little."""

    def loss(line: np.ndarray) -> float:
        odds = np.polyval(line, margins.to_numpy())
        return weight @ (np.logaddexp(0, odds) - labels * odds) + 5 * (line[0] - 1) ** 2 + line[1] ** 2

    # A negative slope would turn noise upside down.
    return minimize(loss, [1, 0], bounds=[(0.05, None), (None, None)]).x
