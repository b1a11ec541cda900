"""Learning from verdicts, from the first one on: boosted trees that start from the checks' own score."""

from contextlib import suppress
from itertools import combinations

import lightgbm
import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer

from analysis_lib.listings import cells
from analysis_lib.models.validation import group_folds
from analysis_lib.parallel import parallel_map, threads
from analysis_lib.review.checks import Findings, Rows
from analysis_lib.review.columns import categories

N_FOLDS = 5
# Small leaves let the first few verdicts count, and the penalty keeps their steps short. Categories split one
# value at a time, since a split into two sets overfits.
TREES = {
    "objective": "cross_entropy",
    "num_iterations": 200,
    "learning_rate": 0.05,
    "min_data_in_leaf": 5,
    "lambda_l2": 5,
    "feature_fraction": 0.5,
    "max_bin": 127,
    "max_cat_to_onehot": 2**30,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
# So many unchecked listings keep their prior as a soft label, to hold the score where no verdict speaks.
# Together they weigh as much as 20 verdicts.
N_ANCHORS = 2_000
ANCHOR_WEIGHT = 20 / N_ANCHORS
# A group's mean points are shrunk as if it had this many more listings with none, since small groups are noisy.
SMOOTHING = 5


def features(rows: Rows, found: Findings) -> pd.DataFrame:
    """What the trees see, under (kind, name): the listings' columns, and what the checks made of them."""
    inputs, points = rows.inputs, found.points.sum(axis=1)
    shared = found.contacts.apply(lambda contact: contact.where(contact.duplicated(keep=False)))
    columns: dict[tuple[str, object], pd.Series] = {("column", "price"): rows.price}
    for name, column in inputs.select_dtypes(exclude="str").items():
        columns["column", name] = (column - column.min()).dt.days if column.dtype.kind == "M" else column
    for name, column in {**inputs[categories(inputs)], **shared}.items():
        size = column.map(column.value_counts())
        columns["column", name] = column.astype("category")
        columns["group size", name] = size
        columns["group points", name] = points.groupby(column).transform("sum") / (size + SMOOTHING)
    counter = CountVectorizer(token_pattern=r"[^\W\d_]{3,}", binary=True, min_df=10, max_df=0.8, max_features=100)
    with suppress(KeyError, ValueError):  # there is no description, or no word is common enough
        words = counter.fit(cells.spread(inputs["description"], 20_000)).transform(inputs["description"].fillna(""))
        columns |= {("word", i): word for i, word in enumerate(words.astype("int8").toarray().T)}
    columns |= {("agreement", pair): agree for pair, agree in found.agreements.items()}
    measured = found.points.join(found.signals[["gap", "expected", "area_z"]]).assign(points=points)
    return pd.DataFrame(columns | {("check", name): column for name, column in measured.items()})


def learn(
    table: pd.DataFrame, prior: pd.Series, labels: pd.Series, rows: Rows, n_explained: int, seed: int
) -> tuple[pd.Series, pd.DataFrame]:
    """Move the `prior` log-odds towards the verdicts. Also gives the SHAP values of the most suspect listings.

    Unchecked listings are scored by a model of all the verdicts. A checked listing's score owes nothing to its own
    home's verdict: each pair of folds is held out once, and a fold is scored and calibrated by models that held it out.
    """
    # LightGBM takes a frame's categories as such, but its columns must have plain names.
    X = table.set_axis(range(table.shape[1]), axis=1)
    checked = labels.dropna().index
    unchecked = labels.index.difference(checked)
    anchors = np.random.default_rng(seed).permutation(len(X))
    anchors = anchors[(labels.isna() & ~rows.is_new)[anchors]][:N_ANCHORS]
    target = labels.fillna(expit(prior))
    # A listing's repeats share one verdict's weight.
    weight = (1 / labels.groupby(rows.listing).transform("count")).mask(labels.isna(), ANCHOR_WEIGHT)

    def predict(test: pd.Index) -> tuple[pd.Series, pd.DataFrame]:
        train = np.r_[checked.difference(test), anchors]
        data = lightgbm.Dataset(X.loc[train], target[train], weight=weight[train], init_score=prior[train])
        trees = lightgbm.train({**TREES, "seed": seed, "num_threads": threads()}, data)
        log_odds = prior[test] + trees.predict(X.loc[test], raw_score=True, num_threads=threads())
        top = log_odds.nlargest(n_explained if test is unchecked else 1 + 2 * n_explained // N_FOLDS).index
        shap_values = np.asarray(trees.predict(X.loc[top], pred_contrib=True, num_threads=threads()))
        return log_odds, pd.DataFrame(shap_values[:, :-1], top, table.columns)

    folds = [checked.intersection(test) for _, test in group_folds(rows.home, N_FOLDS, seed)]
    pairs = [first.union(second) for first, second in combinations(folds, 2)]
    held_out, shap_values = zip(*parallel_map(predict, filter(len, [*pairs, unchecked])), strict=True)
    # Trees that find nothing still fit noise, so each part is calibrated on the verdicts outside it.
    calibrated = []
    for part in filter(len, [*folds, unchecked]):
        blind = [scores for scores in held_out if part is unchecked or part[0] in scores]
        raw = pd.concat(blind).groupby(level=0).mean()
        others = checked.difference(part)
        slope, intercept = _platt(*np.array([raw[others], labels[others], weight[others]]))
        calibrated.append(slope * raw[part] + intercept)
    return pd.concat(calibrated).sort_index(), pd.concat(shap_values).groupby(level=0).mean()


def _platt(log_odds: np.ndarray, labels: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Platt's slope and intercept, drawn towards 1 and 0 so that a few verdicts change little."""

    def loss(line: np.ndarray) -> float:
        odds = np.polyval(line, log_odds)
        return weight @ (np.logaddexp(0, odds) - labels * odds) + 5 * (line[0] - 1) ** 2 + line[1] ** 2

    # A negative slope would turn noise upside down.
    return minimize(loss, [1, 0], bounds=[(0.05, None), (None, None)]).x
