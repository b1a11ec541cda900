"""The built book and JupyterLab in Chromium, on loopback, with every other host blocked."""

import json
import os
import re
import shutil
import subprocess
import time
from urllib.parse import unquote, urldefrag, urlparse

import pytest
import yaml
from playwright.sync_api import expect, sync_playwright

from analysis_lib.project import ROOT
from tests.running import ENVIRONMENT
from tests.serving import serve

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
    for link in set(page.evaluate("[...document.links].map(a => a.href)")):
        if link.startswith("http://127.0.0.1"):
            address, anchor = urldefrag(link)
            target = ROOT / "_build" / unquote(urlparse(address).path).lstrip("/")
            assert target.is_file(), link
            assert not anchor or f'id="{unquote(anchor)}"' in target.read_text(), link
    assert page.locator("a.download").count() == ("/runs/" in name)
    assert page.problems == []


def test_search_finds_silhouette(page, book):
    page.goto(f"{book}/search.html?q=silhouette")
    expect(page.locator("ul.search a[href*='runs/spain']").first).to_be_visible(timeout=20_000)


def test_the_menu_works_on_a_phone(page, book):
    page.set_viewport_size(PHONE)
    page.goto(f"{book}/book/index.html")
    page.locator(".primary-toggle:visible").click()
    page.locator(".bd-docs-nav").get_by_role("link", name="Scorecard").click()
    expect(page).to_have_url(re.compile("scorecard.html"))


def test_a_notebook_runs_in_jupyterlab(page, tmp_path):
    shutil.copy(ROOT / "notebooks/spain_clustering.ipynb", tmp_path)
    folders = ["JUPYTER_RUNTIME_DIR", "JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR", "COMPENDIUM_DATA"]
    options = [
        "--no-browser",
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
        page.set_viewport_size({"width": 1200, "height": 4000})
        page.goto(f"{server['url']}lab/tree/spain_clustering.ipynb?token={server['token']}")
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)
        page.locator(".jp-Cell .jp-InputPrompt").first.click()
        for _ in range(8):
            page.keyboard.press("Shift+Enter")
            page.wait_for_timeout(300)
        expect(page.get_by_text("This page uses the bundled King County sales")).to_be_visible(timeout=90_000)
        expect(page.get_by_text("How the 21,613 rows of King County were read")).to_be_visible(timeout=90_000)
    finally:
        lab.terminate()
        lab.wait()
