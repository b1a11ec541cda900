"""The price model's parts, each against an answer that is worked out another way."""

import numpy as np
import pytest
from sklearn import linear_model

from analysis_lib import Valuer
from analysis_lib.valuation.features import ListingEncoder, Role
from analysis_lib.valuation.linear import Ridge
from analysis_lib.valuation.market_index import MarketIndex
from analysis_lib.valuation.neighbours import HomeSearch, Neighbours
from analysis_lib.valuation.similarity import Similarity


def test_the_ridge_is_about_as_good_as_leave_one_out():
    random = np.random.default_rng(0)
    X, slopes = random.normal(size=(1_200, 60)), random.normal(0, 0.15, 60)
    y = 3 + X @ slopes + random.normal(size=1_200)
    ours, theirs = (
        Ridge().fit(X[:200], y[:200], np.ones(60)),
        linear_model.RidgeCV(np.logspace(0, 4)).fit(X[:200], y[:200]),
    )
    assert np.std(ours.predict(X[200:]) - y[200:]) == pytest.approx(np.std(theirs.predict(X[200:]) - y[200:]), rel=0.02)


def test_the_similarity_learns_which_trait_matters():
    traits = np.random.default_rng(0).normal(size=(1_000, 9)).astype(np.float32)
    premium = np.sin(3 * traits[:, 5])
    candidates = Neighbours(np.ones((1_000, 50)), (np.arange(1_000)[:, None] + np.arange(1, 51)) % 1_000)
    similarity = Similarity(traits, premium, np.arange(1_000), candidates, 5)
    # The constant and the three scales of distance come first.
    assert similarity.costs[4:].argmax() == 2
    assert np.std(similarity.features(traits, candidates)[Role.PREMIUM, "weighted"] - premium) < premium.std() / 3


def test_the_search_equals_sorting_all_the_distances_and_skips_the_home_itself(listings):
    homes = ListingEncoder().fit(listings[["area"]]).transform(listings[["area"]])
    found = HomeSearch(homes, {"area": 0.5}).nearest(homes, 4, np.arange(len(listings)))
    steps = np.log1p(listings["area"].to_numpy()) / 0.5
    np.testing.assert_allclose(found.distances, np.sort(np.abs(steps[:, None] - steps))[:, 1:5], atol=1e-4)
    assert (found.homes != np.arange(len(listings))[:, None]).all()


@pytest.mark.parametrize(
    ("path", "next_half_year"),
    [
        (lambda years: 0.15 * years, 0.075),
        (lambda years: 0 * years, 0),
        (lambda years: -0.03 * np.cos(2 * np.pi * years), 0.06),
        (lambda years: -0.04 * np.cos(np.pi * years), 0),
    ],
)
def test_the_index_follows_the_market_and_carries_only_what_lasts(path, next_half_year):
    random = np.random.default_rng(0)
    years, grid = random.uniform(0, 5, 20_000), np.linspace(0.1, 4.9, 50)
    index = MarketIndex(years, path(years) + random.normal(0, 0.1, 20_000))
    assert np.std(index.level(grid) - path(grid)) < 0.006
    rise = np.diff(index.level(np.array([5, 5.5])))[0]
    assert rise == pytest.approx(next_half_year, abs=0.012)


def test_a_word_in_the_description_can_move_the_value(listings):
    is_renovated = np.random.default_rng(0).random(len(listings)) < 0.3
    text = np.where(is_renovated, "Newly renovated home, reference ", "Pleasant home, reference ")
    sales = listings.assign(description=text + listings.index.astype("str"))
    valuer = Valuer(calibrate=False, random_state=0).fit(sales[:500], (sales["price"] * (1 + 0.3 * is_renovated))[:500])
    renovated, plain = (valuer.predict(sales[500:].assign(description=own)) for own in ("Newly renovated", "Pleasant"))
    assert np.median(renovated / plain) == pytest.approx(1.3, abs=0.1)
