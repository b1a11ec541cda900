"""Which of a file's columns plays which role, judged by header and then by contents."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

import pandas as pd
from anyascii import anyascii

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.listings import cells, facts, prices, sizes
from analysis_lib.listings import vocabulary as known
from analysis_lib.listings.columns import AREAS, COLUMNS, COUNTS

ROLES = list(known.PHRASES)
_PHRASES = {
    role: [
        (rank, frozenset(phrase.rstrip("!").split()), phrase.endswith("!"))
        for rank, equals in enumerate(phrases.split(", "))
        for phrase in equals.split("|")
    ]
    for role, phrases in known.PHRASES.items()
}
_WORDS = set(re.findall(r"[a-z]+", f"{list(known.PHRASES.values())} {known.NEVER}"))
_PIECES = {w for w in _WORDS | set(f"{known.FILLER} {known.OTHER_WORDS} sqft".split()) if len(w) > 2}
_PIECE = re.compile("|".join(sorted(_PIECES | {"id", "up", "is"}, key=len, reverse=True)))
_IGNORED = {*known.FILLER.split(), *prices.CURRENCIES, "<unit>"}
QUANTITIES = ["price", *COUNTS, *AREAS]
PLAIN = 97
CLEARLY_FULLER = 0.2


@dataclass
class Matches:
    """The header chosen for each role, the runners-up, and the roles that tied."""

    chosen: dict[str, str] = field(default_factory=dict)
    rivals: dict[str, list[str]] = field(default_factory=dict)
    ties: dict[str, list[str]] = field(default_factory=dict)


@cache
def header_words(header: str) -> tuple[str, ...]:
    """The words of a header, however they are joined.

    >>> header_words("sellPrice"), header_words("CONSTRUCTEDAREA"), header_words("Área (m²)")
    (('sell', 'price'), ('constructed', 'area'), ('area', '<unit>'))
    """
    words: list[str] = []
    for token in re.findall(r"<unit>|[a-z]+|\d+", sizes.UNIT.sub(" <unit> ", spaced(header))):
        pieces = _PIECE.findall(token)
        words += pieces if "".join(pieces) == token else [token]
    return tuple("<unit>" if word == "sqft" else word for word in words)


def spaced(header: str) -> str:
    plain = anyascii(re.sub("[$€£º°]", " ", header))
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", plain).lower()


def header_score(header: str, role: str, prefix: Iterable[str] = ()) -> float:
    """How well a header names a role: 0 for not at all."""
    if header.rstrip("*").lower() == role:
        return 200
    words = set(header_words(header)) - set(prefix)
    never = f"{known.NEVER} {known.NEVER_FOR.get(role, '')}".split()
    best = 0.0
    for rank, phrase, alone in _PHRASES[role]:
        rest = words - phrase
        if phrase <= words and not rest.intersection(never):
            unknown = len(rest - _IGNORED)
            if not (alone and unknown):
                best = max(best, 100 - 3 * rank - min(unknown, 2))
    # Nested JSON gives headers such as "details.size".
    _, dot, leaf = header.rpartition(".")
    if dot and not best and leaf.isidentifier() and not words.intersection(never):
        return max(0, min(header_score(leaf, role), 100) - 1)
    return best


def names_a_role(header: str) -> bool:
    return len(header) < 60 and any(header_score(header, role) for role in ROLES)


def _is_yes_no(sample: pd.Series) -> bool:
    text = cells.as_text(sample).dropna().str.lower()
    return len(text) > 0 and text.isin(["yes", "no", "true", "false", "y", "n", "si", "sí"]).all()


def _readable(role: str, header: str, sample: pd.Series) -> float:
    """The share of sampled cells that make sense in the role."""
    if sample.empty or (role in QUANTITIES and (_is_yes_no(sample) or sample.dtype.kind == "M")):
        return 0
    numeric = cells.plain_numbers(sample) is not None
    text = cells.as_text(sample).str.lower()
    if role == "price":
        return prices.read_prices(sample)["price"].notna().mean()
    if role in AREAS:
        # "District 9" is a place, not a size.
        names = text.str.match(r"[a-z ]+\d+$")
        return (text.str.contains(r"\d") & ~names).mean()
    if role in COUNTS:
        return sizes.read_rooms(sample)["count"].notna().mean()
    if role in ("latitude", "longitude"):
        return facts.read_degrees(sample, 180).notna().mean()
    if role == "coordinates":
        return facts.read_coordinates(sample)["latitude"].notna().mean()
    if role == "date":
        return facts.read_dates(sample).notna().mean()
    if role == "area_unit":
        return 0 if numeric else text.map(sizes.unit_in, na_action="ignore").notna().mean()
    if role == "region" and {"state", "estado"} & set(header_words(header)):
        return float(text.str.contains(known.CONDITIONS).mean() < 0.5)
    if role == "region":
        return float(not (numeric and "area" in header_words(header)))
    if role == "property_type":
        return 1 - text.str.fullmatch(r"(for )?(sale|rent|sold)|venta|alquiler|jual|sewa").mean()
    return 1


def _best_role(header: str, column: pd.Series, scores: dict[str, float]) -> tuple[str, float, float] | None:
    """The one role that a column could play, with its score and its share of usable cells."""
    sample = cells.spread(column, 200)
    roles = sorted(filter(scores.__getitem__, scores), key=lambda role: (role != "coordinates", -scores[role]))
    for role in roles:
        readable = _readable(role, header, sample)
        if readable > (0.5 if role == "coordinates" else 0.1):
            usable = readable * column.notna().mean()
            # A place or type that never varies says nothing, so any rival beats it.
            idle = usable < 0.1 or (role in ("region", "property_type") and sample.nunique() < 2)
            return role, scores[role] / (10 if idle else 1), usable
    # A plain "Price" is the price even if no cell can be read, unless a rival's can.
    role = roles[0]
    if scores[role] >= PLAIN and (role in QUANTITIES or (sample.empty and role in COLUMNS)) and not _is_yes_no(sample):
        return role, scores[role] / 100, 0
    return None


def find_header(name: str, headers: Iterable[str]) -> str | None:
    """The header that a user means, whatever its case and spacing."""
    loose = {header.casefold(): header for header in headers} | {h: h for h in headers}
    return loose.get(name) or loose.get(" ".join(name.split()).casefold())


def check_roles(columns: Mapping[str, str | None]) -> None:
    for role in set(columns) - set(ROLES):
        raise InputError(
            f"columns: {role!r} is not one of our column names. {did_you_mean(role, ROLES)} "
            "Write our name first, as in {price: Sold for}."
        )


def match_headers(table: pd.DataFrame, columns: Mapping[str, str | None]) -> Matches:
    """Match roles to headers. `columns` settles roles beforehand; ``None`` leaves one empty."""
    headers = list(table.columns)
    matches = Matches()
    for role, name in columns.items():
        if name and (header := find_header(name, headers)):
            matches.chosen[role] = header
    starts = pd.Series([header_words(h)[0] for h in headers if len(header_words(h)) > 1], dtype="str")
    prefix = [w for w, n in starts.value_counts().items() if n > max(2, len(headers) / 2) and w not in _WORDS]

    candidates: dict[str, list[tuple[float, float, str]]] = {}
    for header in headers:
        scores = {role: header_score(header, role, prefix) for role in ROLES if role not in columns}
        if header in matches.chosen.values() or not any(scores.values()):
            continue
        if played := _best_role(header, table[header], scores):
            candidates.setdefault(played[0], []).append((*played[1:], header))

    for role, ranked in candidates.items():
        ranked.sort(key=lambda candidate: (-candidate[0], -candidate[1]))
        score, usable, best = ranked[0]
        tied = [
            header
            for rival_score, rival_usable, header in ranked[1:]
            if rival_score == score and usable - rival_usable < CLEARLY_FULLER and not table[header].equals(table[best])
        ]
        if tied:
            matches.ties[role] = sorted([best, *tied], key=headers.index)
        else:
            matches.chosen[role] = best
            matches.rivals[role] = [header for _, _, header in ranked[1:]]
    return matches
