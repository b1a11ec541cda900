"""The moderator's notebook, day after day."""

import nbformat
import numpy as np
import pandas as pd
import pytest

from analysis_lib.listings.privacy import discreet_links
from analysis_lib.reporting.outputs import default_folder
from tests.running import run_notebook
from tests.simulated import simulate


def shown(outcome):
    return outcome.html + nbformat.writes(outcome.executed)


def test_two_days_of_checks(tmp_path):
    export = simulate(300).assign(url=lambda table: "https://example.org/home/" + table["id"].astype(str))
    export.loc[:2, "price"] //= 3
    export.loc[299, "property_type"] = "land"
    monday = run_notebook("review", pd.concat([export, export[:1]]), tmp_path, solutions=True, top_n=5)
    queue = monday.csv("review_queue.csv")
    assert set(queue["source_row"][:3]) == {1, 2, 3}
    assert (len(queue), queue["repeats"].sum(), queue["reasons"].iloc[-1]) == (300, 301, "not scored: vacant land")
    assert [f'href="{link}"' in monday.html for link in queue["link"][:6]] == [True] * 5 + [False]
    assert monday.html.index("1. Listing") < monday.html.index("<table")
    assert monday.results["headline"]["forecast"] is None

    queue["verdict"] = pd.Series(["yes", "yes", "no"])
    (tmp_path / "checked").mkdir()
    for path in (tmp_path / "checked/monday.csv", monday.folder / "review_queue.csv"):
        queue.to_csv(path, index=False)
    removed = export["id"] == queue["listing_id"][0]
    tuesday = run_notebook("review", export[~removed], tmp_path, verdicts=str(tmp_path / "checked"))
    again = tuesday.csv("review_queue.csv")
    assert dict(again[["listing_id", "verdict"]][-2:].values) == dict(queue[["listing_id", "verdict"]][1:3].values)
    assert tuesday.csv("tables/past_checks.csv")[["checked", "fake"]].values.tolist() == [[2, 1], [1, 1], [3, 2]]
    assert not any(str(checked) in tuesday.html for checked in queue["listing_id"][:3])
    assert "in the next 50" in tuesday.results["answer"]
    assert "is not a probability" in tuesday.results["answer"]
    assert tuesday.csv("review_queue-yours-1.csv")["verdict"].count() == 3


def test_a_queue_that_was_checked_in_place_keeps_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = default_folder("review", "today.csv")
    assert default_folder("review", "today.csv", others=[str(first / "review_queue.csv")]) != first


@pytest.fixture(scope="module")
def personal():
    """Fakes that differ in every personal column, under headers that give no hint."""
    table, is_fake = simulate(400), np.arange(400) % 5 == 0
    mostly = is_fake ^ (np.arange(400) % 7 == 0)
    table["a"] = np.where(mostly, "Secreta One", np.resize(["Secreta Two", "Secreta Three", "Secreta Four"], 400))
    table["b"] = table["a"].where(table.index % 10 > 0, "Secreta Five")
    table["c"] = np.where(mostly, "secreta@example.org", [f"secreta{i}@example.org" for i in range(400)])
    table["d"] = np.where(mostly, "+31 6 7654321", "+31 6 7654322")
    table["e"] = np.where(mostly, 976543210, 976543219)
    table["link"] = [f"https://example.org/{i}-secreta-st" for i in range(400)]
    table.loc[mostly, "suburb"] = "1 Secreta St"
    table.loc[::10, "price"] //= 2
    return table.assign(is_fake=np.where(is_fake, "yes", "no"))


def test_nothing_personal_reaches_the_page(personal, tmp_path):
    outcome = run_notebook("review", personal.assign(is_fake=personal["is_fake"][:200]), tmp_path)
    assert "proved fake</dd>" in outcome.html
    assert "hidden 1" in outcome.html
    assert [word for word in ("secreta", "765432", "976,543") if word in shown(outcome).lower()] == []
    assert "Secreta Two" in outcome.csv("tables/false_alarms_in_full.csv")["group"].tolist()


def test_a_replay_shows_no_single_listing_when_told_not_to(personal, tmp_path):
    outcome = run_notebook("review", personal, tmp_path, show_listings=False, replay_days=2, ignore="a,b")
    assert len(outcome.csv("tables/replay.csv")) == 2
    assert (outcome.folder / "figures/calibration.png").exists()
    assert {"a", "b"}.isdisjoint(outcome.csv("tables/false_alarms.csv")["column"])
    unchecked = run_notebook("review", personal.drop(columns="is_fake"), tmp_path, show_listings=False, show_text=True)
    assert not any(str(name) in shown(unchecked) for name in personal["id"])


@pytest.mark.parametrize(
    ("path", "is_shown"),
    [
        ("for-rent/81726354", True),
        ("for-rent/utrecht/a3f9?id=7", True),
        ("for-rent/damrak-12", False),
        ("for-rent/12_High_St/9", False),
        ("for-rent/7?by=a%40b.nl", False),
        ("for-rent/jansen/7", False),
    ],
)
def test_a_link_shows_unless_it_may_name_a_person_or_a_street(path, is_shown):
    links = "https://example.org/" + pd.Series([path, *(f"for-rent/{i}" for i in range(20))])
    assert discreet_links(links, pd.DataFrame({"region": ["Utrecht"]})).notna().tolist() == [is_shown] + [True] * 20
