"""Nothing fitted sees a test fold: changing the held-out rows changes nothing that was learned."""

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from analysis_lib import OrderedKMeans, review_queue
from analysis_lib.models.validation import group_folds
from analysis_lib.studies import malaysia, spain, victoria
from analysis_lib.studies.malaysia import PaperCoder
from analysis_lib.studies.spain import location
from analysis_lib.studies.victoria import StudyEncoder
from analysis_lib.valuation.comparables import comparable_features

FOLD = np.arange(400), np.arange(400, 600)


def record_fits(monkeypatch, kind):
    seen, fit = [], kind.fit
    monkeypatch.setattr(kind, "fit", lambda self, X, *a, **k: seen.append(set(X.index)) or fit(self, X, *a, **k))
    return seen


def test_spains_clusters_are_fitted_inside_the_fold(listings, monkeypatch):
    clusterer, X = make_pipeline(StandardScaler(), OrderedKMeans(3)), listings[["area", "latitude", "longitude"]]
    seen = record_fits(monkeypatch, type(clusterer))
    spain.clusters_by_fold(clusterer, X, [FOLD])
    booster, homes = LGBMRegressor(n_estimators=3, random_state=0, verbose=-1), listings.index.to_series()
    boosted = record_fits(monkeypatch, LGBMRegressor)
    monkeypatch.setattr(
        location, "group_folds", lambda groups, n, seed: [FOLD] * 2 if n == 2 else group_folds(groups, n, seed)
    )
    location.location_errors(
        booster,
        X,
        listings["price"],
        homes,
        grid={"num_leaves": [2, 4]},
        clusterer=clusterer,
        centre_counts=[2],
        n_folds=2,
    )
    assert (len(seen), len(boosted)) == (5, 28)
    seen += boosted
    assert all(rows <= set(FOLD[0]) for rows in seen)


def test_comparables_do_not_use_held_out_prices(listings):
    X, y = listings[["area", "latitude", "longitude"]], np.log(listings["price"].to_numpy())
    before, after = (
        comparable_features(X, prices, np.arange(600), FOLD[0]) for prices in (y, np.r_[y[:400], y[400:] + 5])
    )
    np.testing.assert_array_equal(before, after)


def test_victorias_encoder_is_fitted_inside_the_fold(listings, monkeypatch):
    seen, homes = record_fits(monkeypatch, StudyEncoder), pd.Series(np.arange(600) // 2)
    encoder = StudyEncoder(["bedrooms", "region"], 4)
    victoria.score_folds({"mean": DummyRegressor()}, encoder, listings, homes, group_folds(homes, 3, 0))
    assert seen == [set(train) for train, _ in group_folds(homes, 3, 0)]


def test_malaysias_gap_filler_is_fitted_inside_the_fold(listings, monkeypatch):
    seen, model = (record_fits(monkeypatch, PaperCoder), make_pipeline(PaperCoder(["area"]), DummyClassifier()))
    malaysia.classifier_scores({"m": model}, {"t": (listings, listings["parking"].gt(0).astype(int))}, [FOLD])
    assert seen == [set(FOLD[0])]


def test_a_listings_expected_price_ignores_its_own_price(listings):
    cut = listings.assign(price=listings["price"].mask(listings.index == 5, 1_000))
    assert review_queue(cut)["expected_price"][5] == review_queue(listings)["expected_price"][5]
