"""Finding rows that are the same home, in time linear in the rows."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from analysis_lib.listings import cells
from analysis_lib.listings.columns import COLUMNS, ORIGINAL_ROW

ATTRIBUTES = ["bedrooms", "bathrooms", "area", "property_type", "region"]
# More rows than this under one id or text make it a placeholder or an agent's template.
MOST_REPEATS = 30
_FLAT = r"apart|condo|flat|unit|^u$|residence|studio|piso|[aá]tico|pangsapuri"
_DOOR = r"\d\w?\s*/\s*\d|\b(?:unit|apt|flat|puerta|pta)\b\.?\s*\w|#\s*\d|\w-\d+\w?-\d|\d\s*[ºª°]"
_HOUSE_NUMBER = r"^\d+\w?\b|\b(?:no|lot|nº)\.?\s*\d|^(?:calle|c/|av|paseo|plaza|camino).*\d"


def row_keys(table: pd.DataFrame) -> np.ndarray:
    """One hash per row, the same for equal rows of any table with these columns."""
    numbers = table.select_dtypes(["number", "bool"]).columns
    comparable = table.astype(dict.fromkeys(numbers, float)).assign(_any=0)
    return pd.util.hash_pandas_object(comparable, index=False).to_numpy()


def identifier_columns(listings: pd.DataFrame) -> list[str]:
    """Columns that name a row and say nothing of the home: ids, links, e-mails, row counters."""
    found = [name for name in ("listing_id", ORIGINAL_ROW) if name in listings]
    for name in listings.columns.difference([*COLUMNS, ORIGINAL_ROW], sort=False):
        values = listings[name].dropna()
        if len(values) < 20 or values.dtype.kind in "bM":
            continue
        sample = cells.spread(values)
        if values.dtype.kind in "iuf":
            whole = sample.mod(1).eq(0).all() and sample.nunique() > 0.98 * len(sample)
            counter = whole and values.max() - values.min() < 2 * len(values)
            long_code = whole and values.min() >= 1e5 and values.max() < 10 * values.min() and len(values) >= 200
            is_identifier = (counter or long_code) and values.nunique() > 0.98 * len(values)
        else:
            text = sample.astype("str")
            one_word = text.str.contains(" ").mean() < 0.5
            is_identifier = one_word and (
                values.nunique() > 0.5 * len(values) or text.str.contains("@|://").mean() > 0.5
            )
        if is_identifier:
            found.append(name)
    return found


def identity_keys(listings: pd.DataFrame) -> dict[str, np.ndarray]:
    """Per kind of evidence, a hash that the rows of one home share, and 0 where there is none."""
    attributes = listings[[name for name in ATTRIBUTES if name in listings]]
    keys = {}
    for name in listings.columns.intersection(["listing_id", "address", "description"]):
        text = cells.as_text(listings[name])
        if name == "listing_id":
            telling, table = text.notna(), text.to_frame()
        else:
            text = text.str.lower().str.replace(r"[\s,]+", " ", regex=True)
            telling = _is_unit_level(text, listings) if name == "address" else text.str.len() >= 40
            table = attributes.assign(text=text)
        key = row_keys(table)
        codes = pd.factorize(key)[0]
        keys[name] = np.where(telling & (np.bincount(codes)[codes] <= MOST_REPEATS), key, 0)
    return keys


def _is_unit_level(address: pd.Series, listings: pd.DataFrame) -> pd.Series:
    """A flat needs a door number; for a house the street number is enough."""
    kinds = cells.as_text(listings["property_type"]) if "property_type" in listings else address.str[:0]
    is_house = ~kinds.str.lower().str.contains(_FLAT)
    return address.str.contains(_DOOR) | (is_house & address.str.contains(_HOUSE_NUMBER))


def home_groups(listings: pd.DataFrame) -> np.ndarray:
    """Number the homes, so that repeats of one home share a number.

    Rows are repeats if they are equal (identifiers and labels aside), share an id, or share a
    unit-level address or a description as well as their attributes.

    >>> home_groups(pd.DataFrame({"price": [1, 2, 1, 3], "listing_id": ["a", "b", "c", "b"]}))
    array([0, 1, 0, 1])
    """
    described = listings.drop(columns=[*identifier_columns(listings), "label"], errors="ignore")
    return linked_groups([row_keys(described), *identity_keys(listings).values()])


def linked_groups(keys: list[np.ndarray]) -> np.ndarray:
    """Number the rows that any of the keys links, directly or through others. 0 links nothing."""
    rows, ends = np.arange(len(keys[0])), []
    for key in keys:
        codes = pd.factorize(key)[0]
        first = np.unique(codes, return_index=True)[1]
        ends.append(np.where(key == 0, rows, first[codes]))
    starts = np.tile(rows, len(ends))
    links = coo_array((np.ones(len(starts)), (starts, np.concatenate(ends))), (len(rows), len(rows)))
    return connected_components(links, directed=False)[1].astype(np.int64)
