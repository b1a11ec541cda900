"""Sentences, figures and tables, shown alike in the book, JupyterLab and the report."""

import base64
import html
import io
import re

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import HTML, Markdown, display
from matplotlib.figure import Figure
from PIL import Image

from analysis_lib.reporting.outputs import csv_bytes
from analysis_lib.reporting.words import formatted, label

# MathJax pairs up dollar signs, but never across elements.
DOLLAR = "<span>&#36;</span>"


def as_html(text: object) -> str:
    return html.escape(str(text)).replace("\\", "<span>&#92;</span>").replace("$", DOLLAR)


def as_markdown(text: str) -> str:
    """Text that Markdown will show as it is, whatever a user's file put in it."""
    special = r"[\\`*\[\]<>&|~#{}]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|@"
    plain = re.sub(special, lambda found: f"&#{ord(found[0])};", " ".join(text.split()))
    return plain.replace("$", DOLLAR).replace("&#92;", "<span>&#92;</span>")


class Page:
    """Shows results, and keeps each figure and table as a file for the output folder."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self._numbers: dict[str, dict[str, int]] = {}

    def say(self, *sentences: str) -> None:
        """Show one paragraph of plain text. Empty sentences are dropped."""
        if text := " ".join(sentences).strip():
            display(Markdown(as_markdown(text)))

    def figure(self, name: str, figure: Figure, caption: str, alt: str | None = None) -> None:
        """Show a numbered figure, and save it as ``figures/<name>.png``."""
        drawn, packed = io.BytesIO(), io.BytesIO()
        figure.savefig(drawn, format="png", bbox_inches="tight", pil_kwargs={"compress_level": 0})
        plt.close(figure)
        # A palette makes the file a third of the size.
        Image.open(drawn).convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE).save(packed, "png")
        heading = self._keep(f"figures/{name}.png", packed.getvalue(), "Figure")
        source = "data:image/png;base64," + base64.b64encode(packed.getvalue()).decode()
        image = f'<img src="{source}" alt="{html.escape(alt or caption)}" style="max-width: min(100%, 46rem)">'
        display(HTML(f'<figure class="result">{image}<figcaption>{heading} {as_html(caption)}</figcaption></figure>'))

    def table(self, name: str, table: pd.DataFrame, caption: str) -> None:
        """Show a numbered table, and save it as ``tables/<name>.csv``. A named index is kept."""
        table = table.reset_index(drop=not any(table.index.names)).infer_objects()
        heading = self._keep(f"tables/{name}.csv", csv_bytes(table), "Table")
        sides = ["right" if kind.kind in "iuf" else "left" for kind in table.dtypes]

        def row(cells: list[str], tag: str) -> str:
            pairs = zip(cells, sides, strict=True)
            return (
                "<tr>"
                + "".join(f'<{tag} style="text-align: {side}">{as_html(cell)}</{tag}>' for cell, side in pairs)
                + "</tr>"
            )

        body = "".join(row(list(cells), "td") for cells in zip(*(formatted(c) for _, c in table.items()), strict=True))
        grid = f"<table><thead>{row([label(name) for name in table], 'th')}</thead><tbody>{body}</tbody></table>"
        caption = f"<figcaption>{heading} {as_html(caption)}</figcaption>"
        display(
            HTML(f'<figure class="result">{caption}<div style="overflow-x: auto" tabindex="0">{grid}</div></figure>')
        )

    def _keep(self, path: str, content: bytes, kind: str) -> str:
        """Keep a file and give its heading. Running a cell again keeps its number."""
        self.files[path] = content
        numbers = self._numbers.setdefault(kind, {})
        return f"<strong>{kind} {numbers.setdefault(path, len(numbers) + 1)}.</strong>"
