import ast
import inspect
import re
import shutil
import subprocess
import sys
from statistics import median
from typing import TypeAliasType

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
    if name.startswith("Forest"):
        # Their parameters are inherited, and scikit-learn documents them.
        enforced.remove("PR01")
    assert [problem for code, problem in report["errors"] if code in enforced] == []


def code_cells(study):
    return [cell for cell in nbformat.read(ROOT / NOTEBOOKS[study], 4).cells if cell.cell_type == "code"]


def our_names(study):
    """The functions, classes and constants of ours that a notebook uses, and the calls to them."""
    nodes = list(ast.walk(ast.parse("\n".join(cell.source for cell in code_cells(study)))))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module.startswith("analysis_lib")]
    exec("\n".join(map(ast.unparse, imports)), imported := {})
    modules = {name for name, value in imported.items() if inspect.ismodule(value)}
    used = {name: value for name, value in imported.items() if name not in {*modules, "__builtins__"}}
    for node in nodes:
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules:
            used[ast.unparse(node)] = getattr(imported[node.value.id], node.attr)
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    return used, calls


@pytest.mark.parametrize("study", NOTEBOOKS)
def test_a_notebook_shows_short_cells_and_explains_each_name(study):
    shown = [len(cell.source.splitlines()) for cell in code_cells(study) if not cell.metadata.get("tags")]
    assert (median(shown) <= 10, max(shown) <= 24, len(code_cells(study)) - len(shown)) == (True, True, 4)
    used, calls = our_names(study)
    assert [name for name, value in used.items() if callable(value) and len(value.__doc__ or "") < 40] == []
    assert [ast.unparse(call) for call in calls if len(call.args) > 4] == []


def test_the_notebooks_use_few_of_our_names():
    used = {id(value): value for study in NOTEBOOKS for value in our_names(study)[0].values()}
    # The types in the parameters cells are never called.
    assert sum(not isinstance(value, TypeAliasType) for value in used.values()) <= 70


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
