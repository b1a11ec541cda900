"""SHAP values of a scikit-learn forest for the "fake" class."""

import json
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import xgboost
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import Pipeline

from analysis_lib.distinct import distinct_rows
from analysis_lib.parallel import threads

NO_PARENT = 2**31 - 1


def forest_shap(forest: RandomForestClassifier, X: pd.DataFrame) -> pd.DataFrame:
    """What ``shap.TreeExplainer`` gives for class 1, from XGBoost's TreeSHAP on all the cores."""
    rows, position = distinct_rows(X.to_numpy(np.float32))
    matrix, settings = xgboost.DMatrix(rows, np.zeros(len(rows)), nthread=threads()), {"nthread": threads()}
    # A model with nothing to learn supplies the file format, and the forest's trees replace its own.
    model = json.loads(xgboost.train(settings, matrix, len(forest)).save_raw("json"))
    for slot, tree in zip(model["learner"]["gradient_booster"]["model"]["trees"], forest, strict=True):
        share_of_vote = tree.tree_.value[:, 0, forest.classes_ == 1].sum(axis=1) / len(forest)
        slot |= {name: values.tolist() for name, values in _xgboost_nodes(tree.tree_, share_of_vote).items()}
        slot["tree_param"]["num_nodes"] = str(tree.tree_.node_count)
    booster = xgboost.Booster(settings, model_file=bytearray(json.dumps(model), "ascii"))
    return pd.DataFrame(booster.predict(matrix, pred_contribs=True)[position, :-1], X.index, X.columns, float)


def _xgboost_nodes(tree: Any, values: np.ndarray) -> dict[str, np.ndarray]:
    """A scikit-learn tree in XGBoost's layout, where a right child directly follows its left child."""
    splits = np.flatnonzero(tree.children_left >= 0)
    order = np.append(0, np.column_stack([tree.children_left[splits], tree.children_right[splits]]))
    number, is_split = np.argsort(order), tree.children_left[order] >= 0
    left = np.where(is_split, number[tree.children_left[order]], -1)
    # scikit-learn goes left at the threshold too; XGBoost only below it, in single precision.
    rounded = tree.threshold.astype(np.float32)
    above = np.where(rounded > tree.threshold, rounded, np.nextafter(rounded, np.float32(np.inf)))
    return {
        "left_children": left,
        "right_children": left + is_split,
        "parents": np.append(NO_PARENT, number[splits].repeat(2)),
        "split_indices": tree.feature[order].clip(0),
        "split_conditions": np.where(is_split, above[order], values[order]),
        "sum_hessian": tree.weighted_n_node_samples[order],
        **dict.fromkeys(["base_weights", "loss_changes"], np.zeros(len(order))),
        **dict.fromkeys(["default_left", "split_type"], np.zeros(len(order), int)),
    }


def explain_classifier(
    model: Pipeline, train: pd.DataFrame, labels: pd.Series, shown: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Fit scikit-learn's form of the forest on `train`. Returns the SHAP values and codes of `shown`."""
    coder, forest = clone(model[0]), RandomForestClassifier(**model[-1].get_params(), n_jobs=threads())
    forest.fit(coder.fit_transform(train), labels[train.index])
    coded = coder.transform(shown)
    return forest_shap(forest, coded), coded


def shap_ranking(values: pd.DataFrame, coded: pd.DataFrame, categories: Collection[str]) -> pd.DataFrame:
    """Attributes by mean absolute SHAP value, and which way high values push. A category has no high values."""
    varying = [name for name in values if values[name].nunique() > 1 and coded[name].nunique() > 1]
    trend = values[varying].rank().corrwith(coded[varying].rank()).reindex(values.columns)
    direction = np.select([trend > 0.3, trend < -0.3], ["towards a flag", "away from a flag"], "neither way")
    ranking = pd.DataFrame({"mean_abs_shap": values.abs().mean(), "high_values_push": direction})
    ranking.loc[ranking.index.isin(categories), "high_values_push"] = None
    return ranking.sort_values("mean_abs_shap", ascending=False, kind="stable").rename_axis("attribute")
