"""The built book and JupyterLab in Chromium, on loopback, with every other host blocked."""

import json
import os
import re
import shutil
import subprocess
import time
from urllib.parse import unquote, urldefrag, urlparse

import nbformat
import pytest
import yaml
from playwright.sync_api import expect, sync_playwright

from analysis_lib.project import ROOT
from analysis_lib.running.build import init
from tests.running import ENVIRONMENT, SMALL, run_notebook
from tests.serving import serve
from tests.simulated import simulate

TOC = yaml.safe_load((ROOT / "_toc.yml").read_text())
PAGES = [TOC["root"], *(chapter["file"] for part in TOC["parts"] for chapter in part["chapters"])]
PHONE = {"width": 375, "height": 740}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
without = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip


@pytest.fixture(scope="module")
def browser():
    path = (
        shutil.which("chromium") or shutil.which("google-chrome") or without("Browser tests need Chromium on the PATH")
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def book():
    """The book's address, under a sub-path."""
    if not (ROOT / "_build/html").is_dir():
        without("These tests need the book: run `make book`")
    with serve(ROOT / "_build") as address:
        yield f"{address}/html"


@pytest.fixture
def page(browser):
    page = browser.new_page()
    page.problems = []

    def refuse(route):
        page.problems.append(route.request.url)
        route.abort()

    page.route(lambda url: urlparse(url).hostname != "127.0.0.1", refuse)
    page.on("response", lambda response: response.status < 400 or page.problems.append(response.url))
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    yield page
    page.close()


@pytest.mark.parametrize("name", PAGES)
def test_each_page_loads_whole_and_fits_a_phone(name, page, book):
    page.set_viewport_size(PHONE)
    page.goto(f"{book}/{name}.html")
    assert page.evaluate("[...document.querySelectorAll('article img')].every(i => i.naturalWidth && i.alt)")
    if formulas := page.locator("article .math").count():
        expect(page.locator("article mjx-container")).to_have_count(formulas, timeout=20_000)
    assert page.locator("mjx-merror").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    cut_off = "[...document.querySelectorAll('figure.result > div')].filter(d => d.scrollWidth > d.clientWidth + 40)"
    assert page.evaluate(f"{cut_off}.map(d => d.innerText.slice(0, 80))") == []
    for link in set(page.evaluate("[...document.links].map(a => a.href)")):
        if link.startswith("http://127.0.0.1"):
            address, anchor = urldefrag(link)
            target = ROOT / "_build" / unquote(urlparse(address).path).lstrip("/")
            assert target.is_file(), link
            assert not anchor or f'id="{unquote(anchor)}"' in target.read_text(), link
    assert page.locator("a[download][href$='.ipynb']").count() == ("/runs/" in name)
    assert page.problems == []


@pytest.mark.parametrize("word", ["silhouette", "SHAP"])
def test_a_search_lands_on_the_explanation(word, page, book):
    page.goto(f"{book}/search.html?q={word}")
    page.locator("ul.search a").first.click()
    expect(page.locator(f"section#{word.lower()} > p").first).to_be_in_viewport()


def test_a_tap_enlarges_a_figure_on_a_phone(page, book):
    page.set_viewport_size(PHONE)
    page.goto(f"{book}/book/runs/spain.html")
    picture = page.locator("figure.result img").first
    before = picture.bounding_box()["width"]
    picture.click()
    assert before <= PHONE["width"] == page.evaluate("document.documentElement.scrollWidth")
    assert picture.bounding_box()["width"] > 1.7 * before


def test_the_menu_works_on_a_phone(page, book):
    page.set_viewport_size(PHONE)
    page.goto(f"{book}/book/index.html")
    page.locator(".primary-toggle:visible").click()
    page.locator(".bd-docs-nav").get_by_role("link", name="Scorecard").click()
    expect(page).to_have_url(re.compile("scorecard.html"))


def test_a_valuers_report_shows_each_home_as_the_csv_has_it_and_prints_a_sheet_a_page(page, tmp_path):
    homes = simulate(4, seed=1).assign(
        id=["a-1", "<b>2", "c$3$", "d 4"], property_type=["flat", "house", "Land", "flat"]
    )
    homes.to_csv(tmp_path / "homes.csv", index=False)
    options = {"new_listings": str(tmp_path / "homes.csv"), "valuation_date": "2022-02-01", "solutions": True}
    outcome = run_notebook("value", simulate(300), tmp_path, **options)
    values, similar = outcome.csv("valuations.csv"), outcome.csv("comparables.csv")
    assert (values["listing_id"].tolist(), similar["date"].max() <= "2022-02-01") == (homes["id"].tolist(), True)
    page.set_viewport_size({"width": 390, "height": 740})
    page.set_content(outcome.html)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.set_viewport_size({"width": 1200, "height": 740})

    listed = page.locator("table").first.locator("tbody tr").all_inner_texts()
    assert [row.split("\t")[0] for row in listed] == homes["id"].tolist()
    assert "not valued: vacant land" in listed[2]
    assert f"The total is {values['estimate'].sum():,.0f}" in page.locator("figcaption").first.inner_text()
    sheets = page.locator(".sheet")
    for sheet, home in zip(sheets.all_inner_texts(), values.dropna(subset="estimate").itertuples(), strict=True):
        figures = [f"{figure:,.0f}" for figure in (home.estimate, home.low, home.high)]
        theirs = similar[similar["listing_id"] == home.listing_id]
        assert all(text in listed[home.Index] and text in sheet for text in [home.listing_id, *figures])
        assert all(
            f"{sale.comparable_id}\t" in sheet and f"{sale.adjusted_price:,.0f}" in sheet
            for sale in theirs.itertuples()
        )
        assert (sheet.count(figures[0]), "lacks three close sales" in sheet) == (2, theirs["close"].sum() < 3)

    page.evaluate("document.querySelectorAll('body > :not(.sheet)').forEach(part => part.remove())")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == sheets.count() == 3


@pytest.fixture
def lab(tmp_path):
    """JupyterLab in a new project. Gives the address of a file in it."""
    init(tmp_path)
    folders = ["JUPYTER_RUNTIME_DIR", "JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR", "COMPENDIUM_DATA"]
    options = [
        "--no-browser",
        "--LabApp.expose_app_in_browser=True",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.news_url=",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = ENVIRONMENT | {name: str(tmp_path / name) for name in folders}
    lab = subprocess.Popen(["jupyter", "lab", *options], cwd=tmp_path, env=environment, stderr=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 60
        while not list(tmp_path.glob("*/jpserver-*.html")) and time.monotonic() < deadline:
            time.sleep(0.2)
        server = json.loads(next(tmp_path.glob("*/jpserver-*.json")).read_text())
        yield lambda path: f"{server['url']}lab/tree/{path}?token={server['token']}"
    finally:
        lab.terminate()
        lab.wait()


def command(page, name, cell=None):
    """Run one of JupyterLab's commands to its end, as its menu would, with `cell` selected."""
    page.evaluate(
        """async ([name, cell]) => {
            if (cell !== null) jupyterapp.shell.currentWidget.content.activeCellIndex = cell;
            await jupyterapp.commands.execute(name);
        }""",
        [name, cell],
    )


def test_a_student_changes_the_data_and_reruns_cells_in_jupyterlab(page, lab, tmp_path):
    folder = tmp_path / "notebooks"
    simulate(150).to_csv(folder / "first.csv", index=False)
    simulate(90, seed=1).drop(columns=["latitude", "longitude", "price"]).to_csv(folder / "second.csv", index=False)
    simulate(150)[["id", "price"]].to_csv(folder / "broken.csv", index=False)
    notebook = nbformat.read(folder / "spain_clustering.ipynb", 4)
    (at,) = [i for i, cell in enumerate(notebook.cells) if "parameters" in cell.metadata.get("tags", [])]
    parameters = notebook.cells[at].source + "".join(f"\n{name} = {value}" for name, value in SMALL["spain"].items())
    notebook.cells[at].source = parameters + "\nn_jobs = 1\ndata = 'first.csv'"
    mathtext = "import matplotlib as mpl\nprint('Formulas are', 'on' if mpl.rcParams['text.parse_math'] else 'off')"
    notebook.cells.insert(-2, nbformat.v4.new_code_cell(mathtext))
    notebook.cells.append(nbformat.v4.new_code_cell("page.figure('mine', sns.pairplot(X.iloc[:, :2]), 'Mine.')"))
    nbformat.write(notebook, folder / "spain_clustering.ipynb")
    top, finish = at + 1, len(notebook.cells) - 2
    cells = "jupyterapp.shell.currentWidget.content.model.cells"

    def open_notebook():
        page.goto(lab("notebooks/spain_clustering.ipynb"))
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=120_000)

    def shown(cell):
        return str(page.evaluate(f"{cells}.get({cell}).outputs.toJSON()"))

    def files(name):
        return sorted(path.name for path in (folder / f"outputs/spain-{name}").rglob("*"))

    def set_data(name):
        source = notebook.cells[at].source.replace("first", name)
        page.evaluate(f"source => {cells}.get({at}).sharedModel.setSource(source)", source)

    page.set_viewport_size({"width": 1200, "height": 2000})
    open_notebook()
    command(page, "notebook:run-all-cells")
    assert "The answer.**" in shown(top)
    assert "Saved in outputs/spain-first." in shown(finish)
    assert "Formulas are on" in shown(finish - 2)
    first = files("first")
    assert {"map_clusters.png", "mine.png"} < set(first)

    # The new file fails in the cleaning cell, and the student runs on, one cell at a time.
    set_data("broken")
    for cell in range(at, finish + 1):
        if notebook.cells[cell].cell_type == "code":
            command(page, "notebook:run-cell", cell)
    assert "choose_features" in shown(finish)
    assert "nothing was saved" in shown(finish)
    assert (files("broken"), "The answer appears here" in shown(top)) == ([], True)

    set_data("first")
    command(page, "notebook:run-all-below", at)
    command(page, "docmanager:save")
    open_notebook()
    assert "The answer.**" in shown(top)
    set_data("second")
    command(page, "notebook:run-all-below", at)
    second, results = files("second"), json.loads((folder / "outputs/spain-second/results.json").read_bytes())
    assert ({"map_clusters.png", "location.csv"} & set(second), files("first")) == (set(), first)
    assert set(results["headline"]) == {
        "listings",
        "k",
        "silhouette",
        "same clusters: Single starts",
        "same clusters: Resamples",
    }
    assert f"The {results['headline']['listings']} listings" in shown(top)

    for cell in (1, finish):
        command(page, "notebook:run-cell", cell)
    assert (files("second"), "The answer.**" in shown(top)) == (second, True)

    page.evaluate(f"jupyterapp.shell.currentWidget.content.scrollToItem({top + 2})")
    page.locator(".jp-RenderedMarkdown").get_by_role("link", name="parameters", exact=True).click()
    expect(page.get_by_role("cell", name="n_starts", exact=True).first).to_be_attached(timeout=20_000)
