"""Labels and verdicts: fake, genuine or unknown."""

import numpy as np
import pandas as pd

from analysis_lib.errors import InputError
from analysis_lib.listings import cells
from analysis_lib.listings.lexicon import Lexicon, lexicon
from analysis_lib.listings.phrases import fold


def read_labels(column: pd.Series, words: Lexicon) -> pd.Series:
    """1 for fake and 0 for genuine. A column with unknown values stays text, for `as_labels`."""
    fake, genuine = (list(map(fold, words.entries("labels", kind))) for kind in ("fake", "genuine"))
    denied = [f"{no} {word}" for no in words.entries("negations") for word in fake]
    known = dict.fromkeys(["1", "1.0", *fake], 1.0) | dict.fromkeys(["0", "0.0", *genuine, *denied], 0.0)
    text = cells.as_text(column).replace("-1", np.nan)
    labels = cells.map_distinct(text.str.replace(r"[-_]", " ", regex=True), known.get, float)
    return labels if labels.count() == text.count() else text


def as_labels(column: pd.Series) -> pd.Series:
    """1, 0 or missing for each row; a value that means none of them is an error."""
    labels = cells.by_distinct(read_labels, cells.typed(column), lexicon())
    if cells.is_text(labels):
        values = labels.dropna().unique()[:500]
        unknown = [value for value in values if cells.is_text(read_labels(pd.Series([value]), lexicon()))]
        raise InputError(
            f"The label column holds unknown values: {', '.join(map(repr, unknown[:5]))}. Write "
            "yes, fake or 1 for a fake; no, genuine or 0 for an honest listing; and leave the rest "
            "blank. To run without labels, set columns to {label: null}."
        )
    return labels


def own_labels(listings: pd.DataFrame) -> pd.Series:
    """`as_labels` of the label column, and missing throughout if there is none."""
    return as_labels(listings["label"]) if "label" in listings else pd.Series(np.nan, listings.index)


def n_in_rarer_class(labels: pd.Series) -> int:
    return min(labels.eq(0).sum(), labels.eq(1).sum())
