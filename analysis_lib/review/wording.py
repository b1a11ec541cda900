"""The sentences of a listing's reasons. They quote nothing that could point to a person."""

import re

import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.columns import CATEGORIES
from analysis_lib.listings.privacy import discreet

# Codes such as "nl" or "USA", and numbers too short to dial.
_CODE = r"[a-z]{2}|[A-Z]{2,3}|-?\d{1,5}(?:\.\d+)?"


def sentences(where: pd.Series, template: str, **values: object) -> pd.Series:
    """The template, filled in for each listing where `where` is true."""
    rows = pd.DataFrame({"where": where, **values}, where.index)[where]
    return pd.Series([template.format(**row) for row in rows.to_dict("records")], rows.index, dtype="str")


def joined(reasons: list[pd.Series], index: pd.Index) -> pd.Series:
    """Each listing's reasons in one line, and missing where it has none."""
    line = pd.Series("", index, dtype="str")
    for some in reasons:
        line += ("; " + some).reindex(index).fillna("")
    return line.str.removeprefix("; ").replace("", None)


def in_words(header: object) -> str:
    """A header as it reads in a sentence.

    >>> in_words("LOGIN_COUNTRY"), in_words("sellerType")
    ('login country', 'seller type')
    """
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_\s]+", " ", str(header)).strip().lower()


def quotable(column: pd.Series) -> pd.Series:
    """The values as text, and missing where one might be a name, an address or a contact."""

    def safe(values: pd.Series) -> pd.Series:
        text = cells.as_text(values.round(2) if values.dtype.kind == "f" else values)
        if column.name in CATEGORIES:
            return text.where(text == discreet(text.to_frame(column.name))[column.name])
        is_code = text.str.fullmatch(_CODE)
        return text.where(is_code & (is_code.sum() > 0.9 * text.count()))

    return cells.by_distinct(safe, column)


def named_values(column: pd.Series) -> pd.Series:
    """The column's name, and each listing's value in brackets if it may be quoted: "login country (nl)"."""
    return in_words(column.name) + (" (" + quotable(column) + ")").fillna("")


def amount(values: pd.Series, digits: int = 3) -> pd.Series:
    """Sums of money, to so many significant digits.

    >>> amount(pd.Series([369_268.2, 12.5])).tolist()
    ['369,000', '12.5']
    """
    return values.map(lambda value: f"{float(f'{value:.{digits}g}'):,.15g}").astype("str")
