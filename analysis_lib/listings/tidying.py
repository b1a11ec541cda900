"""A raw table under distinct headers and with one type a column, and our own files as listings again."""

from collections.abc import Container
from itertools import pairwise

import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.checked_queues import from_queue, is_queue
from analysis_lib.listings.columns import RESULT_COLUMNS, RESULT_SETS
from analysis_lib.listings.coordinates import GEOMETRIES, geojson_point
from analysis_lib.spreadsheet import restored


def tidy(table: pd.DataFrame) -> tuple[pd.DataFrame, bool]:
    """The tidy table, and whether we wrote it."""
    columns: dict[str, pd.Series] = {}
    headers = restored(pd.Series(map(str, table), dtype="str"))
    for at, header in enumerate(headers):
        name = " ".join(header.replace("\ufeff", "").split()) or f"column {at + 1}"
        column = cells.typed(table.iloc[:, at].reset_index(drop=True))
        columns[distinct_name(name, columns)] = restored(column) if cells.is_text(column) else column
    frame = _with_points(pd.DataFrame(columns, copy=False))
    if is_queue(frame):
        # If somebody has retyped the headers, they are matched like any others.
        return from_queue(frame), "price" in frame
    if "left_out" in frame and frame.columns.intersection(RESULT_COLUMNS).size > 1:
        # This is `listings.csv`, and an earlier estimate must not become a feature.
        return cells.without_own_columns(frame, _our_results(frame.columns)), True
    return frame, False


def distinct_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "*"
    return name


def _with_points(table: pd.DataFrame) -> pd.DataFrame:
    """GeoJSON's "type" and "coordinates", which put longitude first, as one column."""
    for name in table.filter(regex=r"\.coordinates$"):
        stem = name.removesuffix(".coordinates")
        if f"{stem}.type" in table and table[f"{stem}.type"].dropna().isin(GEOMETRIES).all():
            points = table[name].map(geojson_point, na_action="ignore").astype("str")
            table = table.drop(columns=[stem, f"{stem}.type"], errors="ignore").assign(**{name: points})
    return table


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
