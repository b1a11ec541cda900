import re
import subprocess
import sys

import pytest

from analysis_lib.project import PACKAGE, ROOT

LAYERS = {
    "listings": 0,
    "clustering": 1,
    "models": 2,
    "valuation": 3,
    "fakes": 4,
    "plots": 5,
    "reporting": 5,
    "running": 6,
}


def test_imports_run_one_way():
    for layer, height in LAYERS.items():
        for path in (PACKAGE / layer).glob("*.py"):
            imported = re.findall(r"from analysis_lib\.(\w+)", path.read_text())
            assert [name for name in imported if LAYERS.get(name, 0) > height] == [], path


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("from analysis_lib import *; import analysis_lib.models.mlp", {"tensorflow", "shap"}),
        ("from analysis_lib.cli import app; app(['--help'], standalone_mode=False)", {"pandas", "numpy"}),
    ],
)
def test_heavy_libraries_load_only_where_used(code, unwanted):
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert unwanted.isdisjoint(loaded.split())


def test_stored_runs_are_small_and_hold_no_path_log_or_fetched_row():
    stored = list((ROOT / "book/runs").iterdir())
    assert sum(path.stat().st_size for path in stored) < 15e6
    for path in (path for path in stored if path.suffix == ".ipynb"):
        text = re.sub(r"base64,[^\"]+", "", path.read_text())
        assert not re.search(r'"output_type": "(stream|error|execute_result)"|/(home|root|tmp|work|Users)/', text), path
        assert path.stem.startswith("king-county") or "show_listings = False" in text
