"""`read_listings`: any export in, one row per listing out."""

import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.listings import cells, facts, headers, registry, tables
from analysis_lib.listings.columns import COLUMNS, ORIGINAL_ROW, QUEUE_COLUMNS
from analysis_lib.listings.convert import Converted, convert
from analysis_lib.listings.furniture import without_furniture

Source: TypeAlias = str | Path | pd.DataFrame
Columns = Mapping[str, str | None]


class AmbiguousDates(UserWarning):
    """Dates that read as well day-first as month-first."""


@dataclass
class Reading:
    """Listings, with an account of how they were read."""

    listings: pd.DataFrame
    matched: pd.DataFrame
    notes: list[str] = field(default_factory=list)


def read_listings(
    source: Source, columns: Columns | None = None, *, area_unit: str | None = None, day_first: bool | None = None
) -> pd.DataFrame:
    """Read listings under our column names, one row each and in order. Nothing is cleaned.

    Parameters
    ----------
    source : str, Path or DataFrame
        A data set's name, a file, a folder of files or a table.
    columns : dict, optional
        Our name to the file's header, where the headers alone do not settle it. ``None`` in
        place of a header leaves that column out.
    area_unit : str, optional
        The unit of areas that name none, such as ``"sqft"``.
    day_first : bool, optional
        The order of day and month. By default the column's own dates decide.

    Returns
    -------
    DataFrame
        Its ``attrs`` hold the ``currency`` and the ``area_unit``, each ``None`` if unknown.

    Examples
    --------
    >>> export = pd.DataFrame({"sellPrice": ["$1.2m", "Contact agent"], "Rooms": ["3+1", "Studio"]})
    >>> read_listings(export)
           price  bedrooms  extra_rooms
    0  1200000.0       3.0          1.0
    1        NaN       0.0          0.0
    """
    reading = read_source(source, columns, area_unit=area_unit, day_first=day_first)
    for note in reading.notes:
        if "day_first" in note:
            warnings.warn(note, AmbiguousDates, stacklevel=2)
    return reading.listings


def read_source(
    source: Source,
    columns: Columns | None = None,
    *,
    area_unit: str | None = None,
    day_first: bool | None = None,
    hints: Columns | None = None,
) -> Reading:
    """Like `read_listings`, with the account. `hints` are `columns` that the source may lack."""
    columns = dict(columns or {})
    headers.check_roles(columns)
    known = registry.registered(source)
    hints = {**(known.columns if known else {}), **(hints or {})}
    raw, skipped = _raw_tables(source, [*columns.values(), *hints.values()])
    every_header = list(dict.fromkeys(header for table in raw.values() for header in table))
    for role, name in columns.items():
        if name and not headers.find_header(name, every_header):
            raise InputError(f"columns: there is no header {name!r} for {role}. {did_you_mean(name, every_header)}")

    matches, notes = _match_tables(raw, {**hints, **columns}, columns)
    notes += skipped
    earlier = source.attrs if isinstance(source, pd.DataFrame) else {}
    area_unit = earlier.get("area_unit") or area_unit or (known.area_unit if known else None)
    parts = [convert(raw[name], match, area_unit, day_first) for name, match in matches.items()]
    listings = pd.concat([part.listings for part in parts], ignore_index=True)
    listings = listings[[c for c in COLUMNS if c in listings] + [c for c in listings if c not in COLUMNS]]
    for name in listings.columns[listings.dtypes == "object"]:
        listings[name] = cells.typed(listings[name])

    ties = {role: tied for match in matches.values() for role, tied in match.ties.items()}
    listings.attrs = {
        "currency": _shared(parts, "currency") or earlier.get("currency") or (known.currency if known else None),
        "area_unit": _shared(parts, "area_unit"),
        "ties": ties,
    }
    notes += [tie_message(role, tied) for role, tied in ties.items()]
    notes += dict.fromkeys(note for part in parts for note in part.notes)
    if day_first is None and any(
        facts.day_order_is_unknown(raw[name][match.chosen["date"]])
        for name, match in matches.items()
        if "date" in match.chosen
    ):
        notes.append(
            "No date has a day above 12, so the order of day and month is unknown. They were read "
            "day first; set day_first to false if the month comes first."
        )
    matched = pd.concat([part.matched for part in parts]).groupby("column", sort=False)
    account = matched.first().assign(filled=matched["filled"].sum(), unreadable=matched["unreadable"].sum())
    return Reading(listings, account.fillna(""), notes)


def tie_message(role: str, tied: list[str]) -> str:
    return (
        f"{' and '.join(map(repr, tied))} could each be the {role}. Choose one with the columns "
        f'entry {{"{role}": "{tied[0]}"}}.'
    )


def require_columns(listings: pd.DataFrame, names: Iterable[str], purpose: str) -> None:
    """Stop, with the way out, unless the listings have values in each named column."""
    for name in names:
        if tied := listings.attrs.get("ties", {}).get(name):
            raise InputError(tie_message(name, tied))
        if name not in listings:
            example = f'If it has another header, add the columns entry {{"{name}": "that header"}}. '
            raise InputError(
                f"{purpose} needs the column {name!r}, which the data lacks. "
                + (example if name in COLUMNS else "")
                + did_you_mean(name, map(str, listings.columns))
            )
        if listings[name].isna().all():
            raise InputError(f"{purpose} needs the column {name!r}, but no cell of it could be read.")


def _raw_tables(source: Source, named: list[str | None]) -> tuple[dict[str, pd.DataFrame], list[str]]:
    def is_header(cell: str) -> bool:
        return cell in named or headers.names_a_role(cell)

    found, notes = {}, []
    if isinstance(source, pd.DataFrame):
        found["the table"] = source
    else:
        for name, table in tables.read_tables(registry.source_files(source), is_header):
            found[name], skipped = (table, []) if table.empty else without_furniture(table)
            notes += skipped
    found = {name: _tidy(table) for name, table in found.items() if not table.empty}
    if not found:
        raise InputError(
            f"{'The table' if isinstance(source, pd.DataFrame) else source} holds no listings. Give "
            "CSV, TSV, xlsx, Parquet or JSON records, with headers and at least one row."
        )
    return found, notes


def _tidy(table: pd.DataFrame) -> pd.DataFrame:
    """Give every column a distinct, single-line name and one type."""
    tidy: dict[str, pd.Series] = {}
    for position, (header, column) in enumerate(table.reset_index(drop=True).items(), 1):
        name = " ".join(str(header).replace("\ufeff", "").split()) or f"column {position}"
        while name in tidy:
            name += "*"
        tidy[name] = cells.typed(column)
    frame = pd.DataFrame(tidy, copy=False)
    return _from_queue(frame) if set(QUEUE_COLUMNS) <= set(frame) else frame


def _from_queue(queue: pd.DataFrame) -> pd.DataFrame:
    """Turn a checked review queue back into listings, with its verdicts as labels."""
    labels = cells.as_text(queue["verdict"])
    if "label" in queue:
        labels = labels.fillna(cells.as_text(queue["label"]))
    listings = queue.drop(columns=QUEUE_COLUMNS).assign(label=labels, **{ORIGINAL_ROW: queue["source_row"]})
    for name in filter(lambda name: cells.is_text(listings[name]), listings):
        listings[name] = listings[name].str.replace(r"^'([-=+@])", r"\1", regex=True)
    listings.columns = [re.sub(r"^'([-=+@])", r"\1", name) for name in listings]
    return listings.iloc[pd.to_numeric(queue["source_row"], errors="coerce").argsort(kind="stable")]


def _match_tables(
    raw: dict[str, pd.DataFrame], preferred: Columns, columns: Columns
) -> tuple[dict[str, headers.Matches], list[str]]:
    """Match each table's headers, and keep the tables that are like the fullest one."""

    def match(table: pd.DataFrame, wanted: Columns) -> headers.Matches:
        present = {r: h for r, h in wanted.items() if not h or headers.find_header(h, table.columns)}
        return headers.match_headers(table, present)

    first = {name: match(table, preferred) for name, table in raw.items()}
    main = max(first, key=lambda name: (len(first[name].chosen), len(raw[name])))
    roles = set(first[main].chosen)
    kept, notes = {}, []
    for name, table in raw.items():
        same = first[name] if name == main else match(table, {**first[main].chosen, **columns})
        if 3 * len(roles & {*same.chosen, *same.ties}) >= 2 * len(roles):
            kept[name] = same
        else:
            lacking = ", ".join(role for role in headers.ROLES if role in roles - set(same.chosen))
            notes.append(
                f"{name} ({len(table):,} rows) was not read: unlike {main}, it has no {lacking}. "
                "To read it, give it as a file of its own."
            )
    return kept, notes


def _shared(parts: list[Converted], what: str) -> str | None:
    """The one currency or area unit of all the tables."""
    column = "price" if what == "currency" else "area"
    values = {getattr(part, what) for part in parts if column in part.listings}
    if len(values - {None}) > 1:
        raise InputError(f"The files are priced in {' and '.join(sorted(values - {None}))}. Run each by itself.")
    if what == "area_unit" and len(values) > 1:
        raise InputError("Only some of the files name the unit of area. Set area_unit for the rest.")
    return next(iter(values - {None}), None)
