import json
import re

import pytest
import yaml

from analysis_lib.project import ROOT
from analysis_lib.running.runs import result_differences
from tests.running import SMALL, shell
from tests.simulated import simulate

MANUAL = "".join((ROOT / f"book/manual/{page}.md").read_text() for page in ("own-data", "value-homes", "submarkets"))


@pytest.fixture
def project(tmp_path):
    (tmp_path / "LICENSE").write_text("The user's own.")
    assert shell("compendium init .", tmp_path).returncode == 0
    simulate(100).to_csv(tmp_path / "listings.csv", index=False)
    simulate(3, seed=1).drop(columns=["price", "date"]).to_csv(tmp_path / "today.csv", index=False)
    return tmp_path


def small(study):
    return "".join(f" -p {name} '{value}'" for name, value in {**SMALL[study], "n_jobs": 1}.items())


@pytest.mark.parametrize("command", re.findall(r"```bash\n(.+)\n```", MANUAL))
def test_the_manuals_commands(command, project):
    study = re.search("spain|victoria|malaysia|value", command)
    result = shell(command + (small(study[0]) if study else ""), project)
    assert result.returncode == 0, result.stderr
    assert result.stderr == "" or command.startswith("papermill")
    if study:
        written = "results.json" if command.startswith("papermill") else "report.html"
        assert (project / f"outputs/{study[0]}-listings" / written).stat().st_size > 1_000
    else:
        assert "victoria: yes, up to 100 listings" in result.stdout


def test_the_manuals_python(project, monkeypatch):
    monkeypatch.chdir(project)
    exec("".join(re.findall(r"```python\n(.+?)```", MANUAL, re.DOTALL)), names := {})
    assert (len(names["values"]), len(names["parts"]), len(names["errors"])) == (3, 3, 3)
    assert (names["intervals"].shape, len(names["suspects"])) == ((3, 2), 100)
    assert names["medians"].notna().all()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("check nowhere.csv", "There is no file or folder"),
        ("check melbourne", "compendium fetch melbourne"),
        ("fetch melborne", "Did you mean 'melbourne'"),
        ("run spian --data listings.csv", "Did you mean 'spain'"),
        ("run spain --data listings.csv -p max_k", "-p NAME VALUE"),
        ("run spain --data listings.csv -p maxk 3", "Did you mean 'max_k'"),
        ("run victoria --data today.csv", "needs the column 'price'"),
        ("init .", "already holds"),
    ],
)
def test_a_mistake_gets_one_message_and_no_traceback(command, message, project):
    result = shell(f"compendium {command}", project, COMPENDIUM_DATA=str(project / "empty"))
    assert (result.returncode, result.stderr.count("Error"), "Traceback" in result.stderr) == (1, 1, False)
    assert message in result.stderr
    assert not (project / "outputs").exists()


def test_a_run_uses_its_own_interpreter_and_publishes_all_or_nothing(project):
    kernel = project / "jupyter/kernels/python3"
    kernel.mkdir(parents=True)
    (kernel / "kernel.json").write_text(json.dumps({"argv": ["false"], "display_name": "Other", "language": "python"}))
    command = f"compendium run spain --data listings.csv {small('spain')}"
    assert shell(command, project, JUPYTER_PATH=str(project / "jupyter")).returncode == 0
    folder = project / "outputs/spain-listings"
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    # Every file fits under the limit but the report and the notebook.
    blocks = max(len(content) for path, content in before.items() if path.suffix not in (".html", ".ipynb")) // 512
    result = shell(f"ulimit -f {blocks + 60}; {command} -p seed 1", project)
    assert (result.returncode, "File too large" in result.stderr, "Traceback" in result.stderr) == (1, True, False)
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before


def test_check_shows_each_roles_median_and_what_was_passed_over(tmp_path):
    shown = shell(f"compendium check {ROOT}/tests/data/exports/16_for_sale_with_old_sale.csv", tmp_path).stdout
    assert re.search(r"date +list_date +40 +2025-07-\d\d +2025-07-01 to", shown)
    assert "passed over: last_sold_date (it dates a sale" in shown


def test_adding_a_run_to_the_book_then_rebuilding_then_failing(project):
    run, chapter = re.findall(r"```yaml\n(.+?)```", (ROOT / "book/manual/extend.md").read_text(), re.DOTALL)
    runs = yaml.safe_load(run)
    runs["my-town"]["parameters"] |= {**SMALL["spain"], "n_jobs": 1}
    runs["spain"] = yaml.safe_load((project / "book/runs.yml").read_text())["spain"]
    (project / "book/runs.yml").write_text(yaml.safe_dump(runs))
    (project / "_toc.yml").write_text((project / "_toc.yml").read_text() + chapter)

    def build(options=""):
        result = shell(f"compendium build {options}", project, COMPENDIUM_DATA=str(project / "empty"))
        return result.returncode, result.stdout + result.stderr

    status, output = build()
    assert status == 0, output
    assert "spain: showing the stored run" in output
    assert "runs/my-town.html" in (project / "_build/html/book/scorecard.html").read_text()
    status, output = build("--check-stored")
    assert (status, "my-town: unchanged" in output, "Rendered" in output, "never been stored" in output) == (
        1,
        True,
        False,
        True,
    )

    page = (project / "_build/html/book/runs/my-town.html").read_bytes()
    (project / "listings.csv").write_text("colour\nred\n")
    status, output = build()
    assert (status, "Run my-town: The study needs at least one of" in output) == (1, True)
    assert (project / "_build/html/book/runs/my-town.html").read_bytes() == page


def test_a_stored_run_is_stale_beyond_the_tolerance():
    stored = json.loads((ROOT / "book/runs/spain.json").read_bytes())
    silhouette = stored["headline"]["silhouette"]

    def changes(**headline):
        return result_differences(stored, {**stored, "headline": stored["headline"] | headline})

    assert (len(changes(silhouette=silhouette + 0.001)), len(changes(silhouette=silhouette + 0.05, k=9))) == (0, 2)
    assert len(
        result_differences(stored, {**stored, "claims": [{**c, "verdict": "?"} for c in stored["claims"]]})
    ) == len(stored["claims"])
