"""The roles that a header's words propose. `roles` lets the contents decide among them."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from analysis_lib.listings.areas import LAND_UNIT
from analysis_lib.listings.lexicon import Lexicon, lexicon, listed
from analysis_lib.listings.phrases import LONGEST_CELL, Scanner, fold, meaning, phrase
from analysis_lib.listings.prices import rent_periods

ROLES = list(lexicon().sections["headers"])
EXACT, BEST, TIER = 200, 100, 3
_MARKS = ("<unit>", "<plot>", "<money>", "<scale>")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[_º°]")
_THOUSANDS = re.compile(r"(?<![\d,.])'?000'?s?\b|\b(?:in|en|x) ?1[,.]?000\b")


class Header(NamedTuple):
    """A header's words, and the unit of area, currency and multiplier that it names."""

    words: tuple[str, ...]
    unit: float
    currency: str | None
    scale: float


class Proposal(NamedTuple):
    """`needs_proof` marks a header, such as "size" for bedrooms, that counts only if its cells agree."""

    score: float
    needs_proof: bool = False


class _Rule(NamedTuple):
    tier: int
    words: frozenset[str]
    mark: str


class _Vocabulary:
    """A lexicon's header words, arranged for matching."""

    def __init__(self, words: Lexicon) -> None:
        self.abbreviations = {fold(short): fold(full) for short, full in words.sections["abbreviations"].items()}
        self.rules = {
            role: [
                _Rule(tier, frozenset(self._words(entry.rstrip("!?*"))), entry[-1])
                for tier, entries in enumerate(tiers)
                for entry in listed(entries)
            ]
            for role, tiers in words.sections["headers"].items()
        }
        self.never = {
            role: self._set(words, "header_never", role) | self._set(words, "header_never", "any") for role in ROLES
        }
        self.filler, self.qualifiers = self._set(words, "header_filler"), self._set(words, "header_qualifiers")
        in_rules = {word for rules in self.rules.values() for rule in rules for word in rule.words}
        self.known = in_rules.union(self.filler, *self.never.values())
        self.roles_words = {word for word in in_rules if len(word) > 3}
        events = (self._set(words, "events", name) for name in words.sections["events"])
        pieces = self.known.union(self.abbreviations, self._set(words, "header_pieces"), *events)
        pieces = {piece for piece in pieces if len(piece) > 2} | {"id", "up", "is", "yr", "dt"}
        self.piece = re.compile("|".join(map(re.escape, sorted(pieces, key=len, reverse=True))))
        units = words.table("area_units")

        def signs(section: str) -> dict[tuple[str, ...], object]:
            return {name: value for name, value in words.table(section).items() if not self._is_word(name)}

        self.scanner = Scanner(
            meaning("l", words.table("length_units")),
            meaning("m", signs("multipliers")),
            meaning("c", signs("currencies")),
            meaning("u", units),
            meaning("r", [(per, *unit) for per in ("/", "per", "por", "pro") for unit in units]),
            meaning("p", rent_periods(words)),
        )

    def _words(self, entry: str) -> list[str]:
        parts = [[part] if part in _MARKS else phrase(part) for part in entry.split()]
        return [self.abbreviations.get(word, word) for part in parts for word in part]

    def _set(self, words: Lexicon, section: str, key: str | None = None) -> set[str]:
        return {word for entry in words.entries(section, key) for word in self._words(entry)}

    def _is_word(self, name: tuple[str, ...]) -> bool:
        """Whether a sign or a multiplier is too like an ordinary word to be taken for one in a header."""
        return len(name) == 1 and (
            name[0] in self.known or (len(name[0]) == 1 and name[0].isascii() and name[0] not in "$k")
        )

    def split(self, word: str) -> list[str]:
        """ "saleprice" as "sale" and "price", and "prices" as "price"."""
        if word not in self.known and word not in self.abbreviations and word.removesuffix("s") in self.roles_words:
            return [word.removesuffix("s")]
        pieces = self.piece.findall(word)
        return pieces if word not in self.known and "".join(pieces) == word else [word]


_vocabulary = cache(_Vocabulary)


@cache
def read_header(header: str, words: Lexicon) -> Header:
    """What a header says, however its words are joined.

    >>> read_header("GrLivArea", lexicon()).words, read_header("Preço (R$ mil)", lexicon())[2:]
    (('gr', 'living', 'area'), ('R$', 1000))
    """
    known, text = _vocabulary(words), fold(_CAMEL.sub(" ", header[:LONGEST_CELL]))
    text = re.sub(r"[^\W\d_]+", lambda word: " ".join(known.split(word[0])), _THOUSANDS.sub(" k ", text))
    names, unit, currency, scale = [], np.nan, None, 1
    for kind, value, word in known.scanner.scan(text)[1]:
        if kind == "u":
            unit = value
            names.append("<plot>" if value > LAND_UNIT else "<unit>")
        elif kind == "l" and np.isnan(unit):
            unit = value
        elif kind == "c":
            currency = currency or value
            names.append("<money>")
        elif kind == "m":
            scale = value
            names.append("<scale>")
        elif kind in "xnr":
            names.append("per" if kind == "r" else known.abbreviations.get(word, word))
    return Header(tuple(names), unit, currency, scale)


def header_words(header: str) -> tuple[str, ...]:
    return read_header(header, lexicon()).words


def has_word(header: str, words: Lexicon, section: str, key: str | None = None) -> bool:
    """Whether a header holds one of a section's words."""
    return any(entry[0] in read_header(header, words).words for entry in words.phrases(section, key))


def strange_words(header: str, role: str, words: Lexicon) -> list[str]:
    """The words of a header that neither name the role nor say which one it is."""
    known = _vocabulary(words)
    expected = known.filler.union(_MARKS, known.qualifiers, *(rule.words for rule in known.rules[role]))
    leaf = header.rpartition(".")[2]
    own = read_header(leaf if leaf.isidentifier() else header, words).words
    return [word for word in own if word not in expected and len(word) > 1]


def shared_prefix(headers: Iterable[str], words: Lexicon) -> frozenset[str]:
    """Unknown words that open most of the headers, such as "field" in "field_price"."""
    named = [read_header(header, words).words for header in headers]
    starts = [own[0] for own in named if len(own) > 1 and own[0] not in _vocabulary(words).known]
    return frozenset(word for word in set(starts) if starts.count(word) > max(2, len(named) / 2))


def _strength(proposal: Proposal) -> tuple[bool, float]:
    return not proposal.needs_proof, proposal.score


def proposals(header: str, words: Lexicon, prefix: frozenset[str] = frozenset()) -> dict[str, Proposal]:
    """Each role that a header may name, best first."""
    known, own = _vocabulary(words), set(read_header(header, words).words) - prefix
    found: dict[str, Proposal] = {}
    for role, rules in known.rules.items():
        for rule in rules:
            if rule.words <= own and not (rest := own - rule.words) & known.never[role]:
                unknown = sum(word not in known.filler and word not in _MARKS and len(word) > 1 for word in rest)
                unknown += sum(len(word) == 1 and not "a" <= word <= "z" for word in rest)
                if not (rule.mark in "!?" and unknown):
                    proposal = Proposal(BEST - TIER * rule.tier - min(unknown, TIER - 1), rule.mark in "?*")
                    found[role] = max(found.get(role, proposal), proposal, key=_strength)
    # Nested JSON gives headers such as "details.size".
    _, dot, leaf = header.rpartition(".")
    if dot and leaf.isidentifier():
        for role, proposal in proposals(leaf, words).items():
            if not own & known.never[role]:
                proposal = proposal._replace(score=min(proposal.score, BEST) - 1)
                found[role] = max(found.get(role, proposal), proposal, key=_strength)
    if (name := header.rstrip("*").lower()) in ROLES:
        found[name] = Proposal(EXACT)
    return dict(sorted(found.items(), key=lambda item: _strength(item[1]), reverse=True))


def find_header(name: str, headers: Iterable[str]) -> str | None:
    """The header that a user means, whatever its case and spacing."""
    loose = {header.casefold(): header for header in headers}
    return name if name in headers else loose.get(" ".join(name.split()).casefold())
