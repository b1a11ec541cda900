"""A raw table under distinct headers and with one type a column, and our own files as listings again."""

from itertools import pairwise

import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.checked_queues import from_queue, is_queue
from analysis_lib.listings.columns import RESULT_COLUMNS, RESULT_SETS, UNIT_COLUMNS
from analysis_lib.listings.coordinates import GEOMETRIES, geojson_point
from analysis_lib.listings.headers import ROLES
from analysis_lib.spreadsheet import restored


def tidy(table: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str | None]]:
    """The tidy table, and the roles that are settled because we wrote it."""
    columns: dict[str, pd.Series] = {}
    headers = restored(pd.Series([str(header) for header in table.columns], dtype="str"))
    for position, (header, (_, column)) in enumerate(
        zip(headers, table.reset_index(drop=True).items(), strict=True), 1
    ):
        name = " ".join(header.replace("\ufeff", "").split()) or f"column {position}"
        while name in columns:
            name += "*"
        column = cells.typed(column)
        columns[name] = restored(column) if cells.is_text(column) else column
    frame = _with_points(pd.DataFrame(columns, copy=False))
    if is_queue(frame):
        # If somebody has retyped the headers, they are matched like any others.
        return _with_own_roles(from_queue(frame)) if "price" in frame else (from_queue(frame), {})
    if "left_out" in frame and frame.columns.intersection(RESULT_COLUMNS).size > 1:
        return _from_results(frame)
    return frame, {}


def _with_points(table: pd.DataFrame) -> pd.DataFrame:
    """GeoJSON's "type" and "coordinates", which put longitude first, as one column."""
    for name in [name for name in table if name.endswith(".coordinates")]:
        stem = name.removesuffix(".coordinates")
        if f"{stem}.type" in table and table[f"{stem}.type"].dropna().isin(GEOMETRIES).all():
            points = table[name].map(geojson_point, na_action="ignore").astype("str")
            table = table.drop(columns=[stem, f"{stem}.type"], errors="ignore").assign(**{name: points})
    return table


def _from_results(saved: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str | None]]:
    """Turn `listings.csv` back into listings. An earlier estimate must not become a feature."""
    listings = saved.drop(columns=_our_results(saved.columns), errors="ignore")
    return _with_own_roles(listings.rename(columns={f"{name} (file)": name for name in RESULT_COLUMNS}))


def _our_results(columns: pd.Index) -> list[str]:
    """The market may have a cluster or an estimate of its own. Ours stand last, unless somebody has moved them."""
    before = list(columns[: columns.get_loc("left_out")])
    is_moved = columns[len(before) + 1 :].isin(RESULT_COLUMNS).any()
    for names in RESULT_SETS:
        if not is_moved and before[-len(names) :] == names:
            return [*names, "left_out"]
    # Only beside our clusters is a submarket ours, and not the market's own.
    own = {"submarket"} if ("cluster", "submarket") not in pairwise(columns) else set()
    return [name for name in RESULT_COLUMNS if name not in own]


def _with_own_roles(listings: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str | None]]:
    """In a file of ours, a column has a role only under that role's name."""
    own = [*listings.columns.intersection(ROLES).difference(["year", "month", "title"]), *UNIT_COLUMNS]
    settled = {role: role if role in own and role in listings else None for role in ROLES}
    return listings, settled
