"""Text, tables and figures as HTML or Markdown in which a user's text stays text."""

import base64
import html
import io
import re
from typing import Literal

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure
from PIL import Image

from analysis_lib.reporting.formats import for_reading, turned
from analysis_lib.wording import Units

type Layout = Literal["rows", "turned", "cards"]
# MathJax pairs up dollar signs, but never across elements.
DOLLAR = "<span>&#36;</span>"


def as_html(text: object) -> str:
    return html.escape(str(text)).replace("\\", "<span>&#92;</span>").replace("$", DOLLAR)


def as_markdown(text: str) -> str:
    """Text that Markdown will show as it is, whatever a user's file put in it."""
    special = r"[\\`*\[\]<>&|~#{}]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|@"
    plain = re.sub(special, lambda found: f"&#{ord(found[0])};", " ".join(text.split()))
    return plain.replace("$", DOLLAR).replace("&#92;", "<span>&#92;</span>")


def markdown_table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def as_png(figure: Figure) -> bytes:
    drawn, packed = io.BytesIO(), io.BytesIO()
    figure.savefig(drawn, format="png", bbox_inches="tight", pil_kwargs={"compress_level": 0})
    plt.close(figure)
    # A palette makes the file a third of the size.
    Image.open(drawn).convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE).save(packed, "png")
    return packed.getvalue()


def image_html(png: bytes, alt: str) -> str:
    source = "data:image/png;base64," + base64.b64encode(png).decode()
    image = f'<img src="{source}" alt="{html.escape(alt)}" style="max-width: min(100%, 44rem)">'
    # On a phone, the style sheet enlarges the picture that has the focus.
    return f'<div class="picture" tabindex="0">{image}</div>'


def table_html(table: pd.DataFrame, units: Units = None, layout: Layout = "rows") -> str:
    text, is_number = for_reading(table, units)
    if layout == "cards":
        return "".join(_card(row) for _, row in text.iterrows())
    if layout == "turned":
        text, is_number = turned(text, is_number[0]), [False] + [True] * len(table)
    sides = [f'style="text-align: {"right" if number else "left"}"' for number in is_number]
    head = "".join(f'<th scope="col" {side}>{as_html(name)}</th>' for name, side in zip(text, sides, strict=True))
    # On a phone a wide table's rows stack, and each cell shows its own label.
    labels = [f'data-label="{html.escape(str(name))}" {side}' for name, side in zip(text, sides, strict=True)]
    body = "\n".join(f"<tr>{''.join(map(_cell, row, labels, strict=True))}</tr>" for row in text.to_numpy())
    markup = f'<table class="{layout}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div style="overflow-x: auto" tabindex="0">{markup}</div>'


def _cell(text: str, attributes: str) -> str:
    return f'<td class="{"long" if len(text) > 30 else ""}" {attributes}>{as_html(text)}</td>'


def _card(row: pd.Series) -> str:
    details = "".join(
        f"<dt>{as_html(name)}</dt><dd>{_linked(cell)}</dd>" for name, cell in row.iloc[1:].items() if cell
    )
    return f'<div class="entry"><p>{as_html(row.iloc[0])}</p><dl>{details}</dl></div>'


def _linked(cell: str) -> str:
    is_link = re.fullmatch(r"https?://\S+", cell)
    return f'<a href="{html.escape(cell)}" rel="noreferrer">{as_html(cell)}</a>' if is_link else as_html(cell)
