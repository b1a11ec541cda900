"""A column's values in a role, from its own cells alone."""

import pandas as pd

from analysis_lib.listings import areas, cells, coordinates, dates, kinds, prices
from analysis_lib.listings.lexicon import Lexicon
from analysis_lib.listings.phrases import phrase


def read_role(column: pd.Series, role: str, words: Lexicon, day_first: bool | None = None) -> pd.Series:
    """The column's values in the role. A role with no reader of its own is text."""
    match role:
        case "price":
            return prices.read_prices(column, words)["price"]
        case "price_unit":
            return prices.read_qualifiers(column, words)
        case "currency":
            text = cells.as_text(column)
            return text.where(text.map(phrase).isin(list(words.table("currencies"))) | text.str.isupper())
        case "area_unit" | "land_area_unit":
            return areas.read_units(column, words)
        case "coordinates":
            return coordinates.read_coordinates(column)["latitude"]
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
