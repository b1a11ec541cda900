"""The review queue on the rental scams: without labels, with them, and under a simulated moderator."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, IsolationForest
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.neighbors import LocalOutlierFactor
from sklearn.preprocessing import OneHotEncoder, scale

from analysis_lib import Review, read_listings, replay
from analysis_lib.distinct import distinct_rows
from benchmarks.measure import record

GIVE_AWAYS = ["ARCHIVE_REASON", "IS_ARCHIVED"]


def halves(listings: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The cities, largest first, dealt in turn to the half that the design saw and the half that it did not."""
    cities = listings["region"].value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    is_seen = listings["region"].isin(cities[::2])
    parts = {"Development cities": listings[is_seen], "Held-out cities": listings[~is_seen], "All": listings}
    return {name: part.reset_index(drop=True) for name, part in parts.items()}


def without_labels(review: Review) -> dict[str, Any]:
    rows, price = review.rows.inputs, review.rows.price
    numbers = rows.select_dtypes("number").assign(price=np.log(price))
    words = OneHotEncoder(min_frequency=0.01, sparse_output=False).fit_transform(rows.select_dtypes("str"))
    Z = np.hstack([scale(numbers.fillna(numbers.median())), words])
    # Equal rows have no distance between them, which makes a local density infinite.
    distinct, position = distinct_rows(Z)
    usual = price.groupby([rows["region"], rows["property_type"]]).transform("median")
    return {
        "Chance": np.zeros(len(rows)),
        "Isolation forest": -IsolationForest(random_state=0).fit(Z).score_samples(Z),
        "Local outlier factor": -LocalOutlierFactor().fit(distinct).negative_outlier_factor_[position],
        "Price against its city and kind": (usual / price).fillna(1),
        "The two countries differ": rows["LOGIN_COUNTRY_CODE"] != rows["LISTING_COUNTRY_CODE"],
        "Blank cells": rows.isna().sum(axis=1),
        "Review queue, no labels": review.prior,
    }


def with_labels(review: Review, truth: pd.Series) -> dict[str, Any]:
    """Both sides get the same five folds and the same columns, and the rival gets native categories."""
    rows, scores = review.rows.inputs.assign(price=review.rows.price), {}
    for held_out, groups in {"homes": review.rows.home, "cities": rows["region"].factorize()[0]}.items():
        folds = list(GroupKFold(5, shuffle=True, random_state=0).split(rows, groups=groups))
        # scikit-learn takes at most 255 values in a category.
        table = rows.assign(
            **{
                name: words.where(words.isin(words.value_counts().index[:254])).astype("category")
                for name, words in rows.select_dtypes("str").items()
            }
        )
        rival = HistGradientBoostingClassifier(categorical_features="from_dtype", random_state=0)
        predicted = cross_val_predict(rival, table, truth, cv=folds, method="predict_proba")
        scores[f"Gradient boosting, {held_out} held out"] = predicted[:, 1]
        ours = [review.scores(truth.mask(truth.index.isin(test)))[test] for _, test in folds]
        scores[f"Review queue, {held_out} held out"] = pd.concat(ours).sort_index()
    return scores | {"Review queue, its own out-of-fold scores": review.scores(truth)}


def days(review: Review) -> Iterator[dict[str, Any]]:
    daily = replay(review)
    for day, row in daily.join(daily.cumsum().add_suffix("_so_far")).iterrows():
        yield {
            "Day": str(day),
            "Fakes in 50 checks": f"{row['found']:.0f}",
            "Forecast": "" if day == 1 else f"{row['forecast']:.0f}",
            "So far": f"{row['found_so_far']:.0f}",
            "So far, without learning": f"{row['without_learning_so_far']:.0f}",
        }


def main() -> None:
    precisions = {}
    for name, part in halves(read_listings("rental-scams").drop(columns=GIVE_AWAYS)).items():
        review = Review(part, "label")
        scores = without_labels(review) | with_labels(review, review.labels)
        precisions[name] = {way: f"{average_precision_score(review.labels, own):.3f}" for way, own in scores.items()}
    record("scams", pd.DataFrame(precisions).reset_index(names="Method").to_dict("records"))
    record("moderator", days(review))
