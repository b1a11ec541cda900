"""Comparing the Malaysia paper's classifiers, and saying what they look at."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from analysis_lib.models.validation import corrected_p_value, over_folds

# A weaker rank correlation between an attribute and its SHAP values counts as no direction.
LEAST_TREND = 0.3


def paired_tests(accuracy: pd.Series) -> pd.DataFrame:
    """Paired t-tests between the two sets of labels, and between the first two models.

    `accuracy` is indexed by `labels`, `model` and `fold`. The folds share training rows, so the tests use
    Nadeau and Bengio's correction.
    """
    by_fold, tests = accuracy.unstack("fold", sort=False), {}
    for fixed, compared in (("model", "labels"), ("labels", "model")):
        for name, pair in by_fold.groupby(level=fixed, sort=False):
            if len(pair) > 1:
                first, second = pair.index.get_level_values(compared)[:2].str.lower()
                difference = pair.iloc[0] - pair.iloc[1]
                tests[f"{name}: {first} minus {second}"] = *over_folds(difference), corrected_p_value(difference)
    return pd.DataFrame(tests, ["difference", "low", "high", "p"]).T.rename_axis("accuracy")


def shap_ranking(explanation: Any, categories: Collection[str]) -> pd.DataFrame:
    """The attributes of a ``shap.Explanation`` by mean absolute SHAP value, and which way high values move the flag.

    The codes of the `categories` have no order, so they get no direction.
    """
    values = pd.DataFrame(explanation.values, columns=explanation.feature_names)
    coded = pd.DataFrame(explanation.data, columns=explanation.feature_names)
    # An attribute that never varies has no correlation.
    with np.errstate(invalid="ignore", divide="ignore"):
        trend = values.rank().corrwith(coded.rank())
    sides = [trend > LEAST_TREND, trend < -LEAST_TREND]
    direction = np.select(sides, ["towards a flag", "away from a flag"], "neither way")
    ranking = pd.DataFrame({"mean_abs_shap": values.abs().mean(), "high_values_push": direction})
    ranking.loc[ranking.index.isin(categories), "high_values_push"] = None
    return ranking.sort_values("mean_abs_shap", ascending=False, kind="stable").rename_axis("attribute")
