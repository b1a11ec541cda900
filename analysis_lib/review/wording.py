"""Columns and values as a reason may name them. A reason quotes nothing that could point to a person."""

import re

import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.columns import CATEGORIES
from analysis_lib.listings.privacy import discreet

# Codes such as "nl" or "USA", and numbers too short to dial.
_CODE = r"[a-z]{2}|[A-Z]{2,3}|-?\d{1,5}(?:\.\d+)?"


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
        return text.where(text.str.fullmatch(_CODE) & (text.dropna().str.fullmatch(_CODE).mean() > 0.9))

    return cells.by_distinct(safe, column)


def bracketed(column: pd.Series) -> pd.Series:
    """Each quotable value in brackets after a space, and otherwise nothing."""
    return (" (" + quotable(column) + ")").fillna("")


def amount(values: pd.Series, digits: int = 3) -> pd.Series:
    """Sums of money, to so many significant digits.

    >>> amount(pd.Series([369_268.2, 12.5])).tolist()
    ['369,000', '12.5']
    """
    return values.map(lambda value: f"{float(f'{value:.{digits}g}'):,.15g}").astype("str")
