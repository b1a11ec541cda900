"""Nothing fitted sees a test fold: changing the held-out rows changes nothing that was learned."""

import numpy as np
import pytest
from lightgbm import LGBMRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from analysis_lib import OrderedKMeans, review_queue
from analysis_lib.models.validation import group_folds
from analysis_lib.studies.spain import location
from analysis_lib.valuation.comparables import comparable_features
from tests.running import run_notebook
from tests.simulated import simulate

FOLD = np.arange(400), np.arange(400, 600)


def record_fits(monkeypatch, kind):
    seen, fit = [], kind.fit
    monkeypatch.setattr(kind, "fit", lambda self, X, *a, **k: seen.append(set(X.index)) or fit(self, X, *a, **k))
    return seen


def test_spains_test_of_location_is_fitted_inside_the_fold(listings, monkeypatch):
    clusterer, X = make_pipeline(StandardScaler(), OrderedKMeans(3)), listings[["area", "latitude", "longitude"]]
    seen = record_fits(monkeypatch, type(clusterer))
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
    assert (len(seen), len(boosted)) == (4, 28)
    seen += boosted
    assert all(rows <= set(FOLD[0]) for rows in seen)


def test_comparables_do_not_use_held_out_prices(listings):
    X, y = listings[["area", "latitude", "longitude"]], np.log(listings["price"].to_numpy())
    before, after = (
        comparable_features(X, prices, np.arange(600), FOLD[0]) for prices in (y, np.r_[y[:400], y[400:] + 5])
    )
    np.testing.assert_array_equal(before, after)


RECORDED = r"""
seen, plain_fit = set(), {kind}.fit
{kind}.fit = lambda self, X, *rest: seen.add(tuple(X.index)) or plain_fit(self, X, *rest)
\g<0>
{kind}.fit = plain_fit
page.say("Fitted on the folds alone:", str(seen == {{tuple({rows}.index[train]) for train, _ in folds}}))"""


@pytest.mark.parametrize(
    ("study", "kind", "rows"),
    [
        ("spain", "type(clusterer)", "priced"),
        ("victoria", "type(encoder)", "tuning"),
        ("malaysia", "type(coder)", "real"),
    ],
)
def test_a_notebook_fits_its_clusters_or_encoder_inside_each_fold(study, kind, rows, tmp_path):
    the_cell = r"(?s)\A.*folds = group_folds.*"
    outcome = run_notebook(study, simulate(200), tmp_path, replace=[(the_cell, RECORDED.format(kind=kind, rows=rows))])
    assert "Fitted on the folds alone: True" in outcome.html


def test_a_listings_expected_price_ignores_its_own_price(listings):
    cut = listings.assign(price=listings["price"].mask(listings.index == 5, 1_000))
    assert review_queue(cut)["expected_price"][5] == review_queue(listings)["expected_price"][5]
