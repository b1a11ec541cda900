import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis_lib import InputError, read_listings
from analysis_lib.listings.facts import as_labels
from analysis_lib.listings.reading import AmbiguousDates, read_source

with (Path(__file__).parent / "data/values.tsv").open(encoding="utf-8") as file:
    SPELLINGS = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
nan = np.nan


def read(header, cells, column=None, **options):
    return read_listings(pd.DataFrame({header: cells}), **options)[column or header].tolist()


@pytest.mark.parametrize(("header", "cell", "column", "expected"), SPELLINGS)
def test_spellings(header, cell, column, expected):
    assert read(header, [cell] * 3, column)[0] == pytest.approx(float(expected or "nan"), abs=0.01, nan_ok=True)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["368.000", "95.500"], [368_000, 95_500]),
        (["368.000", "950"], [368_000, 950]),
        (["1250.5", "1.250"], [1250.5, 1.25]),
        (["1,2 M€", "350 mil €", "368.000 €"], [1.2e6, 350_000, 368_000]),
        (["RM 1.2 mil", "RM 1.5 juta", "RM450k"], [1.2e6, 1.5e6, 450_000]),
        (["₹ 12,50,000", "₹ 45 lakh", "₹ 1.2 Cr"], [1_250_000, 4.5e6, 1.2e7]),
        (["£1,300 pcm", "£900 pcm", "£300 pw"], [1300, 900, 1300]),
        (["$500,000", "$600,000", "€400,000"], [500_000, 600_000, nan]),
        (["Offers over 600,000", "3 bed from $410,000", "1.25E+06"], [600_000, 410_000, 1.25e6]),
        (["RM 650 psf", "Auction 14.05.2020", "0", "CHF 1'250'000.-"], [nan, nan, nan, 1.25e6]),
        (["Was $700,000 now $650,000", "500000-550000"], [650_000, 525_000]),
    ],
)
def test_prices_are_read_by_column(cells, expected):
    assert read("price", cells) == pytest.approx(expected, nan_ok=True)


@given(
    st.lists(st.integers(1, 10**11), min_size=1, max_size=6),
    st.sampled_from([",.", ".,", " ,", "'.", "\u00a0,"]),
    st.sampled_from(["{}", "${}", "{} €", "RM {}"]),
    st.booleans(),
)
def test_any_written_price_comes_back(cents, marks, pattern, with_cents):
    amounts = [c / 100 if with_cents else c for c in cents]
    written = [f"{a:,.{2 * with_cents}f}".translate(str.maketrans(",.", marks)) for a in amounts]
    assert read("price", [pattern.format(text) for text in written]) == pytest.approx(amounts)


@given(st.lists(st.text("0123456789.,-+x $km²'e/\n", max_size=12) | st.text(max_size=8), min_size=1, max_size=5))
def test_no_cell_crashes_or_loses_a_row(cells):
    roles = ["price", "bedrooms", "area", "latitude", "date", "region", "other"]
    listings = read_source(pd.DataFrame(dict.fromkeys(roles, cells))).listings
    assert len(listings) == len(cells)
    assert not (listings.filter(["price", "area"]) <= 0).any(axis=None)


def test_an_areas_unit_comes_from_cell_then_column_then_header_then_parameter():
    table = pd.DataFrame({"size_sqft": ["10 m2", "10", "10"], "size_unit": ["acres", "ha", None]})
    assert read_listings(table, area_unit="acres")["area"].tolist() == pytest.approx([10, 100_000, 0.9290304])
    assert read("size", [100], "area", area_unit="sq ft") == pytest.approx([9.290304])
    unknown = read_listings(pd.DataFrame({"size": [100]}))
    assert (unknown["area"][0], unknown.attrs["area_unit"]) == (100, None)


def test_three_decimals_in_areas_are_not_thousands():
    assert read("area", ["92.903", "124.027"]) == [92.903, 124.027]
    assert read("area", ["85", "1.400", "120"]) == [85, 1400, 120]


@pytest.mark.parametrize(
    "cells",
    [
        ["3/09/2016", "23/09/2016"],
        ["09/03/2016", "09/23/2016"],
        ["03.09.16", "23.09.16"],
        ["2016-09-03", "2016-09-23T00:00:00+10:00"],
        ["3 Sep 2016", "September 23, 2016"],
        ["20160903T000000", "20160923T000000"],
        [20160903, 20160923],
        [42616, 42636],
        [1472860800000, 1474588800000],
    ],
)
def test_dates(cells):
    assert read("date", cells) == [pd.Timestamp("2016-09-03"), pd.Timestamp("2016-09-23")]


def test_dates_that_read_both_ways_are_reported_and_can_be_settled():
    with pytest.warns(AmbiguousDates, match="day_first"):
        assert read("date", ["03/09/2016"])[0].month == 9
    assert read("date", ["03/09/2016"], day_first=False)[0].month == 3


@pytest.mark.parametrize("cell", ["40.416, -3.703", "(40.416 -3.703)", "POINT (-3.703 40.416)", "40,416; -3,703"])
def test_coordinates_in_one_cell(cell):
    assert read_listings(pd.DataFrame({"location": [cell]})).iloc[0].to_dict() == {
        "latitude": 40.416,
        "longitude": -3.703,
    }


def test_labels():
    assert read("is_fake", ["Yes", "no ", None, "Not Fake", "TRUE"], "label") == pytest.approx(
        [1, 0, nan, 0, 1], nan_ok=True
    )
    with pytest.raises(InputError, match="unknown values: 'maybe'"):
        as_labels(pd.Series(["yes", "maybe", "no"]))


def test_spellings_of_one_category_are_merged():
    assert read("property_type", ["House", "house ", "House", "FLAT"]) == ["House"] * 3 + ["FLAT"]


def test_unreadable_cells_are_counted_with_examples():
    matched = read_source(pd.DataFrame({"price": ["$5,000", "Contact agent", None]})).matched
    assert matched.loc["price", ["filled", "unreadable", "examples"]].tolist() == [1, 1, "Contact agent"]
