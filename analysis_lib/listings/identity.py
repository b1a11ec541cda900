"""Which rows are one listing, within an export and from one day's file to the next."""

from functools import partial

import numpy as np
import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.columns import ORIGINAL_ROW
from analysis_lib.listings.repeats import ATTRIBUTES, MOST_REPEATS, linked_groups, row_keys

# What a spreadsheet makes of an id of twelve digits or more.
_ROUNDED_ID = r"(?i)\d(?:[.,]\d+)?e\+\d+"


def link_column(listings: pd.DataFrame) -> str | None:
    """The column that holds each listing's own web address."""
    if "link" in listings:
        return "link"
    samples = {name: cells.spread(column) for name, column in listings.select_dtypes("string").items()}
    links = {name: own for name, own in samples.items() if own.str.match("https?://").mean() > 0.5}
    # An agency's page is shared by its listings, and a photo is not the listing.
    return max(
        (name for name, own in links.items() if own.nunique() > len(own) / 2),
        key=lambda name: links[name].str.contains(r"(?i)\.(?:jpe?g|png|webp)\b").mean() < 0.5,
        default=None,
    )


def listing_numbers(tables: list[pd.DataFrame]) -> list[np.ndarray]:
    """Number each table's rows, so that the rows of one listing share a number.

    Rows match by id, else by link, else by every column that all the tables have.

    >>> monday = pd.DataFrame({"listing_id": ["a", None], "price": [500, 700]})
    >>> tuesday = pd.DataFrame({"listing_id": [None, "a", "b"], "price": [700, 450, 500]})
    >>> listing_numbers([monday, tuesday])
    [array([0, 1]), array([1, 0, 2])]
    """
    tables = [table.rename(columns={link_column(table): "link"}) for table in tables]
    source = np.repeat(range(len(tables)), [len(table) for table in tables])
    shared = [name for name in tables[0] if all(name in table for table in tables)]
    names = {name: _names(tables, name, source) for name in ("listing_id", "link")}
    details = [name for name in shared if name not in (*names, "label", ORIGINAL_ROW)]
    rows = tables[0][details]
    if len(tables) > 1:
        saved = (table[details].apply(partial(cells.by_distinct, _as_saved)) for table in tables)
        rows = pd.concat(saved, ignore_index=True)
        if _are_row_counters(names["listing_id"], rows.join(names["link"]), source):
            del names["listing_id"]

    keys = [pd.factorize(values)[0] + 1 for values in names.values()]
    is_named = pd.DataFrame(names).filter(shared).notna().any(axis=1).to_numpy()
    if "price" in details:
        # A row without a name joins one named look-alike only, or it would join those to each other.
        alike = _fingerprints(rows, source)
        keys.append(np.where(is_named & pd.DataFrame({"alike": alike, "named": is_named}).duplicated(), 0, alike))
    numbers = linked_groups(keys)
    return [numbers[source == i] for i in range(len(tables))]


def _names(tables: list[pd.DataFrame], column: str, source: np.ndarray) -> pd.Series:
    """Every table's ids or links, less placeholders and what a spreadsheet has rounded."""
    parts = [cells.as_text(table.reindex(columns=[column])[column]) for table in tables]
    text = pd.concat(parts, ignore_index=True).str.replace(r"^0+(\d+)$", r"\1", regex=True)
    is_placeholder = text.groupby([source, text]).transform("size") > MOST_REPEATS
    return text.mask(is_placeholder | text.str.fullmatch(_ROUNDED_ID))


def _as_saved(column: pd.Series) -> pd.Series:
    """What a spreadsheet keeps of each cell: a date's day, a text's words, a long number's start."""
    if column.dtype.kind == "M":
        return column.dt.strftime("%Y-%m-%d").fillna("")
    text = cells.as_text(column.astype(float) if column.dtype.kind == "b" else column)
    text = text.str.lower().str.replace(r"\s+", " ", regex=True)
    numbers = pd.to_numeric(text, errors="coerce").dropna()
    text.update(numbers.map(lambda x: f"{x:.{6 if x % 1 or x >= 1e11 else 11}g}"))
    return text.fillna("")


def _fingerprints(rows: pd.DataFrame, source: np.ndarray) -> np.ndarray:
    """A hash of each row. A column that differs throughout, such as a count of views, is left out if the rest agree."""

    def recurs(keys: np.ndarray) -> float:
        """The largest share of one table's rows whose key another table has too."""
        return pd.Series(source).groupby(keys).transform("nunique").gt(1).groupby(source).mean().max()

    if source.any():
        steady = row_keys(rows[[name for name in rows if recurs(rows[name]) > 0.2]])
        is_specific = pd.DataFrame({"key": steady, "source": source}).duplicated().mean() < 0.1
        if is_specific and recurs(steady) > 0.5:
            return steady
    return row_keys(rows)


def _are_row_counters(ids: pd.Series, rows: pd.DataFrame, source: np.ndarray) -> bool:
    """Whether each export numbers its rows afresh, so that most ids name another home in the next."""
    homes = row_keys(rows.filter([*ATTRIBUTES, "latitude", "address", "link"]))
    seen = pd.DataFrame({"source": source, "home": homes, "price": rows.get("price", 0)}).groupby(ids).nunique()
    seen = seen[seen["source"] > 1]
    return len(seen) >= 5 and (seen > 1).all(axis=1).mean() > 0.5
