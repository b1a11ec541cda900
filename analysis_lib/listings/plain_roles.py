"""The roles whose cells are read each by itself, with no unit or second column to go by."""

import pandas as pd

from analysis_lib.listings import cells, coordinates, dates, kinds
from analysis_lib.listings.lexicon import Lexicon


def read_role(column: pd.Series, role: str, words: Lexicon, day_first: bool | None = None) -> pd.Series:
    """The column's values in the role. A role with no reader of its own is text."""
    match role:
        case "latitude":
            return coordinates.read_degrees(column, 90)
        case "longitude":
            return coordinates.read_degrees(column, 180)
        case "date":
            return dates.read_dates(column, day_first, words)
        case "year":
            return dates.read_years(column)
        case "month":
            return dates.read_months(column, words)
        case "offer":
            return kinds.read_offers(column, words)
    return cells.as_text(column)
