"""Which column plays which role. A header proposes, and the contents decide."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.listings import cells
from analysis_lib.listings.columns import AREAS, COLUMNS, COUNTS
from analysis_lib.listings.contents import ENOUGH, QUANTITIES, UNIT_OF, UNREADABLE, Candidate, clash, objection
from analysis_lib.listings.headers import EXACT, ROLES, Proposal, find_header, proposals, shared_prefix
from analysis_lib.listings.lexicon import Lexicon
from analysis_lib.sampling import evenly

SAMPLE_ROWS = 500
CLEARLY_FULLER = 0.2
# Any column that fits one of these will do, so a fuller one beats a better header.
INTERCHANGEABLE = ("region", "property_type", "date")


@dataclass
class Matches:
    """The header chosen for each role, why others were passed over, and the roles that tied."""

    given: dict[str, str | None]
    chosen: dict[str, str] = field(default_factory=dict)
    passed_over: dict[str, dict[str, str]] = field(default_factory=dict)
    ties: dict[str, list[str]] = field(default_factory=dict)

    def pass_over(self, column: Candidate, reason: str) -> None:
        self.passed_over.setdefault(column.role, {})[column.header] = reason


def check_roles(columns: Mapping[str, str | None]) -> None:
    for role in set(columns) - set(ROLES):
        raise InputError(
            f"columns: {role!r} is not one of our column names. {did_you_mean(role, ROLES)} "
            "Write our name first, as in {price: Sold for}."
        )


def tie_message(role: str, tied: list[str]) -> str:
    return (
        f"{' and '.join(map(repr, tied))} could each be the {role}. Choose one with the columns "
        f'entry {{"{role}": "{tied[0]}"}}.'
    )


def match_roles(table: pd.DataFrame, columns: Mapping[str, str | None], words: Lexicon) -> Matches:
    """Give each role its column. `columns` settles roles beforehand; ``None`` leaves one empty."""
    sample, prefix = table.iloc[evenly(len(table), SAMPLE_ROWS)], shared_prefix(table.columns, words)

    def candidate(role: str, header: str, proposal: Proposal) -> Candidate:
        own = sample[header] if sample[header].count() >= ENOUGH else cells.spread(table[header], SAMPLE_ROWS)
        return Candidate(role, header, proposal, own, table[header].notna().mean(), words)

    matches = Matches(dict(columns))
    fitting: dict[str, list[Candidate]] = {role: [] for role in ROLES}
    for role, name in columns.items():
        if name and (header := find_header(name, table.columns)):
            matches.chosen[role] = header
            fitting[role].append(candidate(role, header, Proposal(EXACT)))
    unreadable = []
    for header in table.columns.difference(list(matches.chosen.values()), sort=False):
        proposed = [
            candidate(role, header, p) for role, p in proposals(header, words, prefix).items() if role not in columns
        ]
        # "Rent" and "Sale" say what they are under any header.
        if "offer" not in columns and not proposed and cells.is_text(sample[header]) and sample[header].nunique() <= 6:
            proposed = [candidate("offer", header, Proposal(1))]
        unreadable += _place(proposed, fitting, matches)

    for found in fitting.values():
        found.sort(key=_rank)
    for role in (role for role in ROLES if role not in columns):
        for column in list(fitting[role]):
            if role in UNIT_OF and column.header == matches.chosen.get("area_unit"):
                fitting[role].remove(column)
            elif reason := clash(column, fitting, sample):
                matches.pass_over(column, reason)
                fitting[role].remove(column)
        _choose(fitting[role], matches)
    # A plain "Price" is the price even if no cell can be read, so that the message can name the cause.
    for column in unreadable:
        if not fitting[column.role] and column.role not in matches.chosen:
            matches.chosen[column.role] = column.header
            del matches.passed_over[column.role][column.header]
    if "date" in {*matches.chosen, *matches.ties} or not {"year", "month"} <= set(matches.chosen):
        for part in {"year", "month"} - set(columns):
            matches.chosen.pop(part, None)
            matches.ties.pop(part, None)
    return matches


def _place(proposed: list[Candidate], fitting: dict[str, list[Candidate]], matches: Matches) -> list[Candidate]:
    """Enter one column for the best role that it fits. Returns it in a plain role if it merely cannot be read."""
    reasons = {column: objection(column) for column in proposed}
    fits = [column for column in proposed if not reasons[column]]
    # "3 bedroom house" is a count as well as a type, and a column of units may suit either area.
    extra = [c for c in fits if c.role in UNIT_OF or (c.role in COUNTS and c.proposal.needs_proof)]
    main = [c for c in fits if c not in extra]
    main = [c for c in main if c.role == "coordinates"] or main
    for column in main[:1] + extra:
        fitting[column.role].append(column)
    refused = [
        c for c in proposed if reasons[c] and c.role in COLUMNS and c.role != "offer" and not c.proposal.needs_proof
    ]
    if main or not refused:
        return []
    column = refused[0]
    matches.pass_over(column, str(reasons[column]))
    is_wanted = column.is_plain and (column.role in QUANTITIES or column.text.empty)
    return [column] if is_wanted and reasons[column] == UNREADABLE else []


def _rank(column: Candidate) -> tuple[float, float]:
    # A place or type that never varies says nothing, so any rival beats it.
    is_idle = column.usable < 0.1 or (column.role in ("region", "property_type") and column.text.nunique() < 2)
    return -column.proposal.score / (10 if is_idle else 1), -column.usable


def _choose(ranked: list[Candidate], matches: Matches) -> None:
    if not ranked:
        return
    best = ranked[0]
    if best.role in INTERCHANGEABLE and best.proposal.score < EXACT:
        varied = [column for column in ranked if column.text.nunique() > 1]
        best = next((column for column in varied if column.usable > best.usable + CLEARLY_FULLER), best)
    level = [c for c in ranked if _rank(c)[0] == _rank(best)[0] and best.usable - c.usable < CLEARLY_FULLER]
    if best.role == "area":
        level += [column for column in ranked if column not in level and _is_whole_of(column, best)]
    elif best.role == "title":
        level = [best]
    elif best.role == "region":
        # The coarsest, and a name before its code.
        level = [best := min(level, key=lambda c: (c.text.nunique(), cells.plain_numbers(c.text) is not None))]
    if tied := [column.header for column in level if column is not best and not _agree(column, best)]:
        matches.ties[best.role] = [column.header for column in ranked if column.header in (best.header, *tied)]
        return
    matches.chosen[best.role] = best.header
    for column in ranked:
        if column is not best:
            is_emptier = column.usable + CLEARLY_FULLER < best.usable
            matches.pass_over(column, "more gaps" if is_emptier else "a weaker header")


def _is_whole_of(whole: Candidate, part: Candidate) -> bool:
    """In much of Europe the "living area" is a few rooms, and the floor area is the "total"."""
    is_named = "total" in whole.named.words and whole.is_plain
    is_living = "living" in part.named.words
    return is_named and is_living and 1.3 < cells.median(whole.values / part.values) < 2.3


def _agree(one: Candidate, other: Candidate) -> bool:
    """Whether two columns say the same, or give one area in two units."""
    pair = pd.concat([one.values, other.values], axis=1, ignore_index=True).dropna()
    if one.role in AREAS and len(pair) >= ENOUGH:
        ratio = pair[0] / pair[1]
        # Square feet, acres and hectares are each over five times apart from m².
        unit = 1 if 0.2 < ratio.median() < 5 else ratio.median()
        return bool((ratio / unit).between(0.97, 1.03).mean() > 0.9)
    return len(pair) > 0 and pair[0].equals(pair[1])
