"""The Malaysia paper's labels, and the classifiers that it trains on them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import metrics
from sklearn.base import BaseEstimator, clone
from sklearn.feature_selection import VarianceThreshold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier

from analysis_lib.errors import InputError
from analysis_lib.listings.columns import COLUMNS
from analysis_lib.listings.gaps import PaperCoder
from analysis_lib.models.forest_classifier import ForestClassifier
from analysis_lib.models.validation import Estimate, Fold, bootstrap, corrected_p_value, over_folds
from analysis_lib.parallel import parallel_map
from analysis_lib.valuation.inputs import model_inputs
from analysis_lib.valuation.leaks import label_leaks


class PaperLabels(NamedTuple):
    """1 for the cluster that the paper's rule calls fake, and the medians that decided it."""

    labels: pd.Series
    medians: pd.Series
    basis: str

    @property
    def gap(self) -> float:
        """How much lower the flagged cluster's median is, as a share."""
        return 1 - self.medians.min() / self.medians.max()


def varying_attributes(coded: pd.DataFrame, threshold: float) -> pd.Series:
    """The variance of each attribute's z-scores, for those that pass the threshold."""
    try:
        selector = VarianceThreshold(threshold).fit(scale(coded))
    except ValueError as error:
        raise InputError(f"No attribute's z-scores have a variance above {threshold}.") from error
    return pd.Series(selector.variances_, coded.columns)[selector.get_support()]


def paper_labels(rows: pd.DataFrame, clusters: pd.Series) -> PaperLabels:
    """Flag the cluster with the lower median price per area, or price where there is no area."""
    value, basis = rows["price"], "price"
    if "area" in rows and rows["area"].groupby(clusters).count().all():
        value, basis = rows["price"] / rows["area"], "price per area"
    medians = value.groupby(clusters).median()
    if len(medians) < 2:
        raise InputError("This distance puts every listing in one cluster. Set label_distance to another.")
    return PaperLabels((clusters == medians.idxmin()).astype(int).rename("paper_label"), medians, basis)


def relabel(rows: pd.DataFrame, attributes: Sequence[str], clusterer: Pipeline, fit_on: pd.Index) -> PaperLabels:
    """The paper's steps from gap-filling to labels, on other rows or other attributes."""
    coded = PaperCoder(attributes).fit_transform(rows)
    fitted = clone(clusterer).fit(coded.loc[fit_on.intersection(rows.index)])
    return paper_labels(rows, pd.Series(fitted.predict(coded), rows.index))


def agreement(flags: pd.Series, truth: pd.Series) -> pd.Series:
    """How well flags match labels, on the rows that have one."""
    truth = truth.dropna().astype(int)
    flags = flags[truth.index]
    kappa = metrics.cohen_kappa_score(truth, flags)
    return pd.Series({"flagged": flags.mean(), **_scores(truth, flags), "kappa": kappa, "fakes": truth.mean()})


def flag_precision(flags: pd.Series, truth: pd.Series, homes: pd.Series, seed: int) -> Estimate:
    """The share of flagged listings that are fake, with a bootstrap interval."""
    flagged, fake = flags.to_numpy(), truth.to_numpy()
    return bootstrap(lambda i: _scores(fake[i], flagged[i])["precision"], homes, seed)[0]


def other_attributes(rows: pd.DataFrame, labels: pd.Series) -> list[str]:
    """The file's own columns, less identifiers and those that give away the price or the label."""
    inputs = model_inputs(rows, rows["price"].to_numpy())[0].select_dtypes(exclude="datetime")
    leaks = label_leaks(inputs, labels)
    return [name for name in inputs if name not in COLUMNS and name not in leaks]


def _scores(truth: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    truth, predicted = np.asarray(truth) == 1, np.asarray(predicted) == 1
    hits, flagged, fakes = (truth & predicted).sum(), predicted.sum(), truth.sum()
    return {
        "accuracy": np.mean(truth == predicted),
        "precision": hits / flagged if flagged else np.nan,
        "recall": hits / fakes if fakes else np.nan,
        "f1": 2 * hits / (flagged + fakes) if flagged + fakes else np.nan,
    }


def paper_classifiers(attributes: Sequence[str], n_trees: int, seed: int) -> dict[str, Pipeline]:
    """The forest and the tree, each behind the gap-filler so that it is fitted inside the fold."""
    return {
        "Random forest": make_pipeline(PaperCoder(attributes), ForestClassifier(n_trees, random_state=seed)),
        "Decision tree": make_pipeline(PaperCoder(attributes), DecisionTreeClassifier(random_state=seed)),
    }


def classifier_scores(
    models: Mapping[str, BaseEstimator], targets: Mapping[str, tuple[pd.DataFrame, pd.Series]], folds: Sequence[Fold]
) -> pd.DataFrame:
    """Accuracy, precision, recall and F1 by labels, model, fold and training or test rows."""

    def score(task: tuple[str, str, int]) -> pd.DataFrame:
        (rows, labels), (train, test) = targets[task[0]], folds[task[2]]
        predicted = clone(models[task[1]]).fit(rows.iloc[train], labels.iloc[train]).predict(rows)
        parts = {"training": train, "test": test}
        return pd.DataFrame({name: _scores(labels.iloc[at], predicted[at]) for name, at in parts.items()}).T

    tasks = [(target, model, fold) for target in targets for model in models for fold in range(len(folds))]
    return pd.concat(parallel_map(score, tasks), keys=tasks, names=["labels", "model", "fold", "rows"])


def paired_tests(scores: pd.DataFrame) -> pd.DataFrame:
    """Corrected t-tests on test accuracy: between the label sets, and between the models."""
    accuracy = scores["accuracy"].xs("test", level="rows").unstack("fold", sort=False)
    tests = {}
    for fixed, compared in (("model", "labels"), ("labels", "model")):
        for name, pair in accuracy.groupby(level=fixed, sort=False):
            if len(pair) > 1:
                first, second = pair.index.get_level_values(compared)[:2]
                difference = pair.iloc[0] - pair.iloc[1]
                tests[f"{name}: {first.lower()} minus {second.lower()}"] = (
                    *over_folds(difference),
                    corrected_p_value(difference),
                )
    return pd.DataFrame(tests, ["difference", "low", "high", "p"]).T.rename_axis("accuracy")
