import ast
import re
import shutil
import subprocess
import sys
from statistics import median

import nbformat
import pytest
from numpydoc.validate import validate

import analysis_lib
from analysis_lib.project import NOTEBOOKS, ROOT


@pytest.mark.parametrize("name", analysis_lib.__all__)
def test_a_public_name_has_a_numpydoc_docstring_with_an_example(name):
    report = validate(f"analysis_lib.{name}")
    # A docstring, known sections in their order, a summary, every parameter and no other, and an example.
    enforced = {"GL06", "GL07", "GL08", "SS01", "PR01", "PR02", "RT01", "EX01"}
    assert [problem for code, problem in report["errors"] if code in enforced] == []


@pytest.mark.parametrize("study", NOTEBOOKS)
def test_a_notebook_shows_short_cells_and_imports_only_the_public_face(study):
    cells = [cell for cell in nbformat.read(ROOT / NOTEBOOKS[study], 4).cells if cell.cell_type == "code"]
    shown = [len(cell.source.splitlines()) for cell in cells if not cell.metadata.get("tags")]
    assert (median(shown) <= 7, max(shown) <= 20, len(cells) - len(shown)) == (True, True, 4)
    imports = (node for cell in cells for node in ast.walk(ast.parse(cell.source)) if isinstance(node, ast.ImportFrom))
    ours = {node.module for node in imports if node.module.startswith("analysis_lib")}
    assert ours <= {"analysis_lib", "analysis_lib.plots", "analysis_lib.studies"}


@pytest.mark.parametrize("study", NOTEBOOKS)
def test_a_notebooks_links_lead_somewhere_in_jupyterlab(study):
    text = "\n".join(cell.source for cell in nbformat.read(ROOT / NOTEBOOKS[study], 4).cells)
    links = re.findall(r"\]\(([^):#]+\.(?:md|ipynb))", text)
    assert links
    assert [link for link in links if not (ROOT / "notebooks" / link).is_file()] == []


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("from analysis_lib import *; from analysis_lib.studies import malaysia, victoria", {"tensorflow", "shap"}),
        ("from analysis_lib.cli import app; app(['--help'], standalone_mode=False)", {"pandas", "numpy"}),
    ],
)
def test_heavy_libraries_load_only_where_used(code, unwanted):
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert unwanted.isdisjoint(loaded.split())


def test_a_read_only_install_with_no_home_still_compiles(tmp_path):
    shutil.copytree(ROOT / "analysis_lib", tmp_path / "analysis_lib", ignore=shutil.ignore_patterns("__pycache__"))
    # Even root can make no folder where a file stands.
    for blocked in ["home", *(path.with_name("__pycache__") for path in tmp_path.rglob("__init__.py"))]:
        (tmp_path / blocked).touch()
    code = "from analysis_lib import Forest, OrderedKMeans; print(Forest(1).fit([[1]], [7]).predict([[1]]))"
    environment = {"HOME": str(tmp_path / "home")}
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True) == "[7.]\n"


def test_stored_runs_are_small_and_hold_no_path_log_or_fetched_row():
    stored = list((ROOT / "book/runs").iterdir())
    assert sum(path.stat().st_size for path in stored) < 15e6
    for path in (path for path in stored if path.suffix == ".ipynb"):
        text = re.sub(r"base64,[^\"]+", "", path.read_text())
        assert not re.search(r'"output_type": "(stream|error|execute_result)"|/(home|root|tmp|work|Users)/', text), path
        assert "injected-parameters" not in text
        assert path.stem.startswith("king-county") or "show_listings = False" in text
