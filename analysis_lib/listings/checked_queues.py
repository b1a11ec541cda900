"""Checked copies of `review_queue.csv` as listings again, each once and with its latest verdict."""

import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.columns import ORIGINAL_ROW, QUEUE_COLUMNS, QUEUE_DATE
from analysis_lib.listings.identity import listing_numbers
from analysis_lib.listings.labels import read_labels
from analysis_lib.listings.lexicon import lexicon

_OURS = [*QUEUE_COLUMNS, "listing_id", "link", "label"]
# These two last from `from_queue` to `once_each`.
_WRITTEN, _TYPED = "_queue_written", "_queue_typed"


def is_queue(table: pd.DataFrame) -> bool:
    found = set(table.columns.str.lower())
    return {"source_row", "verdict"} <= found and len(found.intersection(QUEUE_COLUMNS)) > 3


def from_queue(queue: pd.DataFrame) -> pd.DataFrame:
    """A queue's listings in the order of their export, with its verdicts as labels."""
    if "verdict" not in queue:
        queue = queue.rename(columns={name: name.lower() for name in queue if name.lower() in _OURS})
    ours = queue.reindex(columns=["verdict", "label", QUEUE_DATE]).apply(cells.as_text)
    verdict, earlier = (read_labels(ours[name], lexicon()).astype(object) for name in ("verdict", "label"))
    written = pd.to_datetime(ours[QUEUE_DATE], format="ISO8601", errors="coerce", utc=True).max()
    unused = [name for name in queue.filter(["listing_id", "link"]) if cells.as_text(queue[name]).isna().all()]
    listings = cells.without_own_columns(queue.drop(columns=unused), QUEUE_COLUMNS)
    listings["label"] = ours["verdict"].fillna(ours["label"])
    listings[ORIGINAL_ROW] = queue["source_row"]
    listings[_TYPED] = verdict.notna() & (verdict != earlier)
    # A queue of before there were dates is the oldest. One whose date was spoilt goes by its name.
    listings[_WRITTEN] = (written - pd.Timestamp(0, tz="UTC")).total_seconds() if QUEUE_DATE in queue else 0
    return listings.sort_values(ORIGINAL_ROW, key=cells.positive, kind="stable", ignore_index=True)


def once_each(tables: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """Where any table is a queue, keep each listing in the latest table that has it, with its latest verdict.

    Tables come in the order of their names, which a queue's date overrules; those without one are
    the oldest. A verdict that a queue only carried over yields to one that somebody typed.
    """
    if not any(_WRITTEN in table for table in tables):
        return tables
    written = pd.Series([table.get(_WRITTEN, [0])[0] for table in tables])
    tables = [tables[i] for i in written.ffill().fillna(0).argsort(kind="stable")]
    listings = [table.drop(columns=[_WRITTEN, _TYPED], errors="ignore") for table in tables]
    if len(tables) == 1:
        return listings
    numbers = listing_numbers(listings)
    rows = pd.concat(
        table.reindex(columns=["label", _TYPED]).assign(source=i).set_axis(numbers[i]) for i, table in enumerate(tables)
    )
    by_weight = rows.sort_values(_TYPED, key=lambda typed: typed.eq(True), kind="stable")
    latest, last_seen = by_weight["label"].groupby(level=0).last(), rows["source"].groupby(level=0).max()
    return [
        listings[i].assign(label=latest[own].array)[last_seen[own].to_numpy() == i] for i, own in enumerate(numbers)
    ]
