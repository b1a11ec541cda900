"""`read_listings`: any export in, one row per listing out."""

import warnings
from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.listings import cells, kinds, registry
from analysis_lib.listings.checked_queues import once_each
from analysis_lib.listings.columns import CHOSEN_MARKET, COLUMNS, EXCLUDED_AS, NOT_A_HOME
from analysis_lib.listings.convert import Conversion
from analysis_lib.listings.files import FileReader
from analysis_lib.listings.headers import ROLES, find_header
from analysis_lib.listings.lexicon import Lexicon, Words, lexicon, own_words
from analysis_lib.listings.notes import Doubt, ReadingWarning
from analysis_lib.listings.roles import Matches, check_roles, match_roles, tie_message
from analysis_lib.listings.screening import OTHER_OFFER
from analysis_lib.listings.tidying import distinct_name, tidy
from analysis_lib.progress import step

type Source = str | Path | pd.DataFrame
type Columns = Mapping[str, str | None]


@dataclass
class Reading:
    """Listings, with an account of how they were read.

    `matched` has a row for each role that has a column, and `chosen` is a `columns` that repeats the choice.
    `units` has the listings' ``currency`` and ``area_unit``, each ``None`` if unknown, and `file_units` the
    square metres in the unit in which the file mostly gives each area. `unsettled` says what to do about each
    role for which two columns tie, or whose cells have only unknown words.
    """

    listings: pd.DataFrame
    matched: pd.DataFrame
    chosen: dict[str, str]
    notes: list[str]
    source: Source
    options: dict[str, Any]
    file_units: dict[str, float]
    units: dict[str, str | None]
    unsettled: dict[str, str]

    @property
    def data_set(self) -> registry.DataSet | None:
        return registry.registered(self.source)

    @cached_property
    def sha256(self) -> str | None:
        return None if isinstance(self.source, pd.DataFrame) else registry.fingerprint(self.source)

    def read_alike(self, source: Source) -> Reading:
        """Read new listings as these were read: under the same headers, and in the same unit."""
        new = read_source(source, **self.options)
        if "area" in new.listings and "area" in self.listings and new.units["area_unit"] != self.units["area_unit"]:
            raise InputError("Only one of data and new_listings names its unit of area. Set area_unit for the other.")
        return new

    def require(self, *roles: str) -> None:
        """Stop, with the way out, if the file leaves one of these roles unsettled."""
        for role in roles:
            if role in self.unsettled:
                raise InputError(self.unsettled[role])


def read_listings(source: Source, columns: Columns | None = None, **options: Any) -> pd.DataFrame:
    """Read listings under our column names, one row each and in order. Nothing is cleaned.

    What the file leaves in doubt comes as a warning that names the option to set.

    Parameters
    ----------
    source : str, Path or DataFrame
        A data set's name, a file, a folder of files or a table.
    columns : dict, optional
        Our name to the file's header, where the file does not settle it. ``None`` in
        place of a header leaves that column out.
    **options
        As for `read_source`: ``area_unit``, such as ``"sqft"``; ``day_first``; ``encoding``, such as ``"cp1250"``;
        ``words``, for more words and units; and ``market``, which is ``"sale"`` or ``"rent"``.

    Returns
    -------
    DataFrame
        Its ``attrs`` hold the ``currency`` and the ``area_unit``, each ``None`` if unknown. Where ``market``,
        ``words`` or a named data set rules rows out, the column ``chosen_market``, ``not_a_home`` or
        ``excluded_as`` says so, for `clean`.

    Examples
    --------
    >>> export = pd.DataFrame({"sellPrice": ["$1.2m", "Contact agent"], "Rooms": ["3+1", "Studio"]})
    >>> read_listings(export)
           price  bedrooms  extra_rooms
    0  1200000.0       3.0          1.0
    1        NaN       0.0          0.0
    """
    reading = read_source(source, columns, **options)
    for note in reading.notes:
        if isinstance(note, Doubt):
            warnings.warn(note, ReadingWarning, stacklevel=2)
    return reading.listings


@step("Reading the listings")
def read_source(
    source: Source,
    columns: Columns | None = None,
    *,
    area_unit: str | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
    words: Words = None,
    market: str | None = None,
    hints: Columns | None = None,
) -> Reading:
    """Read listings as `read_listings` does, and keep the account in place of warning.

    Parameters
    ----------
    source : str, Path or DataFrame
        A data set's name, a file, a folder of files or a table.
    columns : dict, optional
        Our name to the file's header, where the file does not settle it. ``None`` in
        place of a header leaves that column out.
    area_unit : str, optional
        The unit of areas that name none, such as ``"sqft"``.
    day_first : bool, optional
        The order of day and month. By default the column's own dates decide.
    encoding : str, optional
        The encoding of a text file that is not Unicode, such as ``"cp1250"``.
    words : str, Path or dict, optional
        More words and units, or a YAML file of them, such as ``{"area_units": {"tsubo": 3.306}}``.
    market : {"sale", "rent"}, optional
        Which listings the models learn from, where the file has both. By default the commoner.
    hints : dict, optional
        Like `columns`, for headers that the source may lack.

    Returns
    -------
    Reading
        With the ``listings``, their ``units``, the table of what was ``matched``, the ``notes``, and
        ``read_alike(source)`` to read new listings in the same way. ``require("price")`` stops with the
        reader's own question if two columns tie for that role, or none of its cells was understood.

    Examples
    --------
    >>> read_source("king-county").matched.loc["area", "header"]
    'sqft_living'
    """
    columns = dict(columns or {})
    check_roles(columns)
    if market not in (None, *OTHER_OFFER):
        raise InputError(f"market cannot be {market!r}. Choose sale or rent.")
    words = own_words(words)
    vocabulary = lexicon(words)
    known = registry.registered(source) or registry.UNREGISTERED
    hints = {**known.columns, **(hints or {})}
    # The areas of a table that we have read before must not be converted a second time.
    stated = source.attrs if isinstance(source, pd.DataFrame) else {}
    area_unit = stated.get("area_unit") or area_unit or known.area_unit
    files = FileReader(vocabulary, list(filter(None, [*columns.values(), *hints.values()])), encoding)
    raw, settled = _raw_tables(source, files)
    every_header = dict.fromkeys(chain(*raw.values()))
    for role, name in columns.items():
        if name and not find_header(name, every_header):
            raise InputError(f"columns: there is no header {name!r} for {role}. {did_you_mean(name, every_header)}")

    notes = files.notes
    matches = _match_tables(raw, {**hints, **settled, **columns}, columns, vocabulary, notes)
    parts = [Conversion(raw[name], match, vocabulary, area_unit, day_first) for name, match in matches.items()]
    listings = _stacked(parts)
    listings.attrs = units = _shared_units(parts, stated.get("currency") or known.currency)
    if known.exclude:
        listings[EXCLUDED_AS] = listings.isin(known.exclude).any(axis=1).map({True: known.exclude_reason})
    if "property_type" in listings and words.keys() & kinds.SECTIONS:
        listings[NOT_A_HOME] = kinds.not_homes(listings["property_type"], vocabulary)
    if market:
        listings[CHOSEN_MARKET] = market

    unsettled = {role: tie_message(role, tied) for match in matches.values() for role, tied in match.ties.items()}
    passed_over = {role: found for match in matches.values() for role, found in match.passed_over.items() if found}
    notes += map(Doubt, unsettled.values())
    for part in parts:
        notes += [*part.notes, *part.unknown_words.values()]
        for role, note in part.unknown_words.items():
            if role in listings and listings[role].isna().all():
                unsettled[role] = f"No cell of the column {role!r} could be read. {note}"
    notes += _overall_notes(listings, unsettled, units["currency"])
    for role in COLUMNS:
        if role not in listings and role not in unsettled:
            notes += [f"{h!r} was not taken as the {role}: {why}." for h, why in passed_over.get(role, {}).items()]
    chosen = dict(ChainMap(*(match.chosen for match in matches.values())))
    options = {
        "area_unit": area_unit,
        "day_first": day_first,
        "encoding": encoding,
        "words": words,
        "market": market,
        "hints": hints | columns | chosen,
    }
    matched = _account(parts, passed_over)
    notes = list(dict.fromkeys(notes))
    return Reading(listings, matched, chosen, notes, source, options, parts[0].file_units, units, unsettled)


def _stacked(parts: list[Conversion]) -> pd.DataFrame:
    """The tables as one, with our columns first."""
    listings = pd.concat(once_each([part.listings for part in parts]), ignore_index=True)
    for name in listings.columns[listings.dtypes == "object"]:
        listings[name] = cells.typed(listings[name])
    return listings[listings.filter(COLUMNS).columns.union(listings.columns, sort=False)]


def _overall_notes(listings: pd.DataFrame, unsettled: dict[str, str], currency: str | None) -> list[str]:
    known = listings.columns.intersection(COLUMNS)
    if "price" not in [*known, *unsettled] and len(known) < min(2, listings.shape[1] / 3):
        return [Doubt("Hardly a header was understood. Set columns to name their roles, as in {price: its header}.")]
    price, area = listings.reindex(columns=["price", "area"]).median()
    if price < (min(1_000, 5 * area) if area > 0 else 100) and not currency:
        return [
            f"The scale of the prices is unknown. Their median is {price:,.4g}; "
            "if that is in thousands or lakhs, so is every result."
        ]
    return []


def _by_reason(reasons: dict[str, str]) -> str:
    headers = {why: [header for header in reasons if reasons[header] == why] for why in reasons.values()}
    return "; ".join(f"{', '.join(own)} ({why})" for why, own in headers.items())


def _account(parts: list[Conversion], passed_over: dict[str, dict[str, str]]) -> pd.DataFrame:
    lines = pd.DataFrame(
        chain(*(part.account for part in parts)), columns=["column", "header", "filled", "unreadable", "examples"]
    )
    how = {"header": "first", "filled": "sum", "unreadable": "sum", "examples": "first"}
    account = lines.groupby("column", sort=False).agg(how)
    account["passed over"] = [_by_reason(passed_over.get(role, {})) for role in account.index]
    return account.fillna("")


def require_columns(listings: pd.DataFrame, names: Iterable[str], purpose: str) -> None:
    """Stop, with the way out, unless the listings have values in each named column."""
    for name in names:
        if name not in listings:
            example = f'If it has another header, add the columns entry {{"{name}": "that header"}}. '
            raise InputError(
                f"{purpose} needs the column {name!r}, which the data lacks. "
                + (example if name in COLUMNS else "")
                + did_you_mean(name, map(str, listings))
            )
        if listings[name].isna().all():
            raise InputError(f"{purpose} needs the column {name!r}, but no cell of it could be read.")


def _raw_tables(source: Source, files: FileReader) -> tuple[dict[str, pd.DataFrame], Columns]:
    """The source's tidy tables by name, and the roles that are settled if we wrote them all."""
    found = [("the table", source)] if isinstance(source, pd.DataFrame) else files.tables(registry.source_files(source))
    tables: dict[str, pd.DataFrame] = {}
    all_ours = True
    for name, table in found:
        if not table.empty:
            tables[distinct_name(name, tables)], is_ours = tidy(table)
            all_ours &= is_ours
    if not tables:
        raise InputError(
            f"{'The table' if isinstance(source, pd.DataFrame) else source} holds no listings. Give "
            "CSV, TSV, xlsx, Parquet or JSON records, with headers and at least one row."
        )
    if not all_ours:
        return tables, {}
    # In a file of ours, a column has a role only under that role's name.
    own = set(chain(*tables.values())) - {"year", "month", "title"}
    return tables, {role: role if role in own else None for role in ROLES}


def _match_tables(
    raw: dict[str, pd.DataFrame], preferred: Columns, columns: Columns, words: Lexicon, notes: list[str]
) -> dict[str, Matches]:
    """Match each table's headers, and keep the tables that are like the fullest one."""

    def match(table: pd.DataFrame, wanted: Columns) -> Matches:
        return match_roles(table, {r: h for r, h in wanted.items() if not h or find_header(h, table.columns)}, words)

    # Of tables with the same headers, the longest speaks for all.
    longest = {frozenset(raw[name]): name for name in sorted(raw, key=lambda name: len(raw[name]))}
    first = {name: match(raw[name], preferred) for name in raw if name in longest.values()}
    main = max(first, key=lambda name: (len(first[name].chosen), len(raw[name])))
    roles, kept = set(first[main].chosen), {}
    for name, table in raw.items():
        is_like_main = set(table) == set(raw[main])
        same = first[main] if is_like_main else match(table, {**preferred, **first[main].chosen, **columns})
        if 3 * len(roles & {*same.chosen, *same.ties}) >= 2 * len(roles):
            kept[name] = same
        else:
            lacking = ", ".join(role for role in ROLES if role in roles - set(same.chosen))
            notes.append(
                f"{name} ({len(table):,} rows) was not read: unlike {main}, it has no {lacking}. "
                "To read it, give it as a file of its own."
            )
    return kept


def _shared_units(parts: list[Conversion], known_currency: str | None) -> dict[str, str | None]:
    """The one currency and unit of area of all the tables."""
    currencies = sorted({part.currency for part in parts if part.currency})
    area_units = {part.area_unit for part in parts if "area" in part.listings}
    if len(currencies) > 1:
        raise InputError(f"The files are priced in {' and '.join(currencies)}. Run each by itself.")
    if len(area_units) > 1:
        raise InputError("Only some of the files name the unit of area. Set area_unit for the rest.")
    return {"currency": next(iter(currencies), known_currency), "area_unit": next(iter(area_units), None)}
