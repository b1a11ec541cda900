import pickle

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMRegressor
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from analysis_lib import InputError, Valuer, ratio_study, read_listings
from analysis_lib.valuation.evaluation import local_bias, price_drivers
from analysis_lib.valuation.leaks import price_leaks
from analysis_lib.valuation.new_listings import value_listings
from tests.simulated import simulate


def market(n, seed):
    """Simulated listings whose auctions fetch a third more."""
    table = simulate(n, seed).assign(id=lambda t: t["id"] + seed * 10**5)
    auction = np.random.default_rng(seed + 50).random(n) < 0.5
    return read_listings(
        table.assign(Method=np.where(auction, "auction", "private"), price=table["price"] * np.where(auction, 1.35, 1))
    )


@pytest.fixture(scope="module")
def history():
    return market(2_500, 0)


@pytest.fixture(scope="module")
def new():
    return market(1_500, 1)


@pytest.fixture(scope="module")
def valuer(history):
    return Valuer().fit(history, history["price"])


def errors(valuer, X, price):
    return np.log(valuer.predict(X) / price)


def covered(valuer, X, price):
    return price.between(*valuer.predict_interval(X).T).mean()


def test_it_beats_default_lightgbm(valuer, history, new):
    both = pd.get_dummies(
        pd.concat([history, new]).drop(columns=["price", "listing_id"]).astype({"date": "int64"})
    ).to_numpy(float)
    plain = LGBMRegressor(verbose=-1, n_jobs=1).fit(both[: len(history)], np.log(history["price"]))
    assert (
        errors(valuer, new, new["price"]).std()
        < 0.98 * (plain.predict(both[len(history) :]) - np.log(new["price"])).std()
    )


def test_intervals_cover_and_widen_where_prices_are_noisier(valuer, new):
    assert covered(valuer, new, new["price"]) == pytest.approx(0.9, abs=0.025)
    low, high = valuer.predict_interval(new).T
    width = pd.Series(np.log(high / low)).groupby(new["property_type"]).median()
    assert width["house"] > 1.4 * width["flat"]


@pytest.mark.parametrize("lacking", ["Method", "area"])
@pytest.mark.parametrize("how", ["absent", "blank", "half blank"])
def test_a_missing_column_neither_biases_nor_narrows(valuer, new, lacking, how):
    X = (
        new.drop(columns=lacking)
        if how == "absent"
        else new.assign(**{lacking: new[lacking].where((new.index >= 750) & (how != "blank"))})
    )
    assert valuer.absent_columns(X) == [lacking] * (how != "half blank")
    assert abs(errors(valuer, X, new["price"])[:750].mean()) < 0.02
    assert covered(valuer, X, new["price"].where(new.index < 750)) * 2 == pytest.approx(0.9, abs=0.04)


def test_homes_with_no_date_are_valued_at_the_newest_or_the_chosen_one(valuer, history, new):
    newest = valuer.predict(new.assign(date=history["date"].max()))
    np.testing.assert_allclose(valuer.predict(new.drop(columns="date")), newest)
    np.testing.assert_allclose(valuer.predict(new.assign(date=pd.NaT)), newest)
    earlier = Valuer(valuation_date="2022-01-01").fit(history[:500], history["price"][:500])
    assert np.median(earlier.predict(new.drop(columns="date")) / newest) == pytest.approx(
        np.exp(-730 / 3_000), abs=0.04
    )


def test_a_listing_is_valued_the_same_alone_or_among_others(valuer, new):
    X = new.head(30).assign(area=new["area"].mask(new.index == 0))
    assert [valuer.predict(X.iloc[[i]])[0] for i in (0, 1)] == pytest.approx(valuer.predict(X)[:2], rel=1e-4)


def test_comparables_are_near_alike_and_never_the_home_itself(valuer, history):
    for X in (
        history.head(50),
        history.head(50).drop(columns="listing_id"),
        history.head(50).set_axis(range(9_000, 9_050)),
    ):
        similar = valuer.comparables(X)
        assert len(similar) == 250
        assert (similar["comparable"].to_numpy() != np.arange(50).repeat(5)).all()
    assert similar["price"].tolist() == history["price"][similar["comparable"]].tolist()
    assert similar["km"].median() < 3
    assert np.median(np.abs(np.log(similar["area"].to_numpy() / X["area"].to_numpy().repeat(5)))) < 0.15


def test_the_guard_finds_leaks_by_what_they_hold(history):
    price, random = history["price"], np.random.default_rng(0)
    leaks = {
        "a": (price / history["area"]).round(),
        "b": np.log(price),
        "c": price.map("about ${:,.0f}".format).astype("str"),
        "d": pd.qcut(price, 4, labels=list("wxyz")).astype("str"),
        "e": random.permutation(len(price)),
        "f": (0.03 * price).where(history.index % 3 == 0),
    }
    honest = {"g": history["area"] * random.uniform(0.8, 0.9, len(price)), "h": random.integers(1900, 2020, len(price))}
    assert set(price_leaks(history.assign(**leaks, **honest), price.to_numpy())) == {"listing_id", *leaks}


@pytest.mark.parametrize("place", ["region", "address"])
def test_without_coordinates_the_place_comes_from_the_region_or_address(place, listings):
    rows = listings.drop(columns=["latitude", "longitude"])
    if place == "address":
        rows = rows.assign(address=rows.index.astype(str) + " High St, " + rows["region"]).drop(columns="region")
    with_place, without = (
        errors(Valuer().fit(X[:400], X["price"][:400]), X[400:], X["price"][400:]).std()
        for X in (rows, rows.drop(columns=place))
    )
    assert with_place < 0.8 * without


def test_it_is_a_scikit_learn_estimator(valuer, listings, new):
    assert cross_val_score(clone(valuer), listings, listings["price"], cv=2).min() > 0.8
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(valuer)).predict(new), valuer.predict(new))


def test_clear_messages(valuer, listings):
    with pytest.raises(InputError, match="at least 30 different homes"):
        Valuer().fit(listings[:10], listings["price"][:10])
    with pytest.raises(InputError, match="1 prices are missing, zero or negative"):
        Valuer().fit(listings, listings["price"].mask(listings.index == 0, 0))
    with pytest.raises(InputError, match="share no useful column"):
        valuer.predict(pd.DataFrame({"colour": ["red"]}))
    with pytest.raises(InputError, match="coverage must be a share"):
        valuer.predict_interval(listings, 90)


def test_unusual_homes_get_a_warning(valuer, history):
    X = history.head(4).copy()
    X.loc[1, "area"], X.loc[2, "latitude"], X.loc[3, "property_type"] = 5_000, 47, "castle"
    assert value_listings(valuer, X)["warning"].tolist() == [
        "",
        "area is outside the history's range",
        "far from any known home",
        "property_type is not in the history",
    ]


def test_shap_finds_what_was_simulated(valuer, new):
    sizes = price_drivers(valuer, new, 20, 0).abs().mean()
    assert set(sizes.nlargest(3).index) == {"area", "location", "Method"}
    assert sizes["parking"] < 0.01


def test_the_ratio_study_by_hand():
    estimate, price = np.array([80, 220, 400.0]), np.array([100, 200, 400])
    slope = np.polyfit(np.log2([90, 210, 400]), [-0.2, 0.1, 0], 1)[0]
    assert ratio_study(estimate, price).tolist() == pytest.approx([1, 10, 2.9 / 3, slope])
    with pytest.raises(InputError, match="above zero"):
        ratio_study([1, 2], [0, 2])


def test_a_new_place_or_category_is_not_valued_like_a_blank():
    """Blank coordinates and agents mark cheap homes here, and every new home has unseen ones."""
    history, new = read_listings(simulate(3_000)), read_listings(simulate(600, seed=1).drop(columns="id"))
    blank = history.index % 4 == 0
    history["Agent"] = pd.Series([f"agent {i % 700}" for i in history.index]).mask(blank)
    history.loc[blank, ["latitude", "longitude"]] = np.nan
    history.loc[blank, "price"] *= 0.6
    valuer = Valuer().fit(history, history["price"])
    assert abs(errors(valuer, new.assign(Agent="a new agent"), new["price"]).median()) < 0.02


def test_local_bias_is_the_typical_squares_median_error():
    scored = pd.DataFrame({"latitude": np.repeat([0.0, 1, 2, 3], [20, 20, 20, 1]), "longitude": 0.0, "price": 100})
    assert local_bias(scored.assign(estimate=np.repeat([110, 80, 100, 900], [20, 20, 20, 1]))) == pytest.approx(0.1)
