import pandas as pd
import pytest

from analysis_lib import InputError, read_listings
from analysis_lib.listings.reading import read_source
from analysis_lib.studies.features import choose_features

HEADERS = {
    "price": ["sellPrice", "LISTING_PRICE", "Precio (€)", "Harga", "Monthly rent", "listing.price.value", "SALEPRICE"],
    "bedrooms": ["num_bed", "ROOMNUMBER", "Habitaciones", "Bilik Tidur", "No. of Bedrooms"],
    "bathrooms": ["BATHNUMBER", "Baños", "Bilik Air", "Nº de baños"],
    "parking": ["Car Parks", "parkingSpaces", "Car_Park", "Plazas de garaje"],
    "area": [
        "FLOOR_AREA",
        "sqft_living",
        "Superficie construida",
        "Keluasan",
        "m2",
        "sqft",
        "details.size",
        "Square Feet",
    ],
    "land_area": ["Landsize", "sqft_lot", "Keluasan Tanah"],
    "longitude": ["Longtitude", "lng", "geo.lon"],
    "region": ["Regionname", "Negeri", "zipcode", "Provincia"],
    "listing_id": ["listingId", "ASSETID", "id"],
}


def chosen(**table):
    return read_source(pd.DataFrame(table)).matched["header"].to_dict()


@pytest.mark.parametrize(("role", "header"), [(role, h) for role, hs in HEADERS.items() for h in hs])
def test_headers_are_matched_by_their_words(role, header):
    assert chosen(**{header: [2, 3]}) == {role: header}


@pytest.mark.parametrize(
    "header",
    [
        "price_per_m2",
        "UNITPRICE",
        "precio_m2",
        "PARKINGSPACEPRICE",
        "HASPARKINGSPACE",
        "agent_id",
        "seller_type",
        "garage_area",
        "Propertycount",
        "living_rooms",
    ],
)
def test_headers_about_something_else_have_no_role(header):
    assert chosen(**{header: [2, 3]}) == {}


def test_a_shared_prefix_is_ignored():
    assert set(chosen(x_size=[50, 60], x_rooms=[1, 2], x_type=["a", "b"])) == {"area", "bedrooms", "property_type"}


def test_rivals_are_ranked_by_header_and_contents():
    table = {
        "price_text": ["ask", "ask"], "price_usd_per_m2": [9, 8],  "sale_price": [500, 600],
        "suburb": ["a", "b"], "province": ["p", "q"], "state": ["A reformar", "En buen estado"],
    }  # fmt: skip
    assert chosen(**table) == {"price": "sale_price", "region": "province"}
    assert chosen(area=["North", "South"], garage=[True, False]) == {"region": "area"}


def test_a_tie_stops_only_what_needs_the_column():
    table = pd.DataFrame({"price_a": [1, 2], "price_b": [3, 4], "beds": [1, 2]})
    listings = read_listings(table)
    assert choose_features("spain", listings) == ["bedrooms"]
    with pytest.raises(InputError, match=r"""'price_a' and 'price_b'.*{"price": "price_a"}"""):
        read_source(table).require("price")
    assert read_listings(table, {"price": "PRICE_B"})["price"].tolist() == [3, 4]


def test_two_columns_under_one_header_tie():
    reading = read_source(pd.DataFrame([[1, 2]], columns=["price", "price"]))
    assert reading.unsettled["price"].startswith("'price' and 'price*' could each be the price")


def test_a_header_that_loses_its_own_name_is_kept():
    listings = read_listings(pd.DataFrame({"price": [1], "sold": [2]}), {"price": "sold"})
    assert listings.iloc[0].to_dict() == {"price": 2, "price (file)": 1}


@pytest.mark.parametrize(
    ("columns", "message"), [({"prise": "a"}, "Did you mean 'price'"), ({"price": "Kost"}, "Did you mean 'Cost'")]
)
def test_a_wrong_map_suggests_the_nearest(columns, message):
    with pytest.raises(InputError, match=message):
        read_listings(pd.DataFrame({"Cost": [1]}), columns)


def test_reading_twice_changes_nothing(listings):
    again = read_listings(listings)
    pd.testing.assert_frame_equal(again, listings)
