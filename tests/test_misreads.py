"""Kinds of misreading, each on a simulated file that is sound in every other way."""

import json

import numpy as np
import pandas as pd
import pytest

from analysis_lib import InputError, read_listings, read_source
from analysis_lib.listings.cleaning import unwanted
from analysis_lib.listings.notes import ReadingWarning
from tests.simulated import simulate

TOWN = simulate(40)[["price", "area_m2", "bedrooms", "suburb"]]
PRICE, AREA, IS_ODD = TOWN["price"], TOWN["area_m2"], TOWN.index % 4 == 0


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"price": PRICE.mask(IS_ODD, 12 * PRICE), "rent_period": np.where(IS_ODD, "Yearly", "Monthly")}, PRICE),
        ({"price": PRICE / np.where(IS_ODD, 1e7, 1e5), "price_unit": np.where(IS_ODD, "Cr", "L")}, PRICE),
        ({"price_type": np.where(IS_ODD, "per m2", "total")}, PRICE.mask(IS_ODD)),
        ({"price": np.where(IS_ODD, "$" + (20 * PRICE).astype(str), "US$" + PRICE.astype(str))}, PRICE.mask(IS_ODD)),
    ],
)
def test_what_qualifies_a_price_is_applied(columns, expected):
    assert read_listings(TOWN.assign(**columns))["price"].tolist() == pytest.approx(expected.tolist(), nan_ok=True)


@pytest.mark.parametrize(
    "columns",
    [
        {"size": AREA, "size_unit": np.where(IS_ODD, "H", "M")},
        {"size": np.where(IS_ODD, (11 * AREA).round().astype(str), AREA.astype(str) + " m2")},
    ],
)
def test_an_area_in_an_unknown_unit_is_not_mixed_in(columns):
    areas = read_listings(TOWN.drop(columns="area_m2").assign(**columns))["area"]
    assert areas.tolist() == pytest.approx(AREA.mask(IS_ODD).tolist(), nan_ok=True)


def test_a_header_that_may_mean_something_else_is_questioned():
    with pytest.warns(ReadingWarning, match="'zorb' is not understood"):
        read_listings(TOWN.rename(columns={"price": "zorb_price"}))
    two = read_source(TOWN.rename(columns={"area_m2": "total_area"}).assign(living_area=0.6 * AREA))
    with pytest.raises(InputError, match="'living_area' and 'total_area' could each be the area"):
        two.require("area")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["22/07/29", "21/07/30", "22/03/01"], ["2022-07-29", "2021-07-30", "2022-03-01"]),
        (["29/07/68", "13/03/99"], ["1968-07-29", "1999-03-13"]),
        (["Jul-22", "1900-01-01", "2021-Q3"], ["2022-07-01", None, "2021-07-01"]),
    ],
)
def test_short_years_placeholders_and_quarters(cells, expected):
    assert read_listings(pd.DataFrame({"date": cells}))["date"].tolist() == pd.to_datetime(expected).tolist()


def test_a_bare_pair_is_read_in_the_order_that_puts_it_in_a_town():
    assert read_listings(pd.DataFrame({"coordinates": ["[-3.70, 40.42]"]}))["latitude"][0] == 40.42


def test_homes_that_mention_land_are_homes():
    types = [
        "Residential Land(Land and Building)",
        "Residential Land(Land Only)",
        "Terreno con casa",
        "Land & Building",
    ]
    assert unwanted(read_listings(pd.DataFrame({"type": types}))).tolist() == ["", "vacant land", "", ""]
    titles = ["Plot 12, a 4 bed detached, 128 m²", "Land Park bungalow of 90 m2", "Land for sale"]
    listings = read_listings(pd.DataFrame({"title": titles}))
    assert (unwanted(listings).tolist(), "area" in listings) == (["", "", "vacant land"], False)
    assert read_listings(pd.DataFrame({"title": ["Byt 3+kk 128 m²", "Flat, 90 m2"]}))["area"].tolist() == [128, 90]


RECORDS, CSV = TOWN.to_dict("records"), TOWN.to_csv(index=False)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pages.json", json.dumps([{"page": 1, "items": RECORDS[:25]}, {"page": 2, "items": RECORDS[25:]}])),
        ("lists.json", json.dumps({"featured": RECORDS[:5], "results": RECORDS[5:]})),
        ("photos.json", json.dumps([{**record, "photos": [{"url": "a"}] * 3} for record in RECORDS])),
        ("columns.json", TOWN.to_json()),
        ("split.json", TOWN.to_json(orient="split")),
        ("sum.csv", f"{CSV}{PRICE.sum()},,,\n"),
        ("title.csv", f"Price report,Area: North,Beds: all,City: all\n\n{CSV}"),
        ("twice.csv", TOWN[:9].to_csv(index=False) + TOWN[9:].to_csv(index=False)),
    ],
)
def test_every_listing_is_read_and_nothing_else(name, content, tmp_path):
    (tmp_path / name).write_text(content)
    assert read_source(tmp_path / name).listings["price"].tolist() == PRICE.tolist()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CSV + TOWN.iloc[:, ::-1].to_csv(index=False), "second table"),
        ("House,Price on request,Weston\n" + "House,$500000,Weston\n" * 9, "no header row"),
    ],
)
def test_what_cannot_be_one_table_with_a_header_asks(content, message, tmp_path):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        read_listings(tmp_path / "a.csv")
