"""Every check that needs no verdict, run on a table of listings."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis_lib.listings.cleaning import MIN_ROWS
from analysis_lib.listings.repeats import linked_groups
from analysis_lib.listings.screening import TOKEN, price_faults
from analysis_lib.review import columns, detail_checks, misfits, price_checks, reuse_checks
from analysis_lib.review.wording import quotable
from analysis_lib.valuation.expected_prices import valuations
from analysis_lib.valuation.peers import local_levels, peer_prices

# A listing with this many points for its details says nothing of what is usual to ask.
DISTRUSTED = 2


class Rows(NamedTuple):
    """The history and then any new listings. `listing` and `home` number them, so that repeats share a number."""

    table: pd.DataFrame
    inputs: pd.DataFrame
    price: pd.Series
    listing: pd.Series
    home: np.ndarray
    is_new: np.ndarray


class Findings(NamedTuple):
    """Each check's points and reasons, and what the checks measured on the way."""

    points: pd.DataFrame
    reasons: list[pd.Series]
    signals: pd.DataFrame
    contacts: pd.DataFrame
    agreements: dict[tuple[str, str], pd.Series]


def run_checks(rows: Rows, seed: int) -> Findings:
    """The details come first, since they decide whose prices may set the local level."""
    table, inputs, price, listing, home, is_new = rows
    agreements = detail_checks.agreements(inputs)
    contacts = columns.contacts(table)
    checks = {
        "conflict": detail_checks.conflicts(inputs, agreements),
        "thin": detail_checks.thinness(inputs),
        "rare": detail_checks.rarities(inputs),
        "burst": reuse_checks.bursts(inputs, contacts, listing),
        "copied text": reuse_checks.copied_text(inputs),
        "copied details": reuse_checks.copied_details(inputs, price, listing),
    }
    points = pd.DataFrame({name: check.points for name, check in checks.items()})
    faults = price_faults(table[~is_new]).reindex(table.index)
    in_market = price.notna() & faults.eq("")

    def trusted(among: pd.Series) -> pd.Series:
        """Those with few points, or the whole market if they are too few to set a level."""
        chosen = among & (points.sum(axis=1) < DISTRUSTED)
        return chosen if len(set(home[chosen])) >= MIN_ROWS else in_market

    by_peers = local_levels(inputs, price, trusted(in_market))
    points["thin"] *= _weight_of_gaps(points["thin"], (by_peers["estimate"] - np.log(price)) / by_peers["scale"])
    # A clone must not be valued from the listing that it copies, nor the other way round.
    twins = misfits.twin_groups(inputs)
    is_training = trusted(in_market & ~by_peers["is_cheap_crowd"]).to_numpy()
    by_model = valuations(inputs, price, is_training, linked_groups([home + 1, twins + 1]), seed)
    numbers = inputs.select_dtypes("number")
    if "area" in numbers:
        # The valuation ignores an impossibly small area, but here it is the very thing to find.
        numbers["area"] = pd.to_numeric(table["area"], errors="coerce")
    signals = price_checks.price_residuals(price, by_peers, by_model).assign(
        **misfits.size_residuals(numbers),
        repeat_gap=misfits.undercut(inputs, price, home),
        twin_gap=misfits.undercut(inputs, price, twins),
        is_token=faults == TOKEN,
    )
    signals["undercut"] = np.fmax(signals.repeat_gap, signals.twin_gap)
    peers = peer_prices(inputs, price, trusted(in_market) & ~signals.is_cheap)
    peers["place"] = quotable(inputs.reindex(columns=["region"])["region"])
    points["price"], price_reasons = price_checks.check_price(signals, price, peers)
    reasons = [price_reasons, *(check.reasons for check in checks.values())]
    return Findings(points, reasons, signals, contacts, agreements)


def _weight_of_gaps(thinness: pd.Series, shortfall: pd.Series) -> float:
    """On many portals gaps are mere carelessness. They count in full only where thin listings also ask less."""
    shortfall = shortfall.clip(-3, 3).fillna(0)
    excess = np.average(shortfall, weights=thinness + 1e-9) - shortfall[thinness == 0].mean()
    # The weight rises from a third to 1 as thin listings ask from 0.2 to 0.4 of a usual error less.
    return np.interp(np.nan_to_num(excess), [0.2, 0.4], [1 / 3, 1])
