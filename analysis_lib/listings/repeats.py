"""Finding rows that are the same home, in time linear in the rows."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from analysis_lib.listings import cells
from analysis_lib.listings.columns import AREAS, COLUMNS, COORDINATES, COUNTS, FREE_TEXT, ORIGINAL_ROW

ATTRIBUTES = ["bedrooms", "bathrooms", "area", "property_type", "region"]
# More rows than this under one id or text make it a placeholder or an agent's template.
MOST_REPEATS = 30
# How far two records of one home may differ: in log area, in degrees, and not at all in the rest.
TOLERANCES = {
    **dict.fromkeys(AREAS, 0.05),
    **dict.fromkeys(COORDINATES, 0.004),
    **dict.fromkeys([*COUNTS, "property_type", "region", "address"], 0.0),
}
# With this many details in agreement, one that differs is taken for a correction or a renovation.
ENOUGH_TO_FORGIVE = 5
_FLAT = r"apart|condo|flat|unit|^u$|residence|studio|piso|[aá]tico|pangsapuri"
_DOOR = r"\d\w?\s*/\s*\d|\b(?:unit|apt|flat|puerta|pta)\b\.?\s*\w|#\s*\d|\w-\d+\w?-\d|\d\s*[ºª°]"
_HOUSE_NUMBER = r"^\d+\w?\b|\b(?:no|lot|nº)\.?\s*\d|^(?:calle|c/|av|paseo|plaza|camino).*\d"


def row_keys(table: pd.DataFrame) -> np.ndarray:
    """One hash per row, the same for equal rows of any table with these columns."""
    numbers = table.select_dtypes(["number", "bool"]).columns
    comparable = table.astype(dict.fromkeys(numbers, float)).assign(_never_empty=0)
    return pd.util.hash_pandas_object(comparable, index=False).to_numpy()


def identifier_columns(listings: pd.DataFrame) -> list[str]:
    """Columns that name a row and say nothing of the home: ids, links, e-mails, row counters."""
    found = list(listings.filter(["listing_id", ORIGINAL_ROW]))
    for name in listings.columns.difference([*COLUMNS, ORIGINAL_ROW], sort=False):
        values = listings[name].dropna()
        if len(values) < 20 or values.dtype.kind in "bM":
            continue
        sample = cells.spread(values)
        if values.dtype.kind in "iuf":
            low, high = values.min(), values.max()
            is_counter = high - low < 2 * len(values)
            is_long_code = low >= 1e5 and high < 10 * low and len(values) >= 200
            is_whole = sample.mod(1).eq(0).all()
            is_identifier = is_whole and (is_counter or is_long_code) and values.nunique() > 0.98 * len(values)
        else:
            text = sample.astype("str")
            one_word = text.str.contains(" ").mean() < 0.5
            is_identifier = one_word and (
                values.nunique() > 0.5 * len(values) or text.str.contains("@|://").mean() > 0.5
            )
        if is_identifier:
            found.append(name)
    return found


def text_keys(listings: pd.DataFrame) -> dict[str, np.ndarray]:
    """For the address and the description, a hash that the rows of one home share, or else 0."""
    attributes = listings.filter(ATTRIBUTES)
    keys = {}
    for name in listings.filter(FREE_TEXT):
        text = _plain_text(listings[name])
        telling = _is_unit_level(text, listings) if name == "address" else text.str.len() >= 40
        keys[name] = np.where(telling, row_keys(attributes.assign(text=text)), 0)
    return keys


def without_templates(keys: np.ndarray) -> np.ndarray:
    """The keys, with 0 for those that too many rows share to mean one home."""
    codes = pd.factorize(keys)[0]
    return np.where(np.bincount(codes)[codes] <= MOST_REPEATS, keys, 0)


def _plain_text(column: pd.Series) -> pd.Series:
    return cells.as_text(column).str.lower().str.replace(r"[\s,]+", " ", regex=True)


class IdIndex:
    """Finds listings by id. Two exports may reuse an id, so it counts only where the homes agree."""

    def __init__(self, listings: pd.DataFrame) -> None:
        ids, self.details = _ids_and_details(listings)
        distinct = ids[~pd.DataFrame(self.details).assign(id=ids).duplicated()]
        self.ids = distinct[without_templates(distinct.to_numpy()) != 0].reset_index(name="id")

    def find(self, listings: pd.DataFrame) -> np.ndarray:
        """For each listing, the first indexed row of the same home, or -1."""
        ids, details = _ids_and_details(listings)
        pairs = ids.reset_index(name="id").merge(self.ids, on="id")
        asking, known = pairs["index_x"], pairs["index_y"]
        gaps, most = np.abs(details[asking] - self.details[known]), list(TOLERANCES.values())
        agree = (gaps > most).sum(axis=1) <= ((gaps <= most).sum(axis=1) >= ENOUGH_TO_FORGIVE)
        return known[agree].groupby(asking).min().reindex(ids.index, fill_value=-1).to_numpy()


def _ids_and_details(listings: pd.DataFrame) -> tuple[pd.Series, np.ndarray]:
    """A hash of each id, or 0, and the details in `TOLERANCES` as numbers."""
    details = listings.reindex(columns=list(TOLERANCES))
    for name, column in details.items():
        if name in AREAS:
            details[name] = np.log(cells.positive(column))
        elif name in COORDINATES + COUNTS:
            details[name] = pd.to_numeric(column, errors="coerce")
        else:
            # A float32 holds 24 bits exactly.
            details[name] = cells.by_distinct(lambda own: _hashes(_plain_text(own)) % 2**24, column).replace(0, np.nan)
    return _hashes(cells.as_text(listings["listing_id"])).reset_index(drop=True), details.to_numpy(np.float32)


def _hashes(text: pd.Series) -> pd.Series:
    return pd.util.hash_pandas_object(text, index=False).where(text.notna(), 0)


def _is_unit_level(address: pd.Series, listings: pd.DataFrame) -> pd.Series:
    """A flat needs a door number; for a house the street number is enough."""
    kinds = cells.as_text(listings.get("property_type", address.str[:0]))
    is_house = ~kinds.str.lower().str.contains(_FLAT)
    return address.str.contains(_DOOR) | (is_house & address.str.contains(_HOUSE_NUMBER))


def home_groups(listings: pd.DataFrame) -> np.ndarray:
    """Number the homes, so that repeats of one home share a number.

    Rows are repeats if they are equal (identifiers and labels aside), share an id and agree in their
    details, or share a unit-level address or a description as well as their attributes.

    >>> home_groups(pd.DataFrame({"price": [1, 2, 1, 3], "listing_id": ["a", "b", "c", "b"]}))
    array([0, 1, 0, 1])
    """
    keys = [content_keys(listings), *map(without_templates, text_keys(listings).values())]
    if "listing_id" in listings:
        shared = listings["listing_id"].duplicated(keep=False).to_numpy()
        keys.append(np.zeros(len(listings), int))
        keys[-1][shared] = IdIndex(listings[shared]).find(listings[shared]) + 1
    return linked_groups(keys)


def content_keys(listings: pd.DataFrame) -> np.ndarray:
    """One hash per row, the same for rows that are equal but for their identifiers and labels."""
    return row_keys(listings.drop(columns=[*identifier_columns(listings), "label"], errors="ignore"))


def linked_groups(keys: list[np.ndarray]) -> np.ndarray:
    """Number the rows that any of the keys links, directly or through others. 0 links nothing."""
    rows = pd.Series(range(len(keys[0])))
    pairs = [np.c_[rows, rows.groupby(key, sort=False).transform("first")][key != 0] for key in keys]
    return linked_by_pairs(np.vstack(pairs), len(rows))


def linked_by_pairs(pairs: np.ndarray, n_rows: int) -> np.ndarray:
    """Number the rows that the pairs of positions link, directly or through others."""
    links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), (n_rows, n_rows))
    return connected_components(links, directed=False)[1].astype(int)
