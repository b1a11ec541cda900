"""Whether a column's cells can be what its header proposes, alone and beside the other columns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analysis_lib.listings import areas, cells, counts, kinds
from analysis_lib.listings.columns import AREAS, COORDINATES, COUNTS, FREE_TEXT
from analysis_lib.listings.headers import BEST, EXACT, TIER, Header, Proposal, has_word, read_header
from analysis_lib.listings.lexicon import Lexicon
from analysis_lib.listings.role_values import read_role

QUANTITIES = ["price", *COUNTS, *AREAS]
UNIT_OF = {"area_unit": "area", "land_area_unit": "land_area"}
# Fewer cells than this prove little about a column.
ENOUGH = 10
MOST_ROOMS = 20
# What a market's median can be, in m² or, with no known unit, in anything up to square feet.
SQUARE_METRES = {"area": (8, 5_000), "land_area": (8, 1e7)}
BARE_AREAS = {"area": (8, 50_000), "land_area": (0, 1e8)}
# The share of cells that must be readable. Prices may be mostly "Contact agent".
LEAST_READABLE = {
    **dict.fromkeys(["date", *AREAS], 0.3),
    **dict.fromkeys(["coordinates", "currency", *COUNTS], 0.5),
    **dict.fromkeys(["offer", "year", "month"], 0.8),
}
UNREADABLE = "its cells cannot be read as that"


@dataclass(eq=False)
class Candidate:
    """A column in one role. `sample` holds the same rows for all the columns of a table."""

    role: str
    header: str
    proposal: Proposal
    sample: pd.Series
    share_filled: float
    words: Lexicon

    @property
    def named(self) -> Header:
        """What its header says."""
        return read_header(self.header, self.words)

    @cached_property
    def text(self) -> pd.Series:
        return cells.as_text(self.sample).dropna()

    @cached_property
    def parsed(self) -> pd.DataFrame:
        """Each filled cell's `value` in the role, and whether it `is_named` as such."""
        column, role, words = self.sample[self.text.index], self.role, self.words
        if role in COUNTS:
            return counts.read_counts(column, role, words).rename(columns={"number": "value"})
        if role in AREAS:
            return areas.read_areas(column, words).assign(is_named=lambda found: found["unit"].notna())
        return read_role(column, role, words).to_frame("value").assign(is_named=True)

    @property
    def values(self) -> pd.Series:
        return self.parsed["value"].dropna()

    @property
    def usable(self) -> float:
        """The share of the table's rows to which the column would give a value."""
        return self.share_filled * len(self.values) / max(1, self.sample.count())

    @property
    def is_plain(self) -> bool:
        """Whether the header is one of the role's best, with nothing added."""
        return self.proposal.score in (EXACT, BEST, BEST - TIER) and not self.proposal.needs_proof


def objection(column: Candidate) -> str | None:
    """Why the cells, taken alone, cannot be the role."""
    role, text = column.role, column.text
    if role in QUANTITIES and column.sample.dtype.kind == "M":
        return "it holds dates"
    if (
        role in QUANTITIES
        and len(text)
        and text.str.lower().isin(["yes", "no", "true", "false", "y", "n", "si", "sí"]).all()
    ):
        return "it holds yes and no"
    if role in COUNTS and (usual := cells.median(_digits(column))) > MOST_ROOMS:
        return f"{usual:,.0f} is too many"
    if len(column.values) <= LEAST_READABLE.get(role, 0.1) * len(text):
        are_kinds = role in COUNTS and text.nunique() > 1 and not text.str.contains(r"\d").any()
        return "it names kinds, and no counts" if are_kinds else UNREADABLE
    if column.proposal.needs_proof and role in COUNTS and column.parsed["is_named"].mean() < 0.5:
        return "its cells do not name them"
    if role in AREAS:
        floor = column.parsed[~column.parsed["is_land"] | (role == "land_area")]
        return _size_objection(role, floor["value"], floor["unit"].fillna(column.named.unit))
    return _kind_objection(column) if column.proposal.score < EXACT or role != "region" else None


def _digits(column: Candidate) -> pd.Series:
    """The counts or, where they cannot be read, the first number of each cell."""
    if len(column.values) > len(column.text) / 2:
        return column.values
    return column.text.str.replace(",", "").str.extract(r"(\d{1,15})")[0].astype(float)


def _size_objection(role: str, sizes: pd.Series, units: pd.Series) -> str | None:
    has_unit = units.notna().mean() > 0.5
    sizes, (low, high) = (sizes * units, SQUARE_METRES[role]) if has_unit else (sizes, BARE_AREAS[role])
    if sizes.count() >= ENOUGH and not low <= sizes.median() <= high:
        return f"a median of {sizes.median():,.1f}{' m²' if has_unit else ''} is no such area"
    return None


def _kind_objection(column: Candidate) -> str | None:
    role, text, values = column.role, column.text, column.values
    is_many, n_distinct = len(text) >= ENOUGH, text.nunique()
    are_numbers = cells.plain_numbers(text) is not None
    if role in ("price", "bedrooms") and len(values) >= 2 * ENOUGH and set(text) == {"0", "1"}:
        return "it holds only 0 and 1"
    if role in COORDINATES and is_many and values.mod(1).eq(0).all() and n_distinct > 1:
        return "it holds whole numbers"
    if role == "date" and not column.is_plain and text.str.fullmatch(r"\d{4}").all():
        return "it holds years alone"
    if role == "price_unit" and n_distinct > ENOUGH:
        return "it has too many values"
    if role == "offer" and values.nunique() < 2:
        return "all its offers are of one kind"
    if role == "property_type" and kinds.read_offers(text, column.words).notna().mean() > 0.5:
        return "it says sale or rent"
    if role == "region":
        if {"state", "estado"} & set(column.named.words):
            is_condition = are_numbers or kinds.names_conditions(text, column.words).mean() >= 0.5
            return "it holds conditions" if is_condition else None
        if text.str.contains(r"^\W*\d|\d[.,]\d").mean() > 0.5 and "area" in column.named.words:
            return "it holds numbers"
        if is_many and n_distinct > 0.7 * len(text) and text.str.contains(r"\d.* .*,|,.*,").mean() > 0.5:
            return "it holds addresses"
    are_codes = are_numbers or (
        is_many and n_distinct <= min(5, len(text) / 4) and not text.str.contains(r"\d|\S+ \S+ \S").any()
    )
    if role in FREE_TEXT and column.proposal.score < EXACT and are_codes:
        return "it holds codes"
    return None


def clash(column: Candidate, fitting: dict[str, list[Candidate]], table: pd.DataFrame) -> str | None:
    """Why the column does not fit beside the `fitting` candidates of each role, best first."""
    role = column.role
    others = {name: [c for c in found if c is not column] for name, found in fitting.items()}
    first = {name: found[0] for name, found in others.items() if found}
    if role == "price":
        for total in others["price"]:
            for size in others["area"]:
                if _is_product(total.values, column.values, size.values):
                    return f"it is {total.header!r} divided by {size.header!r}"
    elif role == "area":
        return _not_floor_area(column, first, others["area"], table)
    elif role == "land_area" and column.proposal.needs_proof and column.parsed["is_named"].mean() < 0.5:
        ratio = (column.values / first["area"].values).dropna() if "area" in first else pd.Series([0])
        if not (ratio.between(0.8, 30).mean() > 0.7):
            return "nothing shows that it is an area"
    elif role in UNIT_OF:
        return _other_unit(column, first[UNIT_OF[role]], others[role]) if UNIT_OF[role] in first else "it has no area"
    elif role == "date" and "price" in first:
        return _other_event(column, fitting["price"])
    elif role == "listing_id":
        n_rows = len(table.filter(column.sample.dropna().index, axis=0).drop_duplicates())
        n_ids = column.text.nunique()
        if n_rows >= ENOUGH and n_ids < (0.5 if n_ids <= 20 else 0.03) * n_rows:
            return f"it has only {n_ids} different values"
    return None


def _is_product(total: pd.Series, one: pd.Series, other: pd.Series) -> bool:
    """Whether `total` is in proportion to `one` times `other`, both of which vary."""
    logs = np.log(pd.concat([total, one, other], axis=1, ignore_index=True).where(lambda x: x > 0).dropna())
    if len(logs) < ENOUGH:
        return False
    logs["left"] = logs[0] - logs[1] - logs[2]
    spread = (logs - logs.median()).abs().median()
    return spread["left"] < min(0.02, spread[[1, 2]].min() / 3)


def _not_floor_area(
    column: Candidate, first: dict[str, Candidate], rivals: list[Candidate], table: pd.DataFrame
) -> str | None:
    """A floor area goes with the rooms or the price, and more so than a price per area does."""
    guide = first.get("bedrooms") or first.get("price")

    def follows(values: pd.Series) -> float:
        pair = pd.concat([guide.values if guide else values[:0], values], axis=1, ignore_index=True)
        return pair.corr("spearman", min_periods=ENOUGH)[0][1]

    others = {rival.header: rival.values for rival in rivals}
    if "bedrooms" in first:
        others = {header: cells.plain_numbers(table[header]) for header in table.columns[:100]} | others
    for header, other in others.items() if "price" in first else ():
        is_pair = other is not None and _is_product(first["price"].values, column.values, other)
        if is_pair and follows(other) - follows(column.values) > 0.3:
            return f"it is the price divided by {header!r}"
    is_bare = len(column.values) >= 3 * ENOUGH and not column.parsed["is_named"].any()
    has_unit = column.named.unit > 0
    if is_bare and not has_unit and column.values.nunique() <= 6 and abs(follows(column.values)) < 0.2:
        return "it holds a few codes"
    if column.proposal.needs_proof and not follows(column.values) > 0.4:
        return "nothing shows that it is the floor area"
    return None


def _other_unit(unit: Candidate, sized: Candidate, rivals: list[Candidate]) -> str | None:
    """A column of units belongs to the area whose header it echoes, and must give that area a sensible size."""

    def echo(column: Candidate) -> int:
        return len(set(column.named.words) & set(sized.named.words))

    if any(echo(rival) > echo(unit) for rival in rivals):
        return "it is another area's unit"
    return _size_objection(sized.role, sized.values, unit.values)


def _event(column: Candidate) -> str | None:
    events = column.words.sections["events"]
    return next((name for name in events if has_word(column.header, column.words, "events", name)), None)


def _other_event(date: Candidate, priced: list[Candidate]) -> str | None:
    """A date of sale belongs to the sold price, and not to the asking price beside it."""
    owner = next((price for price in priced[1:] if _event(price) == _event(date)), None)
    is_old_sale = _event(date) == "sale" and _event(priced[0]) == "listing"
    if _event(date) not in (None, _event(priced[0])) and (is_old_sale or (owner and _event(date) == "sale")):
        return f"it dates a sale, and {priced[0].header!r} is not that sale's price"
    return None
