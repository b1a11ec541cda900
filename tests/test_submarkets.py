import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from analysis_lib import InputError, group_folds, read_listings, submarkets
from analysis_lib.studies import spain
from analysis_lib.valuation.contiguous import borders, merge_neighbours

LEVELS = {"Westfield": 0.5, "Midtown": 0.0, "Eastgate": 0.5}


def strip(n=1_500, levels=LEVELS):
    """Three districts in a row. The outer two have the same prices, and the middle one has the largest homes."""
    random = np.random.default_rng(0)
    east = random.uniform(0, 3, n)
    suburb = pd.Series(np.array(list(levels))[east.astype(int)], dtype="str")
    area = random.lognormal(4.5 + 0.5 * (suburb == "Midtown"), 0.3)
    price = 3_000 * area * np.exp(suburb.map(levels) + random.normal(0, 0.05, n))
    place = {"latitude": 45 + random.uniform(0, 0.02, n), "longitude": 7 + east / 20}
    return pd.DataFrame({"price": price, "area": area, **place, "Suburb": suburb})


def graph(pairs, n):
    return coo_array((np.ones(len(pairs)), tuple(pairs.T)), (n, n))


@given(st.integers(0, 999), st.integers(2, 30), st.integers(1, 6))
def test_merging_is_scikit_learns_ward_and_every_area_is_in_one_piece(seed, n, k):
    random, k = np.random.default_rng(seed), min(k, n)
    pairs, values = borders(random.normal(size=(n, 2))), random.normal(size=(n, 2))
    labels = merge_neighbours(values, np.ones(n), pairs, np.zeros(len(pairs), bool))[k - 1]
    expected = AgglomerativeClustering(k, connectivity=graph(pairs, n)).fit_predict(values)
    assert adjusted_rand_score(labels, expected) == 1
    assert connected_components(graph(pairs[np.equal(*labels[pairs].T)], n), directed=False)[0] == k


def test_planted_districts_are_found_named_and_priced():
    homes = strip()
    areas = submarkets(homes, 3)
    assert (areas == homes["Suburb"]).mean() > 0.95
    premium = spain.submarket_profiles(homes, homes["Suburb"].astype("category")).set_index("submarket")["premium"]
    assert np.log1p(premium["Westfield"]) - np.log1p(premium["Midtown"]) == pytest.approx(0.5, abs=0.02)
    assert 3 <= submarkets(homes).nunique() <= 6


def test_premises_that_are_no_homes_count_only_if_asked_for():
    shops = strip().assign(property_type="Shop")
    assert (submarkets(shops, 3, homes_only=False) == shops["Suburb"]).mean() > 0.95
    with pytest.raises(InputError):
        submarkets(shops, 3)


def test_large_homes_do_not_make_a_submarket():
    homes = strip(levels=dict.fromkeys(LEVELS, 0))
    assert spain.submarket_profiles(homes, submarkets(homes, 3))["premium"].abs().max() < 0.02


def test_an_island_stays_apart_from_a_mainland_of_the_same_prices():
    homes = strip()
    homes.loc[homes["longitude"] < 7.02, "longitude"] -= 0.3
    areas = submarkets(homes, 2)
    assert adjusted_rand_score(areas, homes["longitude"] < 7) == 1


def test_listings_without_a_price_or_a_position_still_get_an_area():
    homes = strip().set_axis([7] * 1_500)
    homes.iloc[:20, homes.columns.get_loc("price")] = np.nan
    homes.iloc[20:41, homes.columns.get_loc("latitude")] = np.nan
    homes.iloc[40, homes.columns.get_loc("Suburb")] = None
    areas = submarkets(homes, 3)
    assert areas.index.equals(homes.index)
    assert (areas[20:40].tolist(), areas.isna().sum()) == (homes["Suburb"][20:40].tolist(), 1)


def test_without_place_names_areas_take_directions_and_never_a_persons_or_a_streets_name():
    homes = strip().rename(columns={"Suburb": "agent"})
    homes["agent town"], homes["region"] = homes["agent"], homes["agent"].map("12 {} Road".format)
    homes["state"] = np.resize(["New", "Renovated"], len(homes))
    assert {"West", "Centre", "East"} == set(submarkets(homes, 3))


def test_an_area_that_the_file_does_not_name_takes_its_largest_town():
    homes = strip().drop(columns="Suburb")
    in_madrid = homes.assign(latitude=homes["latitude"] - 4.59, longitude=homes["longitude"] - 10.778)
    assert "Around Madrid" in set(submarkets(in_madrid, 3))


@pytest.mark.parametrize("place", [{"latitude": 45.0}, {"latitude": 45.0, "longitude": 7.0}])
def test_homes_in_a_row_or_on_one_spot_are_no_error(place):
    assert submarkets(strip(200).assign(**place)).notna().all()


@pytest.mark.parametrize(
    ("change", "k", "message"),
    [("latitude", None, "latitude"), ("price", None, "price"), ([], 0, "from 1 to"), ([], 999, "from 1 to")],
)
def test_what_cannot_be_done_is_said(change, k, message):
    with pytest.raises(InputError, match=message):
        submarkets(strip(200).drop(columns=change), k)


def test_submarkets_of_random_prices_gain_nothing_on_held_out_homes():
    homes = strip().assign(price=np.random.default_rng(1).lognormal(12, 0.3, 1_500))
    groups = pd.Series(homes.index)
    errors = spain.area_errors(homes, groups, [np.zeros(1_500, int)] * 3, group_folds(groups, 3, 0), k=40, seed=0)[
        "log_rmse"
    ]
    assert errors["Submarkets"] > errors["One market"] == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize(
    ("own", "ours"),
    [("submarket", ["split", "estimate"]), ("cluster", ["review_score"]), ("estimate", ["cluster", "submarket"])],
)
def test_a_files_own_column_survives_reading_back_and_ours_do_not(own, ours, tmp_path):
    saved = strip(50).assign(**{own: "theirs"}, **dict.fromkeys(ours, 1), left_out="")
    saved.to_csv(tmp_path / "listings.csv", index=False)
    listings = read_listings(tmp_path / "listings.csv")
    assert listings[own].eq("theirs").all()
    assert listings.columns.intersection([*ours, "left_out"]).empty


def test_a_files_own_submarket_column_survives_reading_back(tmp_path):
    strip(50).assign(submarket="theirs", split="train", left_out="").to_csv(tmp_path / "listings.csv", index=False)
    assert read_listings(tmp_path / "listings.csv")["submarket"].eq("theirs").all()


def test_a_moved_estimate_does_not_become_a_feature(tmp_path):
    strip(50).assign(estimate=1, split="train", left_out="").to_csv(tmp_path / "listings.csv", index=False)
    assert "estimate" not in read_listings(tmp_path / "listings.csv")
