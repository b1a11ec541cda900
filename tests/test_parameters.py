"""Parameters as users give them, through a real kernel, with both commands."""

import json
import shlex
from datetime import date
from pathlib import Path

import nbformat
import pytest

from analysis_lib.project import NOTEBOOKS, ROOT
from analysis_lib.reporting.parameters import READING_OPTIONS, Several, coerce
from tests import parameter_tables
from tests.running import shell
from tests.simulated import simulate

COMMANDS = {
    "compendium": "compendium run {study} --data listings.csv",
    "papermill": "papermill {notebook} executed.ipynb -p data listings.csv",
}
both_commands = pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)


def run(command, study, folder, parameters):
    options = " ".join(f"-p {name} {shlex.quote(text)}" for name, text in parameters.items())
    return shell(f"{command.format(study=study, notebook=NOTEBOOKS[study])} {options}", folder)


def write_opening(study, folder, own_parameters="", last_cell=""):
    """The study's notebook as far as the check of its parameters, and then one more cell."""
    notebook = nbformat.read(ROOT / NOTEBOOKS[study], 4)
    (at,) = [i for i, cell in enumerate(notebook.cells) if "parameters" in cell.metadata.get("tags", [])]
    notebook.cells[at].source += f"\n{own_parameters}"
    notebook.cells[at + 2 :] = [nbformat.v4.new_code_cell(last_cell)]
    (folder / "notebooks").mkdir()
    nbformat.write(notebook, folder / NOTEBOOKS[study])


@both_commands
def test_each_kind_of_parameter_arrives_with_its_type(command, tmp_path):
    typed_and_meant = {
        "show_text": ("false", False),
        "homes_only": ("no", False),
        "compare_locations": ("true", True),
        "day_first": ("false", False),
        "features": ("area, bedrooms", ["area", "bedrooms"]),
        "centre_counts": ("[1,2]", [1, 2]),
        "exclude": ("{Method: [PI, VB]}", {"Method": ["PI", "VB"]}),
        "columns": ("{price: Sold for, parking: null}", {"price": "Sold for", "parking": None}),
        "new_listings": ("null", None),
        "encoding": ("1252", "1252"),
        "max_k": ("4", 4),
        "my_flag": ("false", False),
        "my_area": ("20", 20.0),
        # Victoria has a parameter of this name, which must be a count.
        "max_depth": ("0.5", 0.5),
    }
    dump = f"import json\n_ = open('seen.json', 'w').write(json.dumps([{', '.join(typed_and_meant)}]))"
    write_opening("spain", tmp_path, "my_flag: bool = True\nmy_area: float = 1\nmax_depth: float = 1", dump)
    run(command, "spain", tmp_path, {name: typed for name, (typed, _) in typed_and_meant.items()})
    assert (tmp_path / "seen.json").read_text() == json.dumps([meant for _, meant in typed_and_meant.values()])


@both_commands
@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"maxk": "2"}, "no parameter 'maxk'. Did you mean 'max_k'"),
        ({"max_k": "0"}, "max_k cannot be"),
        ({"show_text": "flase"}, "show_text cannot be 'flase'"),
    ],
)
def test_a_wrong_parameter_stops_the_run(command, parameters, message, tmp_path):
    write_opening("spain", tmp_path)
    result = run(command, "spain", tmp_path, parameters)
    assert result.returncode == 1
    assert message in result.stderr


@both_commands
@pytest.mark.parametrize(("show_text", "is_shown"), [("false", False), ("true", True)])
def test_addresses_are_shown_only_if_show_text_is_true(command, show_text, is_shown, tmp_path):
    simulate(100).assign(address=[f"{i} Secreta St" for i in range(100)]).to_csv(tmp_path / "listings.csv", index=False)
    (tmp_path / "notebooks").symlink_to(ROOT / "notebooks")
    quickly = {"new_listings": "listings.csv", "n_sheets": "2", "backtest_periods": "0", "n_jobs": "1"}
    result = run(command, "value", tmp_path, {"show_text": show_text, **quickly})
    assert result.returncode == 0, result.stderr
    pages = [*tmp_path.glob("*.ipynb"), *tmp_path.glob("outputs/*/*.ipynb"), *tmp_path.glob("outputs/*/*.html")]
    assert {"Secreta" in page.read_text() for page in pages} == {is_shown}


def test_the_manuals_tables_are_those_of_the_notebooks():
    assert parameter_tables.PAGE.read_text() == parameter_tables.current_page(), "Run python -m tests.parameter_tables"


def test_a_typed_address_is_in_no_page_and_a_postcode_keeps_its_zero(tmp_path):
    table = simulate(100).assign(zip=["02134", "02135"] * 50)
    table.to_csv(tmp_path / "listings.csv", index=False)
    typed = {"home": "{area: 90, address: 5 Secreta St}", "exclude": "{zip: [02134]}", "backtest_periods": "0"}
    result = run(COMMANDS["compendium"], "value", tmp_path, typed)
    assert result.returncode == 0, result.stderr
    folder = tmp_path / "outputs/value-listings"
    pages = [(folder / name).read_text() for name in ("value_homes.ipynb", "report.html")]
    assert ["Secreta" in page or "/tmp" in page for page in pages] == [False, False]
    assert json.loads((folder / "results.json").read_bytes())["headline"]["listings"] == 50


@pytest.mark.parametrize(
    ("value", "kind", "expected"),
    [
        ("false", bool, False),
        ("null", str | None, None),
        ("[1,2]", Several[int], [1, 2]),
        (3, Several[int], [3]),
        ("3", Several[int], [3]),
        ("{postcode: 02134, region: NO, area: 85}", dict, {"postcode": "02134", "region": "NO", "area": 85}),
        ("{zip: [02134, 2134, on]}", dict[str, list[str]], {"zip": ["02134", "2134", "on"]}),
        (date(2024, 3, 1), str | None, "2024-03-01"),
        ("a, b", list[str] | None, ["a", "b"]),
        ("[2024] sales.csv", str | None, "[2024] sales.csv"),
        ("{multipliers: {zorbs: 5}}", READING_OPTIONS["words"], {"multipliers": {"zorbs": 5}}),
        ("words.yml", READING_OPTIONS["words"], "words.yml"),
        (2024, str | None, "2024"),
        (Path("a.csv"), str | None, "a.csv"),
        ("{price: Sold for, parking: null}", READING_OPTIONS["columns"], {"price": "Sold for", "parking": None}),
    ],
)
def test_command_line_values_mean_what_they_say(value, kind, expected):
    assert coerce("x", value, kind) == expected
