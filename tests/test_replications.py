import json
import re

import nbformat
import pytest
import yaml

from analysis_lib import InputError
from analysis_lib.listings.registry import data_set
from analysis_lib.project import ROOT
from analysis_lib.running import downloads, findings
from analysis_lib.running.build import init
from analysis_lib.running.replications import Replication, read_plan
from analysis_lib.running.runs import read_runs, result_differences
from tests.running import shell


def test_replicating_stores_only_results_and_resumes(tmp_path):
    shell("compendium init .", tmp_path)
    folder = tmp_path / "book/replications"
    for path in folder.iterdir():
        path.unlink()
    plan = {"seeds": [0, 1], "most_rows": 150, "markets": ["king-county", "ames"], "own_markets": {"spain": {}}}
    (tmp_path / "book/replications.yml").write_text(yaml.safe_dump(plan))
    (folder / "spain-king-county-0.json").write_text("done earlier")
    result = shell("compendium replicate", tmp_path, COMPENDIUM_DATA=str(tmp_path / "empty"))
    assert (result.returncode, result.stderr, "compendium fetch ames" in result.stdout) == (0, "", True)
    earlier, fresh = sorted(folder.iterdir())
    assert (earlier.read_text(), (tmp_path / "outputs").exists()) == ("done earlier", False)
    results = json.loads(fresh.read_bytes())
    assert (results["data"], results["seed"], 140 < results["headline"]["listings"] <= 150) == ("king-county", 1, True)


@pytest.mark.parametrize(
    ("study", "chapter"), [("spain", "spain"), ("victoria", "melbourne"), ("malaysia", "rental-scams")]
)
def test_every_replication_is_stored_under_the_chapters_rules(study, chapter):
    def rules(path):
        return [(claim["key"], claim["claim"], claim["rule"]) for claim in json.loads(path.read_bytes())["claims"]]

    expected = rules(ROOT / f"book/runs/{chapter}.json")
    others = [each for each in read_plan(ROOT).replications(study) if rules(ROOT / each.path) != expected]
    # The rental scams have no rooms, areas or coordinates, which are all that Spain's study clusters on.
    assert [each.market for each in others] == (["rental-scams"] * 3 if study == "spain" else [])


@pytest.mark.parametrize("study", ["spain", "victoria", "malaysia"])
def test_a_stored_replication_is_what_the_code_gives_today(study, tmp_path, monkeypatch):
    if not data_set("ames").is_fetched:
        pytest.skip("This needs `compendium fetch ames`.")
    replication = next(each for each in read_plan(ROOT).replications(study) if each.market == "ames")
    init(tmp_path)
    monkeypatch.chdir(tmp_path)
    replication.path.unlink()
    replication.execute(None, n_jobs=1)
    stored, fresh = (json.loads((folder / replication.path).read_bytes()) for folder in (ROOT, tmp_path))
    assert result_differences(stored, fresh) == []


def test_a_mistake_is_not_stored_as_a_market_that_tests_nothing(tmp_path, monkeypatch):
    init(tmp_path)
    monkeypatch.chdir(tmp_path)
    replication = Replication("spain", "king-county", 99, {"max_k": 0}, most_rows=100)
    with pytest.raises(InputError, match="max_k cannot be 0"):
        replication.execute(None, n_jobs=1)
    assert not replication.path.exists()


def test_a_verdict_that_changes_with_the_seed_is_marked(tmp_path):
    verdicts = {"ames": ["holds"] * 3, "sydney": ["holds", "does not hold", "holds"], "spain": [findings.UNTESTED] * 3}
    (tmp_path / "book/replications").mkdir(parents=True)
    plan = {"seeds": [0, 1, 2], "most_rows": 9, "markets": list(verdicts), "own_markets": {"spain": {}}}
    (tmp_path / "book/replications.yml").write_text(yaml.safe_dump(plan))
    for market, own in verdicts.items():
        for seed, verdict in enumerate(own):
            effect = {"measure": "Gain", "value": 0.1 + seed, "low": -0.2, "high": 3, "threshold": 0}
            claim = {"key": "a", "claim": "A <b>", "verdict": verdict, "effect": effect}
            results = {"most_rows": 9, "headline": {"k": seed**2}, "claims": [claim]}
            (tmp_path / f"book/replications/spain-{market}-{seed}.json").write_text(json.dumps(results))
    grid = findings.grid_of_claims(tmp_path, "spain")
    assert re.findall(r'class="verdict \w+">([^<]+)', grid) == ["yes", "2 of 3", "no test"]
    assert (grid.count("<b>0.100</b><small>−0.200 to 3.000"), "A &lt;b&gt;" in grid) == (2, True)
    assert findings.tally(tmp_path, "spain a") == "1 of 2 markets (1 more with some seeds)"
    assert findings.result(tmp_path, "spain ames | k | .2f") == "1.67"
    assert "Holds: Ames. Does not hold: none. Depends on the seed: Sydney." in findings.forest_plot(tmp_path, "spain a")


@pytest.mark.parametrize("run", read_runs(ROOT), ids=lambda run: run.name)
def test_a_downloaded_notebook_carries_its_chapters_parameters(run):
    cells = nbformat.reads(downloads.chapter_notebook(run, ROOT), 4).cells
    (parameters,) = [cell.source for cell in cells if "parameters" in cell.metadata.get("tags", [])]
    exec(f"from __future__ import annotations\n{parameters}", values := {})
    assert {name: values[name] for name in run.parameters} == run.parameters
    assert (f"compendium fetch {values['data']}" in cells[0].source) == (values["data"] != "king-county")


def test_the_sites_packages_hold_no_file_that_was_not_committed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own").mkdir()
    (tmp_path / "own/__init__.py").touch()
    (tmp_path / "pyproject.toml").write_text(
        f'[project]\nname = "{downloads.PACKAGE_NAME}"\nversion = "1"\n[tool.hatch.build]\npackages = ["own"]\n'
    )
    shell("git init && git add . && git -c user.name=a -c user.email=a@example.org commit -m a", tmp_path)
    (tmp_path / "own/listings.csv").write_text("private")
    downloads.build_packages(tmp_path / "site")
    listed = shell("tar -tf site/*.gz && python -m zipfile -l site/*.whl", tmp_path).stdout
    assert (listed.count("own/__init__.py"), "listings.csv" in listed) == (2, False)
