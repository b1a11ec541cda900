import numpy as np
import pandas as pd
import pytest

from analysis_lib import InputError, read_listings
from analysis_lib.listings.cleaning import clean, flag_outliers
from analysis_lib.listings.repeats import home_groups, identifier_columns
from analysis_lib.studies.features import choose_features
from analysis_lib.studies.malaysia import PaperCoder, fill_gaps
from analysis_lib.studies.malaysia.gazetteer import fill_places


def test_every_row_is_used_or_has_a_reason(listings):
    listings.loc[0:3, "property_type"] = ["Residential Land", "Office", "House and land", "Landed house"]
    listings.loc[[0, 4], "bedrooms"] = np.nan
    listings.loc[5, "area"], listings.loc[6, "longitude"], listings.loc[7, "area"] = (1.4, -86.9, 9_000)
    homes, left_out, _ = clean(listings, ["bedrooms", "area", "longitude"], outliers=["area"])
    assert left_out[:8].tolist() == [
        "vacant land",
        "commercial premises",
        "",
        "",
        "no bedrooms",
        "impossible area",
        "impossible longitude",
        "outlying area",
    ]
    assert homes.index.equals(left_out.index[left_out == ""])
    assert listings.loc[5, "area"] == 1.4


def test_an_outlier_must_fail_all_three_tests():
    rows = pd.DataFrame({"bathrooms": [2] * 900 + [3] * 98 + [0, 50], "latitude": [40] * 995 + [28] * 5})
    rows["area"] = np.r_[np.linspace(50, 150, 998), 1, 5_000]
    flags = flag_outliers(rows, rows.columns)
    assert {name: list(flags.index[flags[name]]) for name in flags} == {"bathrooms": [999], "area": [998, 999]}


def test_too_few_rows_says_where_they_went(listings):
    listings.loc[10:, "price"] = np.nan
    with pytest.raises(InputError, match=r"Only 10 of 600.*590 for 'no price'"):
        clean(listings, ["price"])


def test_a_constant_price_is_named(listings):
    with pytest.raises(InputError, match="same price"):
        choose_features("victoria", listings.assign(price=1))


def test_features_adapt_unless_they_are_named(listings):
    listings.loc[100:, "parking"], listings["property_type"] = np.nan, "flat"
    assert choose_features("victoria", listings) == ["bedrooms", "bathrooms", "region"]
    for study, named, message in [
        ("spain", "tenure", "lacks"),
        ("spain", "price", "never"),
        ("spain", "region", "numbers"),
    ]:
        with pytest.raises(InputError, match=message):
            choose_features(study, listings, [named])


@pytest.mark.parametrize(
    ("shared", "same"),
    [
        ({"listing_id": "7"}, True),
        ({"price": 100}, True),
        ({"address": "68 Studley St", "property_type": "house"}, True),
        ({"address": "4/68 Studley St", "property_type": "flat"}, True),
        ({"description": "A bright corner home with a view over the old harbour."}, True),
        ({"address": "68 Studley St", "property_type": "flat"}, False),
        ({"address": "Marina Towers, Penang"}, False),
        ({"address": "68 Studley St", "bedrooms": [2, 3]}, False),
        ({"latitude": 3.1, "longitude": 101.7}, False),
        ({"description": "Nice flat"}, False),
    ],
)
def test_what_makes_two_rows_one_home(shared, same):
    homes = home_groups(pd.DataFrame({"price": [100, 200], "bedrooms": [2, 2], **shared}))
    assert (homes[0] == homes[1]) == same


def test_identifiers_are_found_by_what_they_hold(listings):
    table = listings.assign(a=range(600), b=[f"u{i}@example.org" for i in range(600)], c=listings["area"] * 2)
    assert identifier_columns(table.astype({"b": "str"})) == ["listing_id", "a", "b"]


def test_gaps_are_filled_from_the_description_and_nothing_is_overwritten():
    text = [
        "3 bedrooms, 2 bilik air, land area 5,000 sq ft, built-up 1,200 sq ft, FREEHOLD",
        "4 bilik tidur, 200 m to the LRT",
    ]
    filled, _ = fill_gaps(read_listings(pd.DataFrame({"Desc": text, "Bedroom": [-1, 2]})), None)
    assert filled.loc[0, ["bedrooms", "bathrooms", "tenure"]].tolist() == [3, 2, "Freehold"]
    assert filled["area"].tolist() == pytest.approx([111.48, np.nan], abs=0.01, nan_ok=True)
    assert filled.loc[1, "bedrooms"] == 2


def test_the_coder_fills_by_property_type_from_its_training_rows():
    train = read_listings(
        pd.DataFrame(
            {
                "property_type": list("aaabb"),
                "parking": [2, 2, 5, 1, 1],
                "area": [10, 20, 90, 7, 9],
                "tenure": ["x", "y", None, "x", "x"],
            }
        )
    )
    new = read_listings(pd.DataFrame({"property_type": list("abc"), "tenure": [None, "y", "z"]})).assign(
        parking=np.nan, area=np.nan
    )
    coded = PaperCoder(["parking", "area", "tenure"]).fit(train).transform(new)
    assert coded.to_numpy().tolist() == [[2, 20, 0], [1, 8, 2], [1, 10, -1]]


def test_names_from_all_over_the_world_are_not_guessed_at():
    listings = read_listings(pd.DataFrame({"suburb": ["Ipoh", "Zwolle", "Kisumu", "Sapporo"]}))
    assert "latitude" not in fill_places(listings)[0]


def test_the_gazetteer_finds_towns_and_states():
    addresses = [
        "12 Jalan Ipoh, 47500 Subang Jaya, Selangor",
        "Taman Canning, Ipoh, Perak",
        "George Town, Pulau Pinang",
        "zzz",
    ]
    filled, note = fill_places(read_listings(pd.DataFrame({"Address": addresses})))
    assert filled["region"][:3].tolist() == ["Selangor", "Perak", "Pulau Pinang"]
    assert filled["latitude"][:3].tolist() == pytest.approx([3.04, 4.58, 5.41], abs=0.1)
    assert "matched 75% of the 4 listings" in note
    assert "matched 0%" in fill_places(pd.DataFrame({"address": ["zzz"]}))[1]
