import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis_lib import InputError, read_listings
from analysis_lib.listings.labels import as_labels
from analysis_lib.listings.notes import ReadingWarning
from analysis_lib.listings.reading import read_source
from analysis_lib.listings.repeats import home_groups
from analysis_lib.studies.malaysia import fill_gaps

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
    with pytest.warns(ReadingWarning, match="day_first"):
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


@pytest.mark.parametrize(
    ("header", "cell", "column", "expected"),
    [
        ("Kaufpreis", "1,2 Mio. €", "price", 1.2e6),
        ("Prix", "1 250 € par mois CC", "price", 1250),
        ("Prezzo", "€ 1,5 milioni", "price", 1.5e6),
        ("Preço", "R$ 450 mil", "price", 450_000),
        ("Harga", "Rp 1.250 Juta", "price", 1.25e9),
        ("Vraagprijs", "€ 450.000 k.k.", "price", 450_000),
        ("price", "1 Crore 20 Lakh", "price", 1.2e7),
        ("price", "Deposit $5,000", "price", nan),
        ("price", "$450/zorb", "price", nan),
        ("Price (lakhs)", "45.5", "price", 4.55e6),
        ("Price ($000)", "450", "price", 450_000),
        ("Wohnfläche", "ca. 103,5 qm", "area", 103.5),
        ("Superficie", "mq 85", "area", 85),
        ("size", "Built Up area: 654 (60.76 sq.m.)Carpet area: 500 sq.ft.", "area", 60.76),
        ("size", "terrace 20 m2", "area", nan),
        ("size", "10+24 x 80 sq. ft.", "area", nan),
        ("Zimmer", "Zi. 2,5", "bedrooms", 2.5),
        ("Quartos", "T3", "bedrooms", 3),
        ("rooms", "4 kamers (3 slaapkamers)", "bedrooms", 3),
        ("bathrooms", "3 bds, 2 ba", "bathrooms", 2),
        ("bathrooms", "Beds: 3 Baths: 2", "bathrooms", 2),
        ("bedrooms", "2 baths", "bedrooms", nan),
    ],
)
def test_other_languages_and_labels(header, cell, column, expected):
    assert read(header, [cell] * 3, column)[0] == pytest.approx(expected, nan_ok=True)


def test_one_typing_slip_does_not_move_the_columns_decimal_mark():
    assert read("price", ["$650,000", "$950,000", "$650,00"])[:2] == [650_000, 950_000]
    assert read("size", ["1,200 m2"] * 40 + ["85,5 m2"], "area")[0] == 1200


def test_m_is_a_million_where_rupiah_are_written_in_english():
    assert read("price", ["IDR 850M", "IDR 3.5B"]) == [8.5e8, 3.5e9]


@pytest.mark.parametrize(
    "cell",
    ["le 3 février 2021", "3. Feb. 2021", "3 febbraio 2021", "3 de fevereiro de 2021", "3 Februari 2021", 210203],
)
def test_month_names_and_short_forms(cell):
    assert read("date", [cell]) == [pd.Timestamp("2021-02-03")]


def test_an_unknown_word_is_named_and_a_file_of_words_supplies_it(tmp_path):
    table = pd.DataFrame({"Kost": ["450 Zorbs", "2 Zorbs"], "size": ["30 tsubo", "100 m2"]})
    with pytest.warns(ReadingWarning, match=r"'tsubo'.*area_units"):
        assert read_listings(table)["area"].tolist() == pytest.approx([nan, 100], nan_ok=True)
    words = tmp_path / "words.yml"
    words.write_text("headers: {price: kost}\nmultipliers: {zorbs: 1000}\narea_units: {tsubo: 3.3}\n")
    assert read_listings(table, words=words).to_numpy().tolist() == [[450_000, 99], [2_000, 100]]
    with pytest.raises(InputError, match="Did you mean 'multipliers'"):
        read_listings(table, words={"multiplier": {"zorbs": 1000}})
    with pytest.raises(InputError, match="greater than 0"):
        read_listings(table, words={"area_units": {"tsubo": 0}})


@pytest.mark.parametrize("piece", [" ", "1", "1 ", "1,", "a", "(", "lot ", '"', "-", "1/"])
def test_a_huge_cell_is_read_in_linear_time(piece, tmp_path):
    """A pattern that backtracks would take hours here."""
    roles = ["price", "area", "bedrooms", "date", "coordinates", "type", "address", "description", "title", "other"]
    table = pd.DataFrame({role: ["5", f"1{piece * 300_000}x1", "7"] for role in roles})
    table.to_csv(tmp_path / "a.csv", index=False)
    listings, _ = fill_gaps(read_listings(tmp_path / "a.csv", dict(zip(roles[:5], roles, strict=False))), None)
    assert (listings["price"][0], len(set(home_groups(listings)))) == (5, 3)
