"""The sales that a valuer would set beside a home: recent, near and alike, and never later than its date."""

import numpy as np
import pandas as pd

from analysis_lib.valuation.features import Encoded, as_floats
from analysis_lib.valuation.neighbours import HomeSearch
from analysis_lib.valuation.positions import Positions

# A close comparable sold within these of the home: years, km, and the share of its floor area.
YEARS, KM, AREA_SHARE = 1, 2, 0.2
# What each difference costs a comparable, beside 1 for lying at one of those limits.
OTHER_TYPE, PER_ROOM, UNKNOWN_COST = 2, 0.3, 1.5
# With each limit as a step, the first radius holds every close sale. The others serve where sales are thin.
RADII = (2, 8, 32)
# The search widens until it has this many sales to choose each comparable from.
CHOICE = 10


class PastSales:
    """Ranks the sales of a `history`, which is also given `encoded`. `homes` numbers their homes."""

    def __init__(self, history: pd.DataFrame, encoded: Encoded, homes: np.ndarray, positions: Positions) -> None:
        self.homes, self.positions = homes, positions
        self.search = HomeSearch(encoded, {"date": YEARS, "area": AREA_SHARE}, encoded.stand_in_for_map, KM)
        self.facts = self._facts(history)
        recorded = [name for name in ("date", "area", "points", "region") if np.isfinite(self.facts[name]).any()]
        # Without coordinates, the region stands for the distance.
        self.limited = [name for name in recorded if name != "region" or "points" not in recorded]

    def comparables(self, listings: pd.DataFrame, encoded: Encoded, own_homes: np.ndarray, n: int) -> pd.DataFrame:
        """For each listing's `position`, up to `n` of the history's `row`s, by `rank`, with `km` and `close`."""
        facts, found = self._facts(listings), []
        for position, point in enumerate(self.search.points(encoded)):
            home = {name: values[position] for name, values in facts.items()}
            for radius in (*RADII, None):
                rows = self.search.within(point, radius) if radius else np.arange(len(self.homes))
                rows = rows[self.homes[rows] != own_homes[position]]
                if "date" in self.limited:
                    rows = rows[self.facts["date"][rows] <= home["date"]]
                km, is_close, cost = self._differences(home, rows)
                # Close sales come first, and a home that was resold counts once.
                order = np.lexsort((cost, ~is_close))
                best = order[~pd.Index(self.homes[rows[order]]).duplicated()][:n]
                if len(best) == n and (is_close[best].all() or len(rows) >= CHOICE * n):
                    break
            found += [(position, rows[i], rank, km[i], is_close[i]) for rank, i in enumerate(best, 1)]
        types = [("position", int), ("row", int), ("rank", int), ("km", float), ("close", bool)]
        return pd.DataFrame(np.array(found, types))

    def _facts(self, listings: pd.DataFrame) -> dict[str, np.ndarray]:
        """What sales are compared on, as numbers. A word becomes its hash."""
        numbers = listings.reindex(columns=["date", "area", "bedrooms", "bathrooms"])
        facts = {name: as_floats(column) for name, column in numbers.items()}
        for name, words in listings.reindex(columns=["region", "property_type"]).astype("str").items():
            facts[name] = np.where(words.isna(), np.nan, pd.util.hash_pandas_object(words.str.lower(), index=False))
        return facts | {"points": self.positions.stated(listings)}

    def _differences(self, home: dict[str, np.ndarray], rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's distance, whether it is close on all that the history records, and how unlike it is."""
        gaps = {name: np.abs(values[rows] - home[name]) for name, values in self.facts.items()}
        km = np.linalg.norm(gaps["points"], axis=1)
        shares_of_limit = {
            "date": gaps["date"] / YEARS,
            "area": gaps["area"] / home["area"] / AREA_SHARE,
            "points": km / KM,
            "region": np.where(gaps["region"] == 0, 0, np.nan),
        }
        is_close = np.full(len(rows), bool(self.limited))
        cost = PER_ROOM * np.nansum([gaps["bedrooms"], gaps["bathrooms"], np.sign(gaps["region"])], axis=0)
        cost += np.where(gaps["property_type"] > 0, OTHER_TYPE, 0)
        for name in self.limited:
            is_close &= shares_of_limit[name] <= 1
            cost += np.nan_to_num(shares_of_limit[name], nan=UNKNOWN_COST)
        return km, is_close, cost
