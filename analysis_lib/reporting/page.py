"""Sentences, figures and tables, shown alike in the book, JupyterLab and the report."""

import re
from typing import Any

import pandas as pd
from IPython.display import HTML, Markdown, display

from analysis_lib.errors import InputError
from analysis_lib.plots.style import axes_in_words, name_axes
from analysis_lib.reporting.formats import flat
from analysis_lib.reporting.markup import Layout, as_html, as_markdown, as_png, image_html, table_html
from analysis_lib.spreadsheet import csv_bytes


class Page:
    """Shows results, and keeps each figure and table as a file for the output folder.

    Attributes
    ----------
    files : dict
        The bytes of each file, by its path in the output folder.
    units : dict
        The ``currency`` and ``area_unit`` for tables' headers.

    Examples
    --------
    >>> page = Page()
    >>> page.table("sizes", pd.Series({"flat": 60, "house": 140}, name="area"), "Median area.")
    <IPython.core.display.HTML object>
    >>> print(page.files["tables/sizes.csv"].decode(), end="")
    "","area"
    "flat",60
    "house",140
    """

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.units: dict[str, Any] = {}
        self._columns: set[str] = set()
        self._numbers: dict[str, dict[str, int]] = {}

    def say(self, *sentences: str) -> None:
        """Show one paragraph of plain text. Empty sentences are dropped."""
        if text := " ".join(sentences).strip():
            display(Markdown(as_markdown(text)))

    def figure(self, name: str, figure: Any, caption: str, alt: str | None = None) -> None:
        """Show a numbered figure, and save it as ``figures/<name>.png``.

        `figure` is a matplotlib figure or axes, or a seaborn grid. An axis that bears a column's name gets its unit.
        `alt` is for readers who cannot see it. By default it is the finding that `plots` gave the figure as its label,
        or else what its axes show.
        """
        figure = figure.figure.get_figure(root=True)
        name_axes(figure, self.units, self._columns)
        png, finding = as_png(figure), figure.get_label() or axes_in_words(figure)
        heading = self._keep(f"figures/{name}.png", png, "Figure")
        caption_html = f"<figcaption>{heading} {as_html(caption)}</figcaption>"
        display(HTML(f'<figure class="result">{image_html(png, alt or finding)}{caption_html}</figure>'))

    def table(self, name: str, table: pd.DataFrame | pd.Series, caption: str, layout: Layout = "rows") -> None:
        """Show a numbered table, and save it as ``tables/<name>.csv``. Row labels are kept.

        On the page, "turned" makes each row a column, and "cards" suits rows of long text.
        """
        table = flat(table)
        heading = self._keep(f"tables/{name}.csv", csv_bytes(table), "Table")
        caption_html = f"<figcaption>{heading} {as_html(caption)}</figcaption>"
        display(HTML(f'<figure class="result">{caption_html}{table_html(table, self.units, layout)}</figure>'))

    def _add_file(self, path: str, content: bytes) -> None:
        self.files[path] = content

    def _keep(self, path: str, content: bytes, kind: str) -> str:
        """Keep a file and give its heading. Running a cell again keeps its number."""
        if not re.fullmatch(r"[^/\\:]+", path.partition("/")[2]):
            raise InputError(f"{path.partition('/')[2]!r} cannot name a file. Leave out slashes and colons.")
        self._add_file(path, content)
        numbers = self._numbers.setdefault(kind, {})
        return f"<strong>{kind} {numbers.setdefault(path, len(numbers) + 1)}.</strong>"
