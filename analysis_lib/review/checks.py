"""Every check that needs no verdict, run on a table of listings."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis_lib.listings.cleaning import MIN_ROWS
from analysis_lib.listings.repeats import linked_groups
from analysis_lib.listings.screening import TOKEN, price_faults
from analysis_lib.review import detail_checks, misfits, price_checks, reuse_checks
from analysis_lib.review.clues import Clue
from analysis_lib.review.wording import quotable
from analysis_lib.valuation.expected_prices import valuations
from analysis_lib.valuation.peers import local_levels, peer_prices

# A listing with this many points for its details says nothing of what is usual to ask.
DISTRUSTED = 2
THIN_AT_LEAST = 1 / 3


class Rows(NamedTuple):
    """The history and then any new listings. `listing` and `home` number them, so that repeats share a number."""

    table: pd.DataFrame
    inputs: pd.DataFrame
    price: pd.Series
    listing: pd.Series
    home: np.ndarray
    is_new: np.ndarray


class Findings(NamedTuple):
    """Each check's clue by its name, and what the checks measured on the way."""

    clues: dict[str, Clue]
    signals: pd.DataFrame
    contacts: pd.DataFrame
    agreements: dict[tuple[str, str], pd.Series]

    @property
    def points(self) -> pd.DataFrame:
        return pd.DataFrame({name: clue.points for name, clue in self.clues.items()})


def run_checks(rows: Rows, seed: int) -> Findings:
    """The details come first, since they decide whose prices may set the local level."""
    table, inputs, price = rows.table, rows.inputs, rows.price
    agreements, contacts = detail_checks.agreements(inputs), reuse_checks.contacts(table)
    clues = {
        "conflict": detail_checks.conflicts(inputs, agreements),
        "thin": detail_checks.thinness(inputs),
        "rare": detail_checks.rarities(inputs),
        "burst": reuse_checks.bursts(inputs, contacts, rows.listing),
        "copied text": reuse_checks.copied_text(inputs),
        "copied details": reuse_checks.copied_details(inputs, price, rows.listing),
    }
    faults = price_faults(table[~rows.is_new]).reindex(table.index)
    in_market = price.notna() & faults.eq("")

    def trusted() -> pd.Series:
        return _enough(in_market & (sum(clue.points for clue in clues.values()) < DISTRUSTED), in_market, rows.home)

    by_peers = local_levels(inputs, price, trusted())
    clues["thin"] = _borne_out(clues["thin"], (by_peers["estimate"] - np.log(price)) / by_peers["scale"])
    # A clone must not be valued from the listing that it copies, nor the other way round.
    twins = misfits.twin_groups(inputs)
    teaches = _enough(trusted() & ~by_peers["is_cheap_crowd"], in_market, rows.home)
    by_model = valuations(inputs, price, teaches.to_numpy(), linked_groups([rows.home + 1, twins + 1]), seed)
    numbers = inputs.select_dtypes("number")
    if "area" in numbers:
        # The valuation ignores an impossibly small area, but here it is the very thing to find.
        numbers["area"] = pd.to_numeric(table["area"], errors="coerce")
    parts = [
        price_checks.expected_prices(price, by_peers, by_model),
        misfits.relisting_signals(inputs, price.to_numpy(), rows.home, twins),
        misfits.size_signals(numbers),
    ]
    signals = pd.concat(parts, axis=1).assign(is_token=faults.eq(TOKEN))
    peers = peer_prices(inputs, price, trusted() & ~price_checks.is_cheap(signals))
    peers["place"] = quotable(inputs.reindex(columns=["region"])["region"])
    return Findings({"price": price_checks.price_clue(signals, price, peers), **clues}, signals, contacts, agreements)


def _enough(chosen: pd.Series, otherwise: pd.Series, home: np.ndarray) -> pd.Series:
    return chosen if len(np.unique(home[chosen])) >= MIN_ROWS else otherwise


def _borne_out(thin: Clue, shortfall: pd.Series) -> Clue:
    """On many portals gaps are mere carelessness. They count in full only where thin listings also ask less."""
    shortfall = shortfall.clip(-3, 3).fillna(0)
    excess = np.average(shortfall, weights=thin.points + 1e-9) - shortfall[thin.points == 0].mean()
    weight = THIN_AT_LEAST + (1 - THIN_AT_LEAST) * np.clip(5 * np.nan_to_num(excess) - 1, 0, 1)
    return thin._replace(points=weight * thin.points)
