"""Cutting a cell into numbers, known phrases and unknown words, in time linear in its length."""

import html
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from analysis_lib.listings.numbers import NUMBER

type Phrase = tuple[str, ...]
# No price, size or date is longer.
LONGEST_CELL = 300
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+|[^\w\s:=]")
_JOINT = re.compile(r"(?<=[^\W\d_])(?:\.|-(?=[^\W\d_]))")
_SQUARE = re.compile(r"(?<![^\W\d_])(m|mts?|ft|yd|pi|ka|м)\^?2(?![.,]?\d)")
_NUMBERS = re.compile(f"({NUMBER})")
_PLAIN_LETTERS = str.maketrans("łıøđ−", "liod-", "".join(map(chr, range(0x300, 0x370))))


def fold(text: str) -> str:
    """Lower case, with accents, entities and odd spaces made plain.

    >>> fold("Área  útil (M2)")
    'area util (m²)'
    """
    if "&" in text or not text.isascii():
        text = unicodedata.normalize("NFKD", html.unescape(text)).casefold().translate(_PLAIN_LETTERS)
    text = " ".join(text.lower().split())
    return _SQUARE.sub(r"\1²", text) if "2" in text else text


def phrase(text: str) -> Phrase:
    """The words and signs of a text, less the stops and hyphens that belong to its words.

    >>> phrase("Built-up: sq. ft.")
    ('built', 'up', 'sq', 'ft')
    """
    return tuple(_WORD.findall(_JOINT.sub(" ", fold(text))))


class Token(NamedTuple):
    """`kind` is one letter, so that a regular expression can match a run of tokens."""

    kind: str
    value: Any
    text: str


def meaning(kind: str, phrases: Iterable[Phrase] | Mapping[Phrase, Any]) -> dict[Phrase, Token]:
    """Phrases as tokens of one kind. A mapping gives each its value."""
    values = phrases if isinstance(phrases, Mapping) else dict.fromkeys(phrases)
    return {words: Token(kind, value, " ".join(words)) for words, value in values.items()}


class Scanner:
    """Finds the longest known phrases. Numbers are of kind "n", unknown words "x" and other signs ","."""

    def __init__(self, *meanings: Mapping[Phrase, Token]) -> None:
        """Where two of the `meanings` hold a phrase, the later wins."""
        self.known = {words: token for table in meanings for words, token in table.items()}
        self.longest = max(map(len, self.known))
        self._between_numbers = lru_cache(10_000)(lambda text: self.tokens(phrase(text)))

    def tokens(self, words: Phrase) -> list[Token]:
        found, at = [], 0
        while at < len(words):
            starts = (words[at : at + n] for n in range(min(self.longest, len(words) - at), 0, -1))
            known = next((start for start in starts if start in self.known), None)
            found.append(self.known[known] if known else Token("x" if words[at].isalnum() else ",", None, words[at]))
            at += len(known) if known else 1
        return found

    def scan(self, cell: str) -> tuple[str, list[Token]]:
        """A folded cell's tokens, after the string of their kinds."""
        tokens: list[Token] = []
        for position, piece in enumerate(_NUMBERS.split(cell) if len(cell) <= LONGEST_CELL else ()):
            if position % 2:
                tokens.append(Token("n", None, piece))
            elif piece:
                tokens += self._between_numbers(piece)
        return "".join([token.kind for token in tokens]), tokens


def unknown_word(shape: str, tokens: list[Token]) -> str | None:
    """The first unknown word that touches a number, or its currency or unit."""
    found = re.search("n[mcu/]*(x)", shape) or re.search("(x)n", shape)
    return tokens[found.start(1)].text if found else None
