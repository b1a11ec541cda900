import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis_lib import InputError, read_listings, review_queue
from analysis_lib.listings.cleaning import clean, without_impossible_values
from analysis_lib.listings.screening import price_faults
from tests.simulated import simulate

TOWN = read_listings(simulate(400)).astype({"price": float})


@given(st.dictionaries(st.integers(0, 399), st.sampled_from([1e3, 1e-3]), max_size=60))
def test_slips_cannot_hide_each_other(slips):
    slipped = TOWN.assign(price=TOWN["price"] * pd.Series(slips, TOWN.index, float).fillna(1))
    faults = price_faults(slipped)
    assert set(faults.index[faults != ""]) == set(slips)


def test_a_dear_enclave_and_a_mansion_are_part_of_the_market():
    market = TOWN.copy()
    market.loc[:9, ["region", "price"]] = pd.DataFrame({"region": "Island", "price": 50 * market["price"][:10]})
    market.loc[10, ["price", "area"]] *= np.array([45, 8])
    assert price_faults(market).eq("").all()


def test_half_rents_asks_which_and_market_answers():
    export = simulate(400)
    export.loc[:189, "price"] //= 250
    with pytest.raises(InputError, match=r"190 look like rents.*Set market"):
        price_faults(read_listings(export))
    faults = price_faults(read_listings(export, market="rent"))
    assert faults.tolist() == [""] * 190 + ["a sale among rents"] * 210


def test_yearly_rents_are_told_from_sales_by_their_period():
    prices = [f"${p:,}" if row > 9 else f"${p // 15:,} per annum" for row, p in enumerate(simulate(60)["price"])]
    assert (
        price_faults(read_listings(pd.DataFrame({"price": prices}))).tolist() == ["a rent among sales"] * 10 + [""] * 50
    )


def test_a_sale_in_bulk_is_found_without_an_id():
    sales = TOWN.drop(columns="listing_id")
    sales.loc[:4, ["price", "date", "region"]] = sales["price"][:5].sum(), sales["date"][0], sales["region"][0]
    assert price_faults(sales).ne("").to_numpy().nonzero()[0].tolist() == [0, 1, 2, 3, 4]


def test_a_token_price_teaches_nothing_and_is_still_scored():
    baited = TOWN.assign(price=TOWN["price"].mask(TOWN.index == 3, 1))
    assert clean(baited).left_out[3] == "a token price"
    queue = review_queue(baited)
    assert queue["score"].rank(ascending=False)[3] <= 5


def test_a_small_remote_group_survives_and_stray_coordinates_do_not():
    random = np.random.default_rng(0)
    mainland, canaries = random.normal([40, -3.7], 1, (20_000, 2)), random.normal([28.3, -16], 0.4, (150, 2))
    points = np.vstack([mainland, canaries, mainland[:40, ::-1], [[10.5, -66.9]] * 50, [[48.9, 22.4]]])
    kept = without_impossible_values(pd.DataFrame(points, columns=["latitude", "longitude"]))["latitude"].notna()
    assert (kept[:20_150].all(), kept[20_150:].any()) == (True, False)


def test_a_merge_erases_nothing_that_the_reader_was_told():
    export = simulate(400)
    export.loc[:199, "price"] //= 250
    export.loc[[3, 4], "property_type"] = "zorbyard"
    listings = read_listings(export, market="rent", words={"not_homes": {"vacant land": "zorbyard"}})
    merged = listings.merge(pd.DataFrame({"region": listings["region"].unique()}), how="left")
    assert (bool(listings.attrs), merged.attrs) == (True, {})
    left_out = clean(merged).left_out
    assert left_out.value_counts().to_dict() == {"a sale among rents": 200, "": 198, "vacant land": 2}
    pd.testing.assert_series_equal(left_out, clean(listings).left_out)
    pd.testing.assert_frame_equal(review_queue(merged), review_queue(listings))
    assert not {"chosen_market", "not_a_home"} & set(review_queue(merged).attrs["used"])
    pd.testing.assert_frame_equal(read_listings(merged), listings)


def test_a_data_sets_failed_bids_stay_out_after_a_merge(real_data):
    listings = read_listings("melbourne").head(2_000)
    merged = listings.merge(listings[["Method"]].drop_duplicates(), how="left")
    is_bid = clean(merged).left_out == "a bid, not a sale"
    assert is_bid.any()
    assert is_bid.equals(listings["Method"].isin(["PI", "VB"]))
    assert "a bid, not a sale" not in set(clean(merged, exclude={}).left_out)
