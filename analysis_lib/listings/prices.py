"""Prices: "RM 1,250,000", "$640 - $680K", "Rp720 Jt", "Contact agent"."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.lexicon import Lexicon, lexicon
from analysis_lib.listings.numbers import midpoint, to_number
from analysis_lib.listings.phrases import Phrase, Scanner, Token, fold, meaning, phrase, unknown_word

# The kinds of token: Currency, Number, Multiplier, Range word, Period, Filler, "noW", a bare period
# (T), words that Deny a price, and Units and counts, which make a number something else.
_AMOUNT = "c{0,2}(?:nm)*nm?(?:f?c(?!n))?"
_OFFER = re.compile(f"({_AMOUNT})(?:r({_AMOUNT})(?![dumc]))?(?:f*(p)|(t))?")


class Price(NamedTuple):
    """`is_scaled` says that the cell had a multiplier, and `unknown` is the word that spoilt it."""

    price: float = np.nan
    currency: str | None = None
    per_year: float = np.nan
    is_scaled: bool = False
    unknown: str | None = None


def rent_periods(words: Lexicon) -> dict[Phrase, float]:
    """How often a year each of "per week", "/mes" and "pcm" is."""
    return words.per(words.table("durations")) | words.table("rent_periods")


@cache
def _scanner(words: Lexicon) -> Scanner:
    units = words.table("area_units") | words.table("length_units")
    header = [phrase(entry.rstrip("!")) for tier in words.sections["headers"]["price"] for entry in tier.split(",")]
    return Scanner(
        meaning("u", units | words.keys("count_words")),
        meaning("d", words.per(units)),
        meaning("t", words.table("durations")),
        meaning("c", words.table("currencies")),
        meaning("f", [*header, *words.phrases("number_filler"), *words.phrases("price_filler")]),
        meaning("d", words.phrases("not_price_words")),
        meaning("w", words.phrases("new_price_words")),
        meaning("r", words.phrases("range_words")),
        meaning("p", rent_periods(words)),
        meaning("m", words.table("multipliers")),
    )


def _amount(tokens: list[Token], mark: str | None, local: dict[str, float]) -> float:
    """The value of "$1.2m" or "1 crore 20 lakh"."""
    numbers = [token.text for token in tokens if token.kind == "n"]
    multipliers = [token for token in tokens if token.kind == "m"]
    has_currency = any(token.kind == "c" for token in tokens)
    if not multipliers:
        # Money has no third decimal, so "$950,000" is thousands and "$1240,000" a slip.
        if re.search(r"[.,]\d{3}$", numbers[0]) and has_currency:
            return np.nan if re.match(r"\d{4}|0", numbers[0]) else to_number(numbers[0], None)
        return to_number(numbers[0], mark)
    factors = [local.get(token.text, token.value) for token in multipliers]
    # "1.250m" has a decimal mark, but rupiah do come in thousands of millions.
    values = [
        to_number(number, None if local and factor <= 1e6 else _only_mark(number) if factor >= 1e5 else mark)
        for number, factor in zip(numbers, factors, strict=False)
    ]
    if len(numbers) > len(factors) or factors != sorted(set(factors), reverse=True) or values[0] >= 1e5:
        return np.nan
    # "350 mil" is Spanish for thousands; "1.2 mil" is short for millions.
    if multipliers[0].text == "mil" and values[0] < 20:
        factors[0] = 1e6
    return round(float(np.dot(values, factors)), 2)


def _only_mark(number: str) -> str:
    return "," if "," in number and "." not in number else "."


def _is_money(found: re.Match[str], shape: str, tokens: list[Token]) -> bool:
    """Tell an amount from the digits of a date, a time, a size or a phone number."""
    before, after = shape[: found.start()][-1:], shape[found.end() :][:1]
    if before == "d" or after in ("d", "u") or (found[4] and "c" not in found[0]):
        return False
    if set(found[0]) & set("cmp"):
        return True
    number = tokens[found.start()].text
    alone = shape.count("n") == found[0].count("n") and "x" not in shape
    return not re.match(r"0\d", number) and bool(alone or re.search(r"[.,]\d{3}$", number))


def parse_price(cell: str, scanner: Scanner, mark: str | None, local: dict[str, float]) -> Price:
    """A folded cell's amount, its currency, and how often a year a rent is paid."""
    shape, tokens = scanner.scan(cell)
    offers = [found for found in _OFFER.finditer(shape) if _is_money(found, shape, tokens)]
    if not offers or cell[0] in "-(" or "$-" in cell:
        return Price(unknown=unknown_word(shape, tokens))
    found = next((found for found in offers if "w" in shape[: found.start()]), offers[0])
    before, after = shape[: found.start()][-1:], shape[found.end() :][:2]
    is_rate = after == ",x" and tokens[found.end()].text == "/"
    if is_rate or after[:1] not in ("", *",frw") or (shape[found.start()] == "n" and before in ("x", "m", "n")):
        return Price(unknown=tokens[found.end() + 1].text if is_rate else unknown_word(shape, tokens))
    low, high = (tokens[slice(*found.span(end))] for end in (1, 2))
    period = tokens[found.end() - 1].value if found[3] or found[4] else np.nan
    value = _amount(low, mark, local)
    if high:
        top = _amount(high, mark, local)
        # In "$640 - $680K" one multiplier serves both ends.
        if 100 * value <= top and "m" not in found[1]:
            value = _amount(low + [token for token in high if token.kind == "m"], mark, local)
        value = midpoint(value, top) if top > 0 else np.nan
    currencies = [token.value for token in low + high if token.kind == "c"]
    return Price(value, max(currencies, key=len, default=None), period, "m" in found[0])


def _local_multipliers(text: pd.Series, words: Lexicon) -> dict[str, float]:
    """The currency's own senses of multipliers, where the column bears them out."""
    tokens = [token for cell in cells.spread(text, 200) for token in _scanner(words).scan(fold(cell))[1]]
    currencies = {token.value for token in tokens if token.kind == "c"}
    # With no sign, a column that has its own word for a million means something else by M.
    currencies = currencies or {"Rp" for token in tokens if token.text in ("jt", "juta")}
    local: dict[str, float] = next(
        (own for name, own in words.sections["local_multipliers"].items() if name in currencies), {}
    )
    others = {token.value for token in tokens if token.kind == "m" and token.text not in local}
    is_rent = any(token.kind == "p" for token in tokens)
    usual = {word: words.table("multipliers").get(phrase(word), local[word]) for word in local}
    # "IDR 850M" beside "IDR 3.5B", or by the month, is in millions after all. Beside "Jt" it is not.
    return {
        word: usual[word] if usual[word] not in others and (factor in others or is_rent) else factor
        for word, factor in local.items()
    }


def read_prices(column: pd.Series, words: Lexicon | None = None) -> pd.DataFrame:
    """The fields of `Price` for each cell."""
    numbers = cells.plain_numbers(column)
    dotted = cells.is_text(column) and column.str.contains(".", regex=False).any()
    if numbers is not None and (not dotted or cells.column_mark(column) == "."):
        return numbers.where(numbers > 0).to_frame("price").reindex(columns=Price._fields)
    words, text = words or lexicon(), cells.as_text(column)
    scanner, local = _scanner(words), _local_multipliers(text, words)
    # "1.2m" says nothing of how the column groups its thousands.
    mark = cells.column_mark(text[~text.str.contains(r"\d\s?[kKmM]")])
    parsed = cells.parse_distinct(text, lambda cell: parse_price(cell, scanner, mark, local), Price._fields)
    return parsed.assign(price=cells.positive(parsed["price"])).astype({"currency": "str", "per_year": float})


def read_qualifiers(column: pd.Series, words: Lexicon) -> pd.Series:
    """What a column such as "Weekly", "Cr" or "per m2" adds to the price beside it. Missing where it adds nothing."""

    def words_to_add(cell: str) -> str | None:
        shape = _scanner(words).scan(cell)[0].strip("f")
        is_rate = shape == "d" and cell.split()[-1] not in words.entries("not_price_words")
        if shape == "t":
            return f"per {cell}"
        return cell if shape in ("p", "m") or is_rate else None

    return cells.map_distinct(cells.as_text(column), words_to_add)


def same_currency(one: str, other: str, words: Lexicon) -> bool:
    """A bare "$" agrees with whichever dollar or peso the other cells name."""
    return one == other or other in words.entries("shared_signs", one) or one in words.entries("shared_signs", other)
