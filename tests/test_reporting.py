import csv
import io
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import papermill
import pytest
import seaborn as sns
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from analysis_lib import InputError, Page, read_listings
from analysis_lib.listings.privacy import discreet
from analysis_lib.project import ROOT
from analysis_lib.reporting import outputs
from analysis_lib.reporting.formats import for_reading, turned
from analysis_lib.reporting.markup import as_markdown
from analysis_lib.running import findings
from analysis_lib.running.runs import read_runs
from analysis_lib.spreadsheet import csv_bytes, defused, restored

RELEASED = Path(__file__).parent / "data/0.1.0"


@given(
    st.lists(st.sampled_from(["<script>", "*a*", "_b_", "$1", "[x](y)", "`c`", "&amp;", "\\", "a_b", "é", " ", "**"]))
)
def test_any_text_stays_text_in_markdown(pieces):
    text, shown, tags = "Say " + "".join(pieces) + ".", [], set()
    parser = HTMLParser()
    parser.handle_data, parser.handle_starttag = shown.append, lambda tag, _: tags.add(tag)
    parser.feed(MarkdownIt().render(as_markdown(text)))
    assert "".join(shown).split() == text.split()
    assert tags <= {"p", "span"}


def test_a_spreadsheet_runs_nothing_and_keeps_accents():
    content = csv_bytes(pd.DataFrame({"=h": ["=1+1", "@x", "-y", "+z", "北京 é"], "n": -1.5}))
    assert content.startswith(b"\xef\xbb\xbf")
    assert pd.read_csv(io.BytesIO(content)).to_dict("list") == {
        "'=h": ["'=1+1", "'@x", "'-y", "'+z", "北京 é"],
        "n": [-1.5] * 5,
    }


@given(st.lists(st.text("=+-@;\t\r\n\"' a1,", min_size=1, max_size=8), min_size=1, max_size=4))
def test_no_way_of_splitting_a_file_finds_a_formula_and_our_reader_undoes_it(cells):
    text = pd.Series(cells, dtype="str")
    assert restored(defused(text)).tolist() == cells
    content = csv_bytes(text.to_frame("note").assign(price=1)).decode()
    assert len(list(csv.reader(io.StringIO(content, newline="")))) == len(cells) + 1
    assert not any(piece.lstrip('" ').startswith(tuple("=+-@")) for piece in re.split("[;\t\r\n]", content))


def test_phone_numbers_postcodes_and_formulas_come_back_as_text(tmp_path):
    table = pd.DataFrame(
        {"price": [1, 2], "zip": ["08001", "28001"], "x": ["+34600111222", "+34600111223"], "phone": [600111, 600112]}
    ).assign(note=["a;=1+1", "b\r-c"], city=["A", "B"])
    (tmp_path / "a.csv").write_bytes(csv_bytes(table))
    kept = ["zip", "x", "phone", "note"]
    assert read_listings(tmp_path / "a.csv")[kept].to_dict("list") == table[kept].astype(str).to_dict("list")


def test_only_places_and_kinds_keep_their_text():
    regions = ["Ward 8", "St Kilda 3182", "12 High St", "Calle Mayor 3, Madrid", "a@example.org", "call 0400 111 222"]
    rows = discreet(pd.DataFrame({"region": regions, "by": "A. Person", "address": "x", "bedrooms": 2}))
    assert rows.iloc[0].to_dict() == {"region": "Ward 8", "by": "hidden 1", "bedrooms": 2}
    assert rows["region"].str.startswith("hidden").tolist() == [False] * 2 + [True] * 4


@pytest.mark.parametrize(
    ("table", "first_row"),
    [
        (pd.DataFrame({"a": [1, 2]}).describe(), ["count", "2.0"]),
        (pd.DataFrame({"a": [5]}, pd.Index(["x"], name="a")), ["x", "5"]),
        (pd.DataFrame({"k": ["x"], "a": [5]}).groupby("k").agg(["min", "max"]), ["x", "5", "5"]),
        (pd.DataFrame({"a": [5]}), ["5"]),
    ],
)
def test_a_table_keeps_its_row_labels(table, first_row):
    page = Page()
    page.table("t", table, "A table.")
    assert list(csv.reader(page.files["tables/t.csv"].decode().splitlines()))[1] == first_row


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_text() for p in folder.rglob("[!.]*") if p.is_file()}


def test_a_rerun_removes_our_stale_files_and_loses_none_of_the_users(tmp_path):
    outputs.publish(tmp_path, {"tables/old.csv": b"1", "queue.csv": b"1", "edited.csv": b"1"})
    for name in ("tables/mine.csv", "queue.csv", "edited.csv"):
        (tmp_path / name).write_text("user")
    outputs.publish(tmp_path, {"queue.csv": b"2"})
    assert contents(tmp_path) == {
        "tables/mine.csv": "user",
        "edited.csv": "user",
        "queue-yours-1.csv": "user",
        "queue.csv": "2",
    }


def test_a_failed_write_leaves_the_earlier_run_whole(tmp_path, monkeypatch):
    outputs.publish(tmp_path, {"a": b"1", "b": b"1"})
    write = Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", lambda path, data: write(path, data) if data != b"full" else 1 / 0)
    with pytest.raises(ZeroDivisionError):
        outputs.publish(tmp_path, {"a": b"2", "c": b"full"})
    assert contents(tmp_path) == {"a": "1", "b": "1"}
    assert set(json.loads((tmp_path / outputs.MANIFEST).read_text())) == {"a", "b"}


def test_a_failed_move_puts_the_earlier_run_back(tmp_path):
    outputs.publish(tmp_path, {"a": b"1", "b": b"1"})
    (tmp_path / "tables").write_text("user")
    with pytest.raises(FileExistsError):
        outputs.publish(tmp_path, {"a": b"2", "tables/c": b"2"})
    assert contents(tmp_path) == {"a": "1", "b": "1", "tables": "user"}


@pytest.mark.parametrize("content", ["", "[]", '{"a": 1}'])
def test_a_damaged_list_of_our_files_loses_nothing(content, tmp_path):
    outputs.publish(tmp_path, {"a": b"1"})
    (tmp_path / outputs.MANIFEST).write_text(content)
    outputs.publish(tmp_path, {"a": b"2"})
    assert contents(tmp_path) == {"a": "2", "a-yours-1": "1"}


@pytest.mark.parametrize("output_dir", ["out", None])
def test_runs_that_finish_together_never_mix_their_files(output_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def finish(run):
        results = json.dumps({"sha256": str(run)}).encode()
        files = dict.fromkeys(["results.json", *(f"tables/{i}" for i in range(50))], results)
        return outputs.publish_run("spain", {"data": f"{run}/listings.csv", "output_dir": output_dir}, files)[0]

    with ThreadPoolExecutor(6) as pool:
        folders = set(pool.map(finish, range(6)))
    assert len(folders) == (1 if output_dir else 6)
    assert [(len(contents(folder)), len(set(contents(folder).values()))) for folder in folders] == [(51, 1)] * len(
        folders
    )


def test_a_page_takes_a_seaborn_grid_and_names_its_axes():
    page = Page()
    page.units = {"currency": "$"}
    grid = sns.relplot(pd.DataFrame({"price": [1e6, 2e6], "land_area": [1, 2]}), x="land_area", y="price")
    page.figure("grid", grid, "A grid.")
    assert (grid.ax.get_xlabel(), grid.ax.get_ylabel()) == ("Land area (unit unknown)", r"Price (\$)")
    assert page.files["figures/grid.png"].startswith(b"\x89PNG")


def test_only_a_rerun_on_the_same_path_replaces(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(data):
        outputs.publish(folder := outputs.default_folder("spain", data), {outputs.ORIGIN: outputs.origin(data)})
        return folder.name

    paths = ["december/listings.csv", "january/listings.csv", "listings.xlsx", str(tmp_path / "january/listings.csv")]
    assert list(map(run, paths)) == [
        "spain-listings",
        "spain-listings-january",
        "spain-listings-2",
        "spain-listings-january",
    ]


def test_a_folder_from_the_first_release_is_replaced_only_by_its_own_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = shutil.copytree(RELEASED / "run", Path("outputs/spain-listings"))
    checksum = json.loads((folder / "results.json").read_bytes())["sha256"]
    assert [outputs.default_folder("spain", "listings.csv", c).name for c in ("0" * 64, checksum)] == [
        "spain-listings-2",
        folder.name,
    ]
    assert outputs.publish(folder, {"results.json": b"new"}) == []
    assert contents(folder) == {"results.json": "new"}


def test_the_first_releases_list_of_runs_and_results_still_open(tmp_path):
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    (tmp_path / "book/runs").mkdir(parents=True)
    shutil.copy(RELEASED / "runs.yml", tmp_path / "book")
    shutil.copy(RELEASED / "run/results.json", tmp_path / "book/runs/old.json")
    runs = read_runs(tmp_path)
    assert len(runs) == 7
    assert all(run.parameters.keys() <= papermill.inspect_notebook(tmp_path / run.notebook).keys() for run in runs)
    shutil.copy(ROOT / "book/replications.yml", tmp_path / "book")
    (tmp_path / "book/runs.yml").write_text(
        "old: {title: Old, notebook: notebooks/spain_clustering.ipynb, parameters: {data: spain}}"
    )
    assert findings.scorecard(tmp_path, "spain").count("(runs/old.ipynb)") == 5


def test_files_that_differ_after_a_dot_get_their_own_folders():
    assert outputs.default_folder("spain", "in/sales.2024.csv.gz") == Path("outputs/spain-sales.2024")
    assert outputs.default_folder("malaysia", "outputs/malaysia-queue/queue.csv") == Path("outputs/malaysia-queue-2")


def test_results_are_never_written_over_the_input(tmp_path):
    (tmp_path / "listings.csv").touch()
    outputs.check_folder({"output_dir": tmp_path, "data": "king-county", "new_listings": tmp_path / "export.csv"})
    for source in (tmp_path / "listings.csv", tmp_path):
        with pytest.raises(InputError, match="Set output_dir"):
            outputs.check_folder({"output_dir": tmp_path, "verdicts": source})


def test_tables_join_intervals_and_can_be_turned():
    table = pd.DataFrame({"cluster": [0, 1], "share": [0.25, 0.75], "ap_low": [0.1, 0.2], "ap_high": [0.3, 0.4]})
    text, is_number = for_reading(table)
    assert turned(text, is_number[0]).replace("\u00a0", " ", regex=True).to_dict("list") == {
        "": ["Share", "Interval"],
        "Cluster 0": ["25.0%", "0.100 to 0.300"],
        "Cluster 1": ["75.0%", "0.200 to 0.400"],
    }
