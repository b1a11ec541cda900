"""Prices: "RM 1,250,000", "$640 - $680K", "Contact agent"."""

import re

import numpy as np
import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.numbers import NUMBER, RANGE_WORD, midpoint, to_number

_CODES = "usd aud nzd cad sgd hkd chf inr idr brl mxn ars cop clp aed zar sek nok dkk pln czk thb php jpy cny"
CURRENCIES = (
    {code: code.upper() for code in _CODES.split()}
    | {symbol: symbol for symbol in "$€£¥₹₩₱฿₫₺₪₽"}
    | {"rm": "RM", "myr": "RM", "eur": "€", "euro": "€", "euros": "€", "gbp": "£", "rp": "Rp"}
    | {"rs": "Rs", "kr": "kr", "zł": "zł", "r$": "R$", "us$": "USD", "a$": "AUD", "s$": "SGD"}
)
MULTIPLIERS = {
    **dict.fromkeys(["k", "thousand", "ribu", "mil"], 1e3),
    **dict.fromkeys(["lakh", "lakhs", "lac", "lacs"], 1e5),
    **dict.fromkeys(["m", "mn", "mill", "million", "millon", "millón", "millones", "juta"], 1e6),
    **dict.fromkeys(["cr", "crore"], 1e7),
    **dict.fromkeys(["bn", "billion", "miliar"], 1e9),
}
PER_YEAR = {
    r"week|\bp[./]?w\b|/\s*wk?\b|semana|minggu": 52,
    r"month|\bpcm\b|\bp/?m$|/\s*mo\b|\bmes\b|bulan": 12,
    r"year|annum|\bp\.?a\b|año|tahun": 1,
}

_SIGN = "|".join(map(re.escape, sorted(CURRENCIES, key=len, reverse=True)))
_AMOUNT = re.compile(
    rf"(?:(?<![a-z])({_SIGN})\.?\s*)?({NUMBER})\s*(?:({'|'.join(MULTIPLIERS)})(?!\w))?"
    rf"(?:\s*({_SIGN})(?![a-z\d]))?"
)
_PERIOD = re.compile(r"\s*(?:per |a |al |por |/\s*)?(?:" + "|".join(f"({p})" for p in PER_YEAR) + ")")
_PER_AREA = re.compile(r"\s*(?:psf|psm|(?:/|per |por )\s*(?:m2|sq|ft|sf|metr))")
_DISCOUNT = re.compile(r"\s*(?:off\b|discount|rebate|cash ?back|deposit|de descuento|diskaun)")
_RANGE = re.compile(rf"\s*{RANGE_WORD}\s*")
_ABOUT = r"(?:(?:approx|about|around|circa|ca|from|asking|desde|dari)\W+|~ ?)?"
_NOTHING = (np.nan, None, np.nan)


def _is_money(match: re.Match[str], cell: str) -> bool:
    """Tell an amount from the digits of a date, a time or a phone number."""
    before, number, multiplier, after = match.groups()
    if _DISCOUNT.match(cell, match.end()) or _PER_AREA.match(cell, match.end()):
        return False
    if before or after or multiplier or _PERIOD.match(cell, match.end()):
        return True
    if re.match(r"0\d", number):
        return False
    alone = re.fullmatch(rf"{_ABOUT}{NUMBER}(?:{_RANGE.pattern}{NUMBER}\s*[km]?)?(?:[.,]-|\+)?", cell)
    return bool(alone or re.search(r"[.,]\d{3}$", number))


def _amount(number: str, multiplier: str | None, mark: str | None) -> float:
    if not multiplier:
        return to_number(number, mark)
    factor = MULTIPLIERS[multiplier]
    # Nobody writes thousands of millions, so "1.250m" has a decimal point.
    value = to_number(number, "." if factor >= 1e6 and "." in number else mark)
    # "350 mil" is Spanish for thousands; "1.2 mil" is short for millions.
    return round(value * (1e6 if multiplier == "mil" and value < 20 else factor), 2)


def parse_price(cell: str, mark: str | None) -> tuple[float, str | None, float]:
    """A lower-case cell's amount, its currency, and how often a year a rent is paid."""
    found = [match for match in _AMOUNT.finditer(cell) if _is_money(match, cell)]
    if not found or cell[0] in "-(" or "$-" in cell:
        return _NOTHING
    first = last = found[0]
    value = _amount(first[2], first[3], mark)
    if len(found) > 1 and _RANGE.fullmatch(cell, first.end(), found[1].start()):
        last = found[1]
        high = _amount(last[2], last[3], mark)
        value = midpoint(value if 100 * value > high else _amount(first[2], last[3], mark), high)
    elif len(found) > 1 and re.search(r"\b(?:now|ahora)\b", cell):
        last = found[-1]
        value = _amount(last[2], last[3], mark)
    period = _PERIOD.match(cell, last.end())
    per_year = list(PER_YEAR.values())[period.lastindex - 1] if period and period.lastindex else np.nan
    return value, CURRENCIES.get(first[1] or first[4] or last[4]), per_year


def read_prices(column: pd.Series) -> pd.DataFrame:
    """Each cell's `price` and `currency`, and for a rent how often it is paid `per_year`."""
    numbers = cells.plain_numbers(column)
    dotted = cells.is_text(column) and column.str.contains(".", regex=False).any()
    if numbers is not None and (not dotted or cells.column_mark(column) == "."):
        return pd.DataFrame({"price": numbers.where(numbers > 0), "currency": np.nan, "per_year": np.nan})
    text = cells.as_text(column)
    # "1.2m" says nothing of how the column groups its thousands.
    mark = cells.column_mark(text[~text.str.contains(r"\d\s*[kKmM]")])
    parsed = cells.parse_distinct(text, lambda x: parse_price(x, mark), ["price", "currency", "per_year"])
    parsed = parsed.astype({"price": float, "currency": "category", "per_year": float})
    return parsed.assign(price=parsed["price"].where(parsed["price"] > 0))


def currency_in(header: str) -> str | None:
    """The currency that a header such as "Price (RM)" names."""
    found = re.search(rf"(?<![a-z])({_SIGN})(?![a-z])", header.lower())
    return CURRENCIES[found[1]] if found else None
