"""What every check gives: points towards the score, and a sentence with the evidence."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.columns import FREE_TEXT

# More columns than this add little, and their pairs would take long.
MOST_CATEGORIES = 20


class Clue(NamedTuple):
    """`points` are log-odds, for every listing. Only those that the check noticed have `sentences`."""

    points: pd.Series
    sentences: pd.Series


def rarity(oddness: pd.Series) -> pd.Series:
    """0 where half the listings are at least as odd, rising to 1 where a twentieth are.

    Every check is scaled by it, so what is common on a portal counts for nothing there.

    >>> rarity(pd.Series([0] * 19 + [3])).tolist()[-2:]
    [0.0, 1.0]
    """
    share = oddness.astype(float).fillna(0).rank(method="max", ascending=False, pct=True)
    return np.log10(0.5 / share).clip(0, 1)


def say(where: pd.Series, template: str, **values: pd.Series) -> pd.Series:
    """The template, filled in for each listing where `where` is true."""
    rows = pd.DataFrame(values, where.index)[where]
    filled = [template.format(**row) for row in rows.to_dict("records")] if values else template
    return pd.Series(filled, rows.index, dtype="str")


def joined(sentences: Iterable[pd.Series], index: pd.Index) -> pd.Series:
    """Each listing's sentences in one line."""
    line = pd.Series("", index, dtype="str")
    for some in sentences:
        line += ("; " + some.astype("str")).reindex(index).fillna("")
    return line.str.removeprefix("; ")


def categories(inputs: pd.DataFrame) -> list[str]:
    """The columns of words that sort listings into groups."""
    text = [name for name in inputs if cells.is_text(inputs[name]) and name not in FREE_TEXT]
    return [name for name in text if inputs[name].nunique() < inputs[name].count() / 2]
