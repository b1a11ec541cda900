"""Recognising a listing as one of the history's homes, by what it holds and never by its label."""

import numpy as np
import pandas as pd

from analysis_lib.listings.repeats import IdIndex, row_keys, text_keys, without_templates
from analysis_lib.valuation.neighbours import NO_HOME

# Equal details mean one home only in a market where fewer homes than this share theirs with another.
MOST_TWINS = 0.05


class KnownHomes:
    """Looks listings up by id, address, description, or all of their details.

    Each table has the model's columns, and ``listing_id`` and ``price`` where they are known.
    """

    def __init__(self, history: pd.DataFrame, homes: np.ndarray) -> None:
        self.homes, self.by_id = homes, IdIndex(history) if "listing_id" in history else None
        self.by_key = {}
        for kind, keys in _keys(history).items():
            keys = keys if kind.startswith("details") else without_templates(keys)
            pairs = pd.DataFrame({"key": keys, "home": homes})[keys != 0].drop_duplicates()
            if not kind.startswith("details") or pairs["key"].duplicated(keep=False).mean() < MOST_TWINS:
                self.by_key[kind] = pairs.drop_duplicates("key").set_index("key")["home"]

    def find(self, listings: pd.DataFrame) -> np.ndarray:
        """The home that each listing repeats, or `NO_HOME`."""
        own = np.full(len(listings), NO_HOME)
        if self.by_id and "listing_id" in listings:
            rows = self.by_id.find(listings)
            own = np.where(rows < 0, NO_HOME, self.homes[rows])
        for kind, keys in _keys(listings).items():
            if kind in self.by_key:
                own = np.where(own == NO_HOME, self.by_key[kind].reindex(keys, fill_value=NO_HOME), own)
        return own


def _keys(listings: pd.DataFrame) -> dict[str, np.ndarray]:
    details = row_keys(listings.drop(columns=["listing_id", "price", "date"], errors="ignore"))
    keys = text_keys(listings)
    for name, kind in {"price": "priced details", "date": "details and date"}.items():
        if name in listings:
            keys[kind] = details ^ pd.util.hash_array(pd.to_numeric(listings[name], errors="coerce").to_numpy(float))
    return keys | {"details": details}
