import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis_lib import InputError, read_listings, read_source, review_listings
from analysis_lib.listings.identity import link_column
from analysis_lib.review.queue_file import queue_file, with_verdicts
from analysis_lib.spreadsheet import csv_bytes
from tests.simulated import simulate

OLD_QUEUE = Path(__file__).parent / "data" / "checked-queue-0.1.0.csv"
NAMED_BY = {"id": ["url"], "link": ["listing_id"], "columns": ["url", "listing_id"]}


@pytest.fixture(scope="module")
def export():
    listings = read_listings(simulate(40))
    return listings.assign(url="https://example.org/" + listings["listing_id"])


def sheet(listings, verdicts=(), day=None):
    """A queue with made-up scores, checked by a moderator who gives `verdicts` by row."""
    scores = np.random.default_rng(0).random(len(listings))
    queue = pd.DataFrame({"score": scores, "kind": "", "reasons": "odd", "expected_price": 1.0}, listings.index)
    table = queue_file(listings, queue, {"currency": None, "area_unit": "m²"})
    for row, verdict in dict(verdicts).items():
        table.loc[row, "verdict"] = verdict
    return table if day is None else table.assign(queue_date=f"2026-03-{day:02}T09:00:00Z")


def save(table, path):
    path.write_bytes(csv_bytes(table))
    return path


def labels(listings):
    return listings["label"].dropna().to_dict()


def test_a_checked_queue_reads_back_as_labelled_listings(export, tmp_path):
    listings = export.assign(region="=" + export["region"], score=7.0, repeats=2.0)
    again = read_listings(save(sheet(listings, {3: "yes", 9: "no"}), tmp_path / "checked.csv"))
    assert labels(again) == {3: 1, 9: 0}
    expected = listings.rename(columns={"url": "link"})
    pd.testing.assert_frame_equal(again.drop(columns=["label", "original_row"]), expected)
    assert again.attrs["area_unit"] == "m²"
    assert sheet(again[10:].reset_index(drop=True))["source_row"].min() == 11


def test_a_queue_of_release_0_1_0_opens_whole():
    written = pd.read_csv(OLD_QUEUE, dtype={"listing_id": str, "region": str}, parse_dates=["date"])
    written = written.sort_values("source_row", ignore_index=True)
    listings = read_listings(OLD_QUEUE)
    own = ["listing_id", "price", "bedrooms", "bathrooms", "area", "latitude", "longitude", "region", "date"]
    pd.testing.assert_frame_equal(listings[own], written[own], check_dtype=False)
    assert labels(listings) == written["verdict"].dropna().eq("yes").to_dict()
    known = with_verdicts(read_listings("king-county"), OLD_QUEUE)
    assert labels(known.set_index("listing_id")) == labels(listings.set_index("listing_id"))


def test_a_queue_of_release_0_2_0_opens_whole():
    written = pd.read_csv(OLD_QUEUE.with_name("checked-queue-0.2.0.csv"), dtype={"listing_id": str})
    verdicts = written.set_index("listing_id")["verdict"].dropna().eq("yes").to_dict()
    today = review_listings(read_source(simulate(40)), verdicts=OLD_QUEUE.with_name("checked-queue-0.2.0.csv"))
    assert len(verdicts) == 6
    assert labels(today.sheet.set_index("listing_id")) == verdicts
    assert set(today.sheet) == set(written)


def test_new_listings_go_on_the_sheet_and_the_history_keeps_its_scores():
    table = simulate(340)
    table.loc[303, "price"] //= 3
    table.loc[310, "property_type"] = "land"
    history = read_source(table[:300])
    today = review_listings(history, history.read_alike(table[300:]))
    assert (len(today.sheet), *today.sheet["source_row"].iloc[[0, -1]]) == (40, 4, 11)
    assert today.sheet["reasons"].iloc[-1] == "not scored: vacant land"
    pd.testing.assert_frame_equal(today.queue, review_listings(history).queue)


def test_verdicts_in_another_currency_are_refused():
    def priced(sign):
        return simulate(40).assign(price=lambda table: sign + table["price"].astype(str), is_fake="yes")

    with pytest.raises(InputError, match="The verdicts are in"):
        with_verdicts(read_source(priced("€")), priced("£"))


def test_checked_listings_go_last_and_repeats_are_one_row(export):
    listings = pd.concat([export, export[:2], export[:1]], ignore_index=True).assign(label=np.nan)
    listings.loc[[1, 5], "label"] = [1, 0]
    table = sheet(listings)
    assert table["listing_id"].is_unique
    assert table["repeats"].sum() == len(listings)
    assert table.set_index("listing_id")["repeats"][export["listing_id"][:3]].tolist() == [3, 2, 1]
    assert sorted(table["verdict"][-2:]) == ["no", "yes"]
    assert table["score"][:-2].is_monotonic_decreasing


days = st.lists(
    st.tuples(st.integers(0, 10), st.dictionaries(st.integers(10, 14), st.sampled_from(["yes", "no", ""]))),
    min_size=1,
    max_size=3,
)


@settings(max_examples=12, deadline=None)
@given(days, st.sampled_from(list(NAMED_BY)), st.booleans())
def test_a_listing_counts_once_and_its_latest_verdict_wins(export, tmp_path_factory, days, named_by, is_dated):
    listings, folder, expected = export.drop(columns=NAMED_BY[named_by]), tmp_path_factory.mktemp("checked"), {}
    for day, (first, verdicts) in enumerate(days, 1):
        table = sheet(listings[first : first + 25], verdicts, day)
        # Dated files are named in the wrong order.
        name = f"{9 - day if is_dated else day}.csv"
        save(table if is_dated else table.drop(columns=["queue_date", "repeats"]), folder / name)
        expected |= {row: verdict == "yes" for row, verdict in verdicts.items() if verdict}
    seen = {row for first, _ in days for row in range(first, first + 25)}
    assert sorted(read_listings(folder)["latitude"]) == sorted(listings["latitude"][list(seen)])
    assert labels(with_verdicts(listings, folder)) == expected


def test_a_correction_outlasts_a_later_copy_of_the_old_verdict(export, tmp_path):
    save(sheet(export, {4: "yes"}, day=1), tmp_path / "1.csv")
    known = with_verdicts(export, tmp_path)
    save(sheet(known, {4: "no"}, day=2), tmp_path / "2.csv")
    save(sheet(known, day=3), tmp_path / "3.csv")
    assert labels(with_verdicts(export, tmp_path)) == {4: 0}


@pytest.mark.parametrize("named_by", ["id", "link"])
def test_a_verdict_follows_a_changed_listing_and_outlives_a_removed_one(export, tmp_path, named_by):
    listings = export.drop(columns=NAMED_BY[named_by])
    checked = save(sheet(listings, {0: "yes", 7: "no"}), tmp_path / "checked.csv")
    today = listings[1:].assign(price=listings["price"] + 500)
    known = with_verdicts(today, checked)
    assert labels(known) == {7: 0, -1: 1}
    assert known.loc[-1].drop("label").tolist() == listings.loc[0].tolist()


def test_exports_that_number_their_rows_afresh_do_not_pass_verdicts_to_strangers(export, tmp_path):
    def numbered(rows):
        return rows.drop(columns="url").assign(listing_id=[str(i) for i in range(len(rows))])

    checked = save(sheet(numbered(export), {8: "yes"}), tmp_path / "checked.csv")
    assert labels(with_verdicts(numbered(export[5:]), checked)) == {8: 1}


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("ids", ["00{}", "9{}00000000123", None])
def test_a_queue_that_a_spreadsheet_saved_reads_back(export, tmp_path, suffix, ids):
    listings = export.drop(columns="url").assign(latitude=export["latitude"] + 1e-11, phone="0612345678")
    listings["listing_id"] = listings["listing_id"].map(ids.format) if ids else np.nan
    # A spreadsheet reads digits as numbers, shows ten of them, and writes in its own locale.
    opened = pd.read_csv(io.BytesIO(csv_bytes(sheet(listings, {2: "Yes", 6: "no "}))), parse_dates=["date"])
    if ids and len(ids) > 10:
        opened["listing_id"] = opened["listing_id"].map(lambda number: f"{float(number):.5E}")
    path = tmp_path / f"checked.{suffix}"
    if suffix == "xlsx":
        opened.to_excel(path, index=False)
    else:
        locale = {"sep": ";", "decimal": ",", "date_format": "%d/%m/%Y", "encoding": "utf-8-sig"}
        opened.to_csv(path, index=False, float_format="%.10g", lineterminator="\r\n", **locale)
    assert labels(with_verdicts(listings, path)) == {2: 1, 6: 0}


def test_listings_without_ids_are_found_despite_a_column_that_changes_daily(export, tmp_path):
    listings = export.drop(columns=["url", "listing_id"])
    table = sheet(listings.assign(views=1_000 + listings.index), {2: "yes"}).rename(columns=str.upper)
    checked = save(table, tmp_path / "checked.csv")
    assert labels(with_verdicts(listings.assign(VIEWS=2_000 + listings.index), checked)) == {2: 1}


def test_an_empty_folder_is_a_first_day(export, tmp_path):
    assert labels(with_verdicts(export, tmp_path)) == {}


def test_unusable_verdicts_get_a_clear_message(export, tmp_path):
    with pytest.raises(InputError, match="no verdict column"):
        with_verdicts(export, simulate(40))
    with pytest.raises(InputError, match="unknown values: 'maybe'"):
        with_verdicts(export, save(sheet(export, {0: "maybe", 1: "yes"}), tmp_path / "checked.csv"))
    with pytest.raises(InputError, match="no file or folder"):
        with_verdicts(export, tmp_path / "absent")


def test_the_link_is_neither_a_photo_nor_the_agencys_page(export):
    others = {"agency": "https://example.org/", "photo": export["url"] + ".jpg"}
    assert link_column(pd.DataFrame(others).astype("str").join(export)) == "url"
