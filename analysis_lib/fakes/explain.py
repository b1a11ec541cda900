"""SHAP values of a scikit-learn forest for the "fake" class."""

from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import Pipeline

from analysis_lib.distinct import distinct_rows
from analysis_lib.parallel import threads


def forest_shap(forest: RandomForestClassifier, X: pd.DataFrame) -> pd.DataFrame:
    """What ``shap.TreeExplainer`` gives for class 1, from LightGBM's TreeSHAP on all the cores."""
    rows, position = distinct_rows(X.to_numpy(np.float32))
    n = X.shape[1]
    header = {
        "version": "v4", "num_class": 1, "num_tree_per_iteration": 1, "label_index": 0,
        "max_feature_idx": n - 1, "objective": "regression", "feature_names": range(n),
        "feature_infos": ["none"] * n,
    }  # fmt: skip
    fake = forest.classes_ == 1
    trees = [
        f"Tree={i}\n{_lines(_tree_fields(tree.tree_, fake))}"
        for i, tree in enumerate(forest)
        if tree.tree_.node_count > 1
    ]
    if not trees:
        return pd.DataFrame(0.0, X.index, X.columns)
    booster = lightgbm.Booster(model_str="\n\n".join([f"tree\n{_lines(header)}", *trees, "end of trees\n"]))
    values = booster.predict(rows.astype(float), pred_contrib=True, num_threads=threads())
    return pd.DataFrame(np.asarray(values)[position, :-1] / len(forest), X.index, X.columns)


def _lines(fields: dict[str, Any]) -> str:
    return "\n".join(f"{key}={' '.join(map(str, np.atleast_1d(value).tolist()))}" for key, value in fields.items())


def _tree_fields(tree: Any, fake: np.ndarray) -> dict[str, Any]:
    """One tree in LightGBM's model format, which numbers splits from 0 and leaves from -1."""
    is_leaf = tree.children_left < 0
    number = np.where(is_leaf, -np.cumsum(is_leaf), np.cumsum(~is_leaf) - 1)
    value, count = (tree.value[:, 0, fake].sum(axis=1), tree.weighted_n_node_samples.round().astype(int))
    return {
        "num_leaves": is_leaf.sum(),
        "num_cat": 0,
        "split_feature": tree.feature[~is_leaf],
        "threshold": tree.threshold[~is_leaf],
        "decision_type": np.zeros((~is_leaf).sum(), int),
        "left_child": number[tree.children_left[~is_leaf]],
        "right_child": number[tree.children_right[~is_leaf]],
        "leaf_value": value[is_leaf],
        "leaf_count": count[is_leaf],
        "internal_count": count[~is_leaf],
    }


def explain_classifier(
    model: Pipeline, train: pd.DataFrame, labels: pd.Series, shown: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Fit scikit-learn's form of the forest on `train`. Returns the SHAP values and codes of `shown`."""
    coder, forest = clone(model[0]), RandomForestClassifier(**model[-1].get_params(), n_jobs=threads())
    forest.fit(coder.fit_transform(train), labels[train.index])
    coded = coder.transform(shown)
    return forest_shap(forest, coded), coded


def shap_ranking(values: pd.DataFrame, coded: pd.DataFrame) -> pd.DataFrame:
    """Attributes by mean absolute SHAP value, and which way their high values push."""
    varying = [name for name in values if values[name].nunique() > 1 and coded[name].nunique() > 1]
    trend = values[varying].rank().corrwith(coded[varying].rank()).reindex(values.columns)
    direction = np.select([trend > 0.3, trend < -0.3], ["towards fake", "away from fake"], "neither way")
    ranking = pd.DataFrame({"mean_abs_shap": values.abs().mean(), "high_values_push": direction})
    return ranking.sort_values("mean_abs_shap", ascending=False, kind="stable").rename_axis("attribute")
