"""Small files with the headers and spellings of real exports, and invented values."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis_lib import InputError, read_listings
from analysis_lib.listings.cleaning import first_reason, unwanted
from analysis_lib.listings.columns import COLUMNS
from analysis_lib.listings.notes import ReadingWarning
from analysis_lib.listings.reading import read_source, require_columns
from analysis_lib.listings.screening import price_faults
from tests.simulated import as_typed, simulate

FOLDER = Path(__file__).parent / "data/exports"
FOOT = 0.3048**2
MADRID = {"latitude": 40.4169, "longitude": -3.71443}


def path(number):
    (found,) = FOLDER.glob(f"{number:02}_*")
    return found


def read(number, **options):
    return read_source(path(number), **options)


@pytest.mark.parametrize(
    ("number", "first_row"),
    [
        (1, {"price": 1.6e9, "area": 210, "land_area": 240, "bedrooms": 5}),
        (2, {"price": 3.88e7, "bedrooms": 5, "bathrooms": 4}),
        (3, {"price": 1_017_000, "area": 2260 * FOOT, "land_area": 6070.3, "latitude": 3, "longitude": 101.5}),
        (4, {"price": 882_000, "date": "2016-04", "property_type": "6 ROOM", "area": 210}),
        (5, {"area": 2260 * FOOT, "land_area": 2660 * FOOT, "date": "2023-01-15"}),
        (6, {"price": 2.4e6, "area": 210, "land_area": 497, "date": "2024-01-15", "property_type": "Appartement"}),
        (7, {"price": 3017, "offer": "rent", "property_type": None}),
        (10, {"price": 1_680_000, "area": 210, "bedrooms": 5, "parking": 2}),
        (11, {"price": 735_000, "area": 209.96, "land_area": 839.8, "date": "2025-06-01"}),
        (12, {"bedrooms": 5, "area": 3 * 435.6 * FOOT, "bathrooms": 4}),
        (14, {"area": 2260, "property_type": "1Fam", "parking": 1, "date": "2008-10", "address": None, "bedrooms": 5}),
        (15, {"property_type": "LAND", "price": 502_000, "date": "2025-03-01", "area": 2260 * FOOT}),
        (16, {"price": 661_000, "date": "2025-07-01"}),
        (17, {"price": 509_000, "date": "2021-05-13"}),
        (18, {"region": "Centre", "price": 214}),
        (19, {"price": 395_000}),
        (20, {"price": 395_000}),
        (21, {**MADRID, "property_type": None}),
        (22, {**MADRID, "property_type": None, "price": 395_000, "area": 162}),
        (23, {**MADRID, "listing_id": "A0"}),
        (24, {"parking": None, "listing_id": None, "property_type": None}),
    ],
)
def test_the_first_row_and_the_number_of_rows(number, first_row):
    reading = read(number)
    listings = reading.listings
    assert (len(listings), reading.unsettled) == (39 if number == 11 else 40, {})
    for name, expected in first_row.items():
        found = listings[name][0] if name in listings else None
        expected = pd.Timestamp(expected) if name == "date" else expected
        assert found == (pytest.approx(expected, rel=1e-4) if isinstance(expected, float) else expected), name


@pytest.mark.parametrize(
    ("number", "reasons"),
    [
        (5, ["commercial premises"] * 2 + ["parking or storage"] + ["a token price"] * 2),
        (6, ["one sale repeated for each of its homes"] * 6),
        (7, ["a rent among sales"] * 10),
        (10, ["a sale among rents"] * 5),
        (13, ["vacant land"] * 3 + ["parking or storage"] * 5),
        (15, ["vacant land"] * 2),
        (17, ["vacant land"] * 3),
        *((number, []) for number in (1, 2, 3, 4, 11, 12, 14, 16, 18)),
    ],
)
def test_only_the_first_rows_are_left_out(number, reasons):
    listings = read(number).listings
    found = first_reason(unwanted(listings), price_faults(listings))
    assert found.tolist() == reasons + [""] * (len(found) - len(reasons))


def test_local_multipliers_and_units():
    assert read(1).listings["price"][7] == 7.2e8
    reading = read(2)
    assert (reading.listings["area"][:3] / reading.listings["area"][0]).tolist() == pytest.approx([1, 2, 16])
    assert (reading.listings["price"][2], "A marla differs" in " ".join(reading.notes)) == (1.2e9, True)
    assert read(12).listings["area"][[1, 3]].tolist() == pytest.approx([24 * 1089 * FOOT, 2174 * FOOT])


def test_an_unknown_header_is_still_the_header():
    with pytest.warns(ReadingWarning, match="Set columns"):
        listings = read_listings(path(8))
    assert (len(listings), "楼房名称" in listings) == (40, True)
    with pytest.raises(InputError, match="columns entry"):
        require_columns(listings, ["price"], "The study")
    assert read(8, columns={"price": "价格（套/万元）"}).listings["price"][0] == 1_947_000


def test_a_file_with_no_header_asks_and_one_option_answers():
    with pytest.raises(InputError, match=r"no header row.*column 2"):
        read(9)
    listings = read(9, columns={"price": "column 2", "date": "column 3"}).listings
    assert (len(listings), listings["price"][0], listings["date"][0]) == (40, 367_000, pd.Timestamp("2022-01-14"))


def test_what_is_not_read_is_named():
    assert "row 5" in read(19).notes[0]
    assert read(19).listings["description"][[4, 29]].tolist() == ['"Sunny corner flat', 'has a 55" screen']
    assert read(20).listings["price"].median() == 314_500
    assert [name in " ".join(read(20).notes) for name in ("'Old'", "'Backup'")] == [True, True]
    assert "notice" in read(11).notes[0]
    assert "scale of the prices is unknown" in " ".join(read(12).notes)
    assert read(23).listings["listing_id"].tolist() == [f"A{i}" for i in range(40)]


GOOD = as_typed(simulate(60))
CLEAN = read_listings(GOOD)
AREA, PRICE, RANDOM = CLEAN["area"], CLEAN["price"], np.random.default_rng(0)
DECOYS = {
    "price_per_m2": PRICE / AREA,
    "area": (PRICE / AREA).round(),
    "Price": (PRICE / AREA).round(),
    "size": CLEAN["bedrooms"].map("{:.0f} BHK".format),
    "Parking": RANDOM.choice([20_000, 25_000], 60),
    "garage": RANDOM.choice(["yes", "no"], 60),
    "lot": RANDOM.integers(1, 60, 60),
    "listing_id": RANDOM.choice([1, 2, 6], 60),
    "sale date": RANDOM.choice(["soon", "later"], 60),
    "lease_date": RANDOM.integers(1970, 2000, 60),
    "type": RANDOM.choice(["Sale", "For sale"], 60),
    "street": RANDOM.choice(["Pave", "Grvl"], 60),
    "lat": RANDOM.integers(4_900_000, 5_000_000, 60),
    "rooms": RANDOM.integers(100, 400, 60),
    "state": RANDOM.choice(["good", "new"], 60),
}


@given(
    st.lists(st.sampled_from(list(DECOYS)), unique=True, max_size=6),
    st.lists(
        st.tuples(
            st.sampled_from(["price", "area_m2", "bedrooms", "date"]),
            st.integers(0, 59),
            st.sampled_from(["{} {word}", "{word} {}", "{}{word}", "{}/{word}"]),
            st.text("bcdfgjqvwxz", min_size=5, max_size=7),
        ),
        max_size=8,
    ),
    st.randoms(),
)
def test_decoys_and_unknown_words_change_nothing_or_make_a_cell_unreadable_or_ask(decoys, spoilt, random):
    table = GOOD.astype("str").assign(**{name: DECOYS[name] for name in decoys})
    for name, row, pattern, word in spoilt:
        table.loc[row, name] = pattern.format(table.loc[row, name], word=word)
    reading = read_source(table[random.sample(list(table), table.shape[1])])
    listings = reading.listings
    assert listings.columns.intersection(COLUMNS).difference(CLEAN.columns).empty
    for name in CLEAN.columns.difference(list(reading.unsettled)):
        differs = listings[name].ne(CLEAN[name])
        assert listings[name][differs].isna().all(), name
        assert set(differs.index[differs]) <= {row for _, row, _, _ in spoilt}, name
