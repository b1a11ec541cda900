import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMRegressor
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from analysis_lib import InputError, Valuer, ratio_study, read_listings
from analysis_lib.listings.repeats import home_groups
from analysis_lib.valuation.appraisal import value_listings
from analysis_lib.valuation.features import ListingEncoder
from analysis_lib.valuation.linear import MOST_COLUMNS, most_telling
from analysis_lib.valuation.novelty import UnusualHomeWarning
from tests.simulated import simulate

pytestmark = pytest.mark.filterwarnings("ignore::analysis_lib.valuation.novelty.UnusualHomeWarning")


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


def widths(valuer, X):
    low, high = valuer.predict_interval(X).T
    return np.log(high / low)


def test_it_beats_default_lightgbm(valuer, history, new):
    both = pd.get_dummies(
        pd.concat([history, new]).drop(columns=["price", "listing_id"]).astype({"date": "int64"})
    ).to_numpy(float)
    plain = LGBMRegressor(verbose=-1, n_jobs=1).fit(both[: len(history)], np.log(history["price"]))
    assert (
        errors(valuer, new, new["price"]).std()
        < 0.98 * (plain.predict(both[len(history) :]) - np.log(new["price"])).std()
    )


def test_without_calibration_the_estimates_are_much_the_same_and_have_no_interval(valuer, history, new):
    quick = Valuer(calibrate=False).fit(history, history["price"]).valuations(new)
    assert np.abs(np.log(quick["estimate"] / valuer.predict(new))).mean() < 0.02
    assert quick[["low", "high"]].isna().all(axis=None)


def test_importing_it_leaves_a_users_warning_filter_in_force():
    code = "import warnings; warnings.simplefilter('ignore'); from analysis_lib import Valuer; warnings.warn('seen')"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stderr == b""


def test_intervals_cover_and_widen_where_prices_are_noisier(valuer, new):
    assert covered(valuer, new, new["price"]) == pytest.approx(0.9, abs=0.025)
    width = pd.Series(widths(valuer, new)).groupby(new["property_type"]).median()
    assert width["house"] > 1.4 * width["flat"]


@pytest.mark.parametrize("lacking", ["Method", "area"])
@pytest.mark.parametrize("how", ["absent", "blank", "half blank"])
def test_a_missing_column_neither_biases_nor_narrows(valuer, new, lacking, how):
    X = (
        new.drop(columns=lacking)
        if how == "absent"
        else new.assign(**{lacking: new[lacking].where((new.index >= 750) & (how != "blank"))})
    )
    assert valuer.absent_columns(X) == ([] if how == "half blank" else [lacking])
    assert abs(errors(valuer, X, new["price"])[:750].mean()) < 0.02
    assert covered(valuer, X, new["price"].where(new.index < 750)) * 2 == pytest.approx(0.9, abs=0.04)


def test_homes_with_no_date_are_valued_at_the_newest(valuer, history, new):
    newest = valuer.predict(new.assign(date=history["date"].max()))
    np.testing.assert_allclose(valuer.predict(new.drop(columns="date")), newest)
    np.testing.assert_allclose(valuer.predict(new.assign(date=pd.NaT)), newest)


def test_a_valuation_date_applies_to_every_home(history, new):
    dated = Valuer(valuation_date="2022-01-01").fit(history[:500], history["price"][:500])
    np.testing.assert_allclose(dated.predict(new), dated.predict(new.drop(columns="date")))
    then = new["price"] * np.exp(-(new["date"] - pd.Timestamp("2022-01-01")).dt.days / 3_000)
    assert abs(errors(dated, new, then).median()) < 0.03


def test_a_rising_market_is_carried_forward_and_the_interval_widens_with_time(valuer, new):
    soon = new.assign(date=pd.Timestamp("2024-05-01"))
    price = new["price"] * np.exp((soon["date"] - new["date"]).dt.days / 3_000)
    assert abs(errors(valuer, soon, price).median()) < 0.02
    assert covered(valuer, soon, price) > 0.87
    late = new.assign(date=pd.Timestamp("2030-01-01"))
    assert (widths(valuer, late) > 1.5 * widths(valuer, soon)).all()
    assert valuer.valuations(late)["warning"].str.contains("date is far outside").all()


def test_known_homes_are_valued_without_bias_and_without_their_own_price(history):
    rows = history[:600].assign(price=history["price"].mask(history.index == 0, 3 * history["price"]))
    valuer = Valuer().fit(rows, rows["price"])
    assert abs(errors(valuer, rows, rows["price"]).mean()) < 0.01
    assert errors(valuer, rows, history["price"][:600])[0] < np.log(1.5)
    np.testing.assert_array_equal(valuer.predict(rows.drop(columns="listing_id")), valuer.predict(rows))


def test_an_id_from_another_export_does_not_make_a_stranger_a_known_home(valuer, history, new):
    renumbered = new.assign(listing_id=history["listing_id"][: len(new)])
    assert np.mean(valuer.predict(renumbered) == valuer.predict(new)) > 0.995
    assert len(set(home_groups(pd.concat([history, renumbered])))) > len(history) + 0.995 * len(new)
    resold = history.assign(price=history["price"] + 1, area=history["area"] * 1.3)
    assert len(set(home_groups(pd.concat([history, resold])))) == len(history)


def test_slipped_prices_are_set_aside_and_teach_nothing(listings, new):
    slips = pd.Series(np.resize([1e3, 1e-3], 12), listings.index[::50])
    slipped = Valuer().fit(listings, listings["price"] * slips.reindex(listings.index, fill_value=1))
    assert slipped.set_aside_.index.tolist() == slips.index.tolist()
    sound = listings.drop(slips.index)
    np.testing.assert_allclose(slipped.predict(new), Valuer().fit(sound, sound["price"]).predict(new))


@pytest.mark.parametrize("telling", [True, False])
def test_few_rows_and_many_columns_do_no_worse_than_a_simple_baseline(telling):
    """The baseline is a line on log area, or the median where prices have nothing to do with the homes."""
    ratios = []
    for seed in range(4):
        random, rows = np.random.default_rng(seed), read_listings(simulate(440, seed))
        rows = rows.join(pd.DataFrame(random.normal(size=(440, 40))).add_prefix("noise "))
        y = np.log(rows["price"] if telling else random.permutation(rows["price"]))
        area = np.log(rows["area"])
        baseline = np.polyval(np.polyfit(area[:40], y[:40], 1), area[40:]) if telling else np.median(y[:40])
        ours = np.log(Valuer().fit(rows[:40], np.exp(y[:40])).predict(rows[40:]))
        ratios.append(np.linalg.norm(ours - y[40:]) / np.linalg.norm(baseline - y[40:]))
    assert np.mean(ratios) < 1.03


def test_other_units_are_refused_by_name(valuer, new):
    in_feet = simulate(20, 1).assign(area_m2=lambda t: t["area_m2"] * 10.76).rename(columns={"area_m2": "area"})
    for X in (read_listings(in_feet), read_listings(in_feet[:1]), new.assign(area=new["area"] * 10.76)):
        with pytest.raises(InputError, match=r"square feet.*area_unit"):
            valuer.predict(X)
    ringgit, euros = (
        read_listings(simulate(40).assign(price=lambda t, sign=sign: sign + t["price"].astype(str)))
        for sign in ("RM ", "€")
    )
    with pytest.raises(InputError, match="currency is RM and the new listings' is €"):
        Valuer().fit(ringgit, ringgit["price"]).predict(euros)
    np.testing.assert_array_equal(valuer.predict(new.assign(price=new["price"] / 100)), valuer.predict(new))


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


def test_without_coordinates_the_place_comes_from_a_region_an_address_or_a_map_grid(listings):
    def error(**place):
        X = listings.drop(columns=["latitude", "longitude", "region"]).assign(**place)
        valuer = Valuer().fit(X[:400], X["price"][:400])
        similar = valuer.comparables(X[400:].drop(columns="date"), 40)
        assert similar["comparable"].groupby("listing").nunique().eq(40).all()
        return errors(valuer, X[400:], X["price"][400:]).std()

    without = error()
    assert error(region=listings["region"]) < 0.8 * without
    assert error(address=listings.index.astype(str) + " High St, " + listings["region"]) < 0.8 * without
    assert error(easting=listings["longitude"] * 78_600, northing=listings["latitude"] * 111_200) < 0.65 * without


def test_it_is_a_scikit_learn_estimator(valuer, listings, new):
    assert cross_val_score(clone(valuer), listings, listings["price"], cv=2).min() > 0.8
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(valuer)).predict(new), valuer.predict(new))


@pytest.mark.parametrize("columns", [["region"], ["latitude", "longitude"], ["date", "bedrooms"]])
def test_a_history_of_thirty_homes_and_one_kind_of_column_is_enough(listings, columns):
    valued = Valuer().fit(listings[columns][:30], listings["price"][:30]).valuations(listings[30:])
    assert listings["price"][30:].between(valued["low"], valued["high"]).mean() > 0.75


def test_clear_messages(valuer, listings):
    with pytest.raises(InputError, match="at least 30 different homes"):
        Valuer().fit(listings[:10], listings["price"][:10])
    with pytest.raises(InputError, match="1 prices are missing, zero or negative"):
        Valuer().fit(listings, listings["price"].mask(listings.index == 0, 0))
    with pytest.raises(InputError, match="another index than the listings, or another order"):
        Valuer().fit(listings, listings["price"].sort_values())
    with pytest.raises(InputError, match="not all numbers"):
        Valuer().fit(listings, ["POA"] * len(listings))
    with pytest.raises(InputError, match="day or month first"):
        valuer.predict(listings.assign(date="03/04/2023"))
    with pytest.raises(InputError, match="share no useful column"):
        valuer.predict(pd.DataFrame({"colour": ["red"]}))
    with pytest.raises(InputError, match="coverage must be a share"):
        valuer.predict_interval(listings, 90)


@pytest.mark.filterwarnings("error")
def test_unusual_homes_get_a_warning_and_a_wider_interval(valuer, new):
    X = new.head(4).copy()
    X.loc[1, "area"], X.loc[2, "latitude"], X.loc[3, "property_type"] = 5_000, 47, "castle"
    assert value_listings(valuer, X)["warning"].tolist() == [
        "",
        "area is outside the history's range",
        "far from any known home",
        "property_type is not in the history",
    ]
    for method in (valuer.predict, valuer.predict_interval):
        with pytest.warns(UnusualHomeWarning, match=r"3 of 4 homes .* far from any known home \(1\)"):
            method(X)
    unusual, usual = (valuer.valuations(rows).eval("high / low") for rows in (X, new.head(4)))
    assert (unusual > usual).tolist() == [False, True, True, True]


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


def test_with_only_rooms_to_go_by_a_common_price_counts_each_time():
    random = np.random.default_rng(0)
    bedrooms, is_usual = random.integers(1, 4, 900), random.random(900) < 0.85
    price = 100_000 * bedrooms * np.where(is_usual, 1, random.uniform(1.2, 2, 900).round(3))
    valuer = Valuer().fit(pd.DataFrame({"bedrooms": bedrooms}), price)
    assert valuer.predict(pd.DataFrame({"bedrooms": [2]})) == pytest.approx(200_000, rel=0.12)


def test_a_wide_table_keeps_its_telling_columns_for_the_ridges():
    random = np.random.default_rng(0)
    table = (
        pd.DataFrame(random.normal(size=(300, 200)))
        .add_prefix("x")
        .assign(kind=random.choice(["a", "b"], 300), bedrooms=2)
    )
    listings = ListingEncoder().fit(table).transform(table)
    kept = most_telling(listings, table["x199"].to_numpy() + 2 * (table["kind"] == "a").to_numpy())
    assert (kept.numbers.shape[1], list(kept.codes)) == (MOST_COLUMNS - 1, ["kind"])
    assert {"x199", "bedrooms"} <= set(kept.numbers)
