"""What the valuer's notebook adds to the valuer: comparables, explanations, indices and the backtest."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lightgbm import LGBMRegressor
from sklearn.metrics.pairwise import haversine_distances

from analysis_lib import (
    Hedonic,
    InputError,
    OnListings,
    Valuer,
    appraise,
    backtest,
    by_segment,
    feature_worth,
    held_out_estimates,
    morans_i,
    price_index,
    read_listings,
    read_source,
    value_listings,
)
from analysis_lib.valuation.appraisal import typed_home
from analysis_lib.valuation.backtesting import later_periods, value_held_out
from analysis_lib.valuation.ratios import accuracy, is_outlying
from tests.simulated import simulate

TOWN = read_listings(simulate(700))
NEW = read_listings(simulate(40, seed=1)).drop(columns="listing_id")
# The simulated town's prices rise by this much a quarter, in logs.
DRIFT = 91.3 / 3_000


@pytest.fixture(scope="module")
def valuer():
    return Valuer().fit(TOWN, TOWN["price"])


@given(st.integers(0, 39), st.dates(pd.Timestamp("2021-12-01").date(), pd.Timestamp("2024-06-01").date()))
def test_comparables_are_past_sales_and_the_close_ones_are_all_found(valuer, row, date):
    home, date = NEW.iloc[[row]].assign(date=pd.Timestamp(date)), pd.Timestamp(date)
    found = valuer.comparables(home)
    km = 6_371 * haversine_distances(*(np.radians(t[["latitude", "longitude"]]) for t in (TOWN, home)))[:, 0]
    is_past = TOWN["date"] <= date
    is_close = is_past & ((date - TOWN["date"]).dt.days <= 365) & (km <= 2)
    is_close &= (TOWN["area"] / home["area"].iloc[0] - 1).abs() <= 0.2
    assert (len(found), found["close"].sum()) == (min(5, is_past.sum()), min(5, is_close.sum()))
    assert is_past[found["comparable"]].all()
    assert found["km"].tolist() == pytest.approx(km[found["comparable"]].tolist(), abs=0.01)


def test_a_home_is_never_its_own_comparable_and_prices_are_moved_to_the_date(valuer):
    found = valuer.comparables(TOWN.assign(date=TOWN["date"].max()))
    assert not (found["comparable"] == found.index.get_level_values("listing")).any()
    assert found["listing_id"].tolist() == TOWN["listing_id"][found["comparable"]].tolist()
    quarters = (TOWN["date"].max() - found["date"]).dt.days / 91.3
    assert np.log(found["adjusted_price"] / found["price"]).tolist() == pytest.approx(
        (DRIFT * quarters).tolist(), abs=0.04
    )


def test_the_parts_add_up_belong_to_the_row_and_follow_the_area(valuer):
    parts = valuer.explain(NEW)
    np.testing.assert_allclose(parts.sum(axis=1), valuer.valuations(NEW)["estimate"])
    pd.testing.assert_frame_equal(valuer.explain(NEW.iloc[[7, 3]]), parts.iloc[[7, 3]])
    assert parts["area"].corr(NEW["area"]) > 0.8
    # Parking has no part in the simulated prices.
    assert parts["parking"].abs().mean() < parts["area"].abs().mean() / 10
    assert valuer.explain(NEW[:0]).empty


def test_every_row_comes_back_in_order_with_a_value_or_a_reason(valuer):
    new = NEW.head(4).set_axis(list("dcba"))
    new.loc["c", "property_type"], new.loc["b", new.columns != "price"], new.loc["a", "bedrooms"] = "Land", np.nan, 15
    values = value_listings(valuer, new)
    assert values["warning"].tolist()[1:3] == ["not valued: vacant land", "not valued: no detail that the history has"]
    assert (values["estimate"].notna().tolist(), values["confidence"]["a"]) == ([True, False, False, True], "low")
    assert value_listings(valuer, new[1:3])["estimate"].isna().all()
    assert values["estimate"]["d"] == value_listings(valuer, new[:1].drop(columns="price"))["estimate"]["d"]


def test_a_typed_home_is_in_the_files_unit():
    history = read_source("king-county")
    typed = typed_home(history, {"area": 1000, "zipcode": 98103, "grade": 7})
    assert typed.listings.iloc[0].to_dict() == {"area": pytest.approx(92.903), "region": "98103", "grade": 7}
    assert "square feet" in typed.notes[0]
    for home, message in [({"bedroms": 3}, "Did you mean 'bedrooms'"), ({"bedrooms": "lots"}, "cannot be 'lots'")]:
        with pytest.raises(InputError, match=message):
            typed_home(history, home)


def test_the_index_follows_the_market_and_not_the_mix():
    sales = read_listings(simulate(8_000))
    is_late = sales["date"] >= "2023"
    sales = sales[~is_late | (sales["area"] > 120)]
    index, truth = price_index(sales, compare=True), 100 * np.exp(DRIFT * np.arange(8))
    assert index["index"].tolist() == pytest.approx(truth.tolist(), rel=0.025)
    assert index["sales"].sum() == len(sales)
    assert index["median_price"].iloc[-1] > 1.2 * truth[-1]


def test_an_empty_period_and_a_thin_region_get_wider_intervals():
    sales = TOWN[TOWN["date"].dt.to_period("Q") != "2023Q1"]
    index = price_index(sales).set_index("period")
    width = index["high"] - index["low"]
    assert (index["sales"]["2023Q1"], width.idxmax()) == (0, pd.Period("2023Q1"))
    assert index["low"]["2023Q1"] < 100 * np.exp(4 * DRIFT) < index["high"]["2023Q1"]
    by_region = price_index(sales, by="region").assign(width=lambda table: table["high"] - table["low"])
    totals = by_region.groupby("region")[["sales", "width"]].sum()
    assert len(by_region) == 8 * 16
    assert totals["width"][totals["sales"].idxmin()] > totals["width"][totals["sales"].idxmax()]
    with pytest.raises(InputError, match="needs the column 'date'"):
        price_index(sales.drop(columns="date"))


def test_singapores_index_follows_the_official_one(real_data):
    official = read_listings("singapore-index")
    ours = price_index(read_listings("singapore")).set_index("period")["index"]
    gaps = np.log(ours / official.set_index(official["date"].dt.to_period("Q"))["index"]).dropna()
    assert (len(gaps), gaps.std() < 0.012) == (32, True)


def test_repeat_sales_by_hand():
    dates = pd.to_datetime(["2020-06-01", "2021-06-01", "2021-06-01", "2022-06-01"] * 20)
    home = np.arange(80) // 2
    sales = pd.DataFrame(
        {"date": dates, "price": np.tile([100, 110, 500, 600], 20) * (1_000 + home), "area": 50 + home}
    )
    resold, once = (
        price_index(sales.assign(listing_id=ids.astype(str)), freq="Y", compare=True) for ids in (home, np.arange(80))
    )
    assert resold["repeat_sales"].tolist() == pytest.approx([100, 110, 132])
    assert once["repeat_sales"].isna().all()


def test_a_column_that_is_the_calendar_in_disguise_leaves_the_index_alone():
    disguised = TOWN.assign(months=TOWN["date"].dt.year * 12 + TOWN["date"].dt.month)
    assert price_index(disguised)["index"].tolist() == pytest.approx(price_index(TOWN)["index"].tolist(), rel=0.002)


@pytest.mark.parametrize(("day_first", "month"), [(True, 4), (False, 3)])
def test_the_valuation_date_is_read_in_the_files_order_of_day_and_month(day_first, month):
    reading = read_source(simulate(60), day_first=day_first)
    found = appraise(Valuer(), reading, reading.listings, home={"area": 90}, valuation_date="03/04/2023")
    assert found.values["valuation_date"].dt.month.tolist() == [month]
    assert f"at 2023-0{month}-" in found.summary(None, None)[0]


def test_only_too_few_homes_make_held_out_estimates_blank():
    groups = TOWN.index.to_series()
    assert held_out_estimates(Valuer(), TOWN[:40], groups, n_folds=2, seed=0).isna().all()
    with pytest.raises(InputError, match="is not a date"):
        held_out_estimates(Valuer(valuation_date="soon"), TOWN, groups, n_folds=2, seed=0)


def test_a_detailed_backtest_takes_any_models_and_keeps_the_sales_labels():
    sales = TOWN[:300].set_axis(range(1_000, 1_300))
    test = backtest(sales, 1, "Q", models={"Valuer": Valuer(), "Line": Hedonic()}, details=True)
    assert (test.by_period["period"][0], list(test.overall.index)) == ("2023Q4", ["Valuer", "Line"])
    assert test.estimates["price"].equals(sales["price"][sales["date"] >= "2023-10"])
    assert by_segment(test.estimates)["price_band"]["sales"].sum() == len(test.estimates)
    assert backtest(sales, 0, details=True) is None


def test_no_value_changes_when_a_merge_erases_the_units(valuer):
    bare = NEW.copy()
    bare.attrs = {}
    pd.testing.assert_frame_equal(value_listings(valuer, bare), value_listings(valuer, NEW))


def test_a_backtest_sees_only_the_past():
    groups = pd.Series(np.arange(700) % 600)
    folds = later_periods(TOWN, groups, 2, "Q", 0)
    assert list(folds) == ["2023Q3", "2023Q4"]
    for past, held in folds.values():
        assert TOWN["date"][past].max() < TOWN["date"][held].min()
        assert set(groups[past]).isdisjoint(groups[held])
    changed = TOWN.assign(price=TOWN["price"].mask(TOWN["date"] >= "2023-07", 9 * TOWN["price"]))
    models = {"Valuer": Valuer(), "Hedonic": Hedonic(), "Trees": OnListings(LGBMRegressor(verbose=-1))}
    before, after = (value_held_out(models, sales, {"2023Q3": folds["2023Q3"]}, 0.9) for sales in (TOWN, changed))
    pd.testing.assert_frame_equal(before.drop(columns="price"), after.drop(columns="price"))


def test_without_dates_a_backtest_says_that_it_uses_folds():
    table = backtest(TOWN.drop(columns="date").head(200), periods=1)
    assert (set(table["period"]), table["sales"].tolist()) == ({"random fold 1"}, [50] * 3)
    assert table["median_error"].between(0.03, 0.2).all()


def test_one_wild_ratio_is_trimmed_and_counted():
    price = pd.Series(np.linspace(100, 500, 50))
    scored = pd.DataFrame({"price": price, "estimate": price * np.resize([0.95, 1.05], 50), "all": 1})
    scored = scored.assign(low=0.97 * scored["estimate"], high=1.06 * scored["estimate"])
    wild = pd.concat([scored, scored[:1].assign(estimate=9_000)])
    calm, found = (accuracy(table, "all").iloc[0] for table in (scored, wild))
    assert calm[["median_error", "within_10", "coverage", "cod"]].tolist() == pytest.approx([0.05, 1, 0.5, 5])
    assert (found["trimmed"], found["prb"]) == (1, pytest.approx(calm["prb"]))
    assert is_outlying(pd.Series([1.0] * 16 + [5, 6, 7, 8])).tolist() == [False] * 18 + [True] * 2


def test_morans_i_by_its_formula():
    scored = TOWN[:60].assign(
        latitude=lambda t: t["latitude"] - 45, estimate=lambda t: t["price"] * np.exp(t["longitude"])
    )
    points, z = (
        scored[["latitude", "longitude"]].to_numpy(),
        (scored["longitude"] - scored["longitude"].mean()).to_numpy(),
    )
    weights = np.linalg.norm(points[:, None] - points, axis=2).argsort().argsort()
    weights = (weights >= 1) & (weights <= 8)
    moran = morans_i(scored, 0)
    assert moran.tolist() == pytest.approx([60 / weights.sum() * z @ weights @ z / (z @ z), 1 / 200], abs=0.01)


def test_a_features_worth_is_its_simulated_one():
    sales = read_listings(simulate(5_000))
    sales["price"] *= 1.04 ** sales["parking"]
    worth, price = feature_worth(sales), sales["price"].median()
    truth = {"A parking space": 0.04, "A bathroom": 0, "10 m² of floor": (1 + 10 / sales["area"].median()) ** 0.85 - 1}
    for name, share in truth.items():
        assert worth["change"][name] / price == pytest.approx(share, abs=0.006)
        assert 0 < worth["high"][name] - worth["low"][name] < 0.02 * price
