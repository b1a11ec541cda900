"""Numbers as people write them. The decimal mark is decided once for a column."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

NUMBER = r"(?:\d{1,3}(?:[ '’]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]{1,2}\d+)*(?:e\+?\d+)?|(?<![\w.])\.\d+)"
_NUMBER = re.compile(NUMBER)
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_OTHER = {".": ",", ",": "."}


def _own_mark(token: str) -> str | None:
    """The decimal mark that a number's own spelling proves, if it proves one."""
    marks = re.findall("[.,]", token)
    if not marks or _EITHER_WAY.fullmatch(token):
        return None
    return _OTHER[marks[-1]] if marks.count(marks[-1]) > 1 else marks[-1]


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that most of a column's telling cells use. A rare typing slip tells nothing.

    >>> decimal_mark(["1.400 m2", "85,5 m2"]), decimal_mark(["1.400 m2"])
    (',', None)
    """
    tokens = [token for cell in cells for token in _NUMBER.findall(cell)]
    votes = Counter(map(_own_mark, tokens))
    mark = max(".,", key=votes.__getitem__)
    groups_thousands = sum(mark in token for token in tokens if _EITHER_WAY.fullmatch(token))
    return mark if votes[mark] > max(votes[_OTHER[mark]], groups_thousands / 30) else None


def to_number(token: str, mark: str | None) -> float:
    """Read one number. With no known `mark`, three digits after a separator are thousands.

    >>> to_number("1.400", None), to_number("1.400", "."), to_number("1.250.000,50", None)
    (1400.0, 1.4, 1250000.5)
    """
    if token.isdecimal():
        return float(token)
    mark = _own_mark(token) or mark or "\0"
    whole, _, fraction = token.partition(mark)
    groups = re.split(r"[., '’]", whole)
    # Groups of two are India's lakhs; anything else, such as 14.05.2020, is not a number.
    first, *rest = map(len, groups)
    if rest and (first > 3 or rest[-1] != 3 or set(rest) - {2, 3}):
        return np.nan
    try:
        value = float("".join(groups) + (f".{fraction}" if fraction else ""))
    except ValueError:
        return np.nan
    return value if np.isfinite(value) else np.nan


def midpoint(low: float, high: float) -> float:
    """The middle of a range, or missing if its ends are more than 2x apart."""
    return (low + high) / 2 if max(low, high) <= 2 * min(low, high) else np.nan
