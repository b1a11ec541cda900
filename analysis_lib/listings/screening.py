"""Prices that do not belong to the market: tokens, slips, the other kind of offer, and sales in bulk."""

import numpy as np
import pandas as pd

from analysis_lib.errors import InputError
from analysis_lib.listings import cells
from analysis_lib.listings.columns import CHOSEN_MARKET, COORDINATES

TOKEN, BULK = "a token price", "one sale repeated for each of its homes"
OTHER_OFFER = {"sale": "a rent among sales", "rent": "a sale among rents"}
SLIP, FAR = "price slipped by about 1,000x", {True: "price far above the market", False: "price far below the market"}
FAULTS = [TOKEN, SLIP, BULK, *FAR.values(), *OTHER_OFFER.values()]
LEAST_ROWS = 8
# Neither kind of offer is the market if the rarer one has this share.
ABOUT_HALF = 0.35
# On a log scale, 30 times is halfway to a slip of 1,000. A very varied market gets up to 200.
LEAST_GAP, MOST_GAP = np.log(30), np.log(200)
# A home sells for 60 to 600 months' rent. Beyond that, three zeros are the likelier cause.
RENT_GAPS = np.log(60), np.log(600)
# How far a place, a type, a year or a size may move what is usual.
MOST_EXCUSE = np.log(5)


def price_faults(listings: pd.DataFrame) -> pd.Series:
    """Why each listing's price should teach no model, and "" where it may.

    Every test uses medians, so faults cannot hide each other. A file that is about half rents
    needs the column ``chosen_market``, which `read_listings` adds when given a `market`.

    >>> price_faults(pd.DataFrame({"price": [1, 310, *range(300_000, 400_000, 10_000)]}))[:3].tolist()
    ['a token price', 'price slipped by about 1,000x', '']
    """
    rows = listings.reset_index(drop=True)
    wanted = rows[CHOSEN_MARKET].mode().get(0) if CHOSEN_MARKET in rows else None
    faults = pd.Series("", rows.index, dtype="str")
    price = cells.positive(rows.get("price", pd.Series(index=rows.index))).dropna()
    is_token = (price <= 100) & (price <= price.quantile(0.9) / 1_000)
    faults[price.index[is_token]] = TOKEN
    y = np.log(price[~is_token])

    offers = _offers(rows.loc[y.index], y)
    if offers.nunique() > 1:
        market = wanted or _commoner_offer(offers, np.exp(y))
        is_other = offers.notna() & (offers != market)
        gap = abs(y[is_other].median() - y[~is_other].median())
        # Without a stated offer, a group that is 1,000 times out is left to be named as slips.
        if offers.name == "offer" or wanted or gap < RENT_GAPS[1]:
            faults[y.index[is_other]] = OTHER_OFFER[market]
            y = y[~is_other]
    if len(y) >= LEAST_ROWS:
        far = _far_from_market(rows.loc[y.index], y)
        faults[far.index] = far
        y = y.drop(far.index)
        faults[_sold_in_bulk(rows.loc[y.index], y)] = BULK
    return faults.set_axis(listings.index)


def _offers(rows: pd.DataFrame, y: pd.Series) -> pd.Series:
    """Each row's kind of offer: as the file says, or else from two groups of prices with a void between."""
    if "offer" in rows:
        stated = rows["offer"].where(rows["offer"].isin(list(OTHER_OFFER)))
        levels = y.groupby(stated).median()
        # Homes that are let, but priced like the rest, are for sale with a tenant.
        if len(levels) == 2 and levels["sale"] - levels["rent"] > MOST_EXCUSE:
            return stated
    if len(y) >= LEAST_ROWS:
        for ends in ([0.02, 0.6], [0.4, 0.98]):
            low, high = y.quantile(ends)
            for _ in range(3):
                is_low = y < (low + high) / 2
                low, high = y[is_low].median(), y[~is_low].median()
            between = y.between(low + (high - low) / 3, high - (high - low) / 3).sum()
            fewest = min(is_low.sum(), (~is_low).sum())
            if high - low > RENT_GAPS[0] and fewest >= 3 and between < fewest / 4:
                return is_low.map({True: "rent", False: "sale"})
    return pd.Series()


def _commoner_offer(offers: pd.Series, price: pd.Series) -> str:
    counts, medians = offers.value_counts(), price.groupby(offers).median()
    if counts.min() >= ABOUT_HALF * counts.sum():
        raise InputError(
            f"The listings are two markets: {counts['rent']:,} look like rents (median {medians['rent']:,.0f}) "
            f"and {counts['sale']:,} like sales (median {medians['sale']:,.0f}). Set market to rent or to sale."
        )
    return counts.idxmax()


def _log_area(rows: pd.DataFrame) -> pd.Series:
    """Log area, from the median home. An area under a tenth of that is a slip itself."""
    area = cells.positive(rows.get("area", pd.Series()))
    relative = area / cells.median(area)
    return np.log(relative[relative > 0.1]).reindex(rows.index)


def _groupings(rows: pd.DataFrame) -> list[pd.Series]:
    """Places first, then types and years."""
    found = [rows.get("region")]
    if set(COORDINATES) <= set(rows.select_dtypes("number")):
        found.append((10 * rows["latitude"]).round() * 4_000 + (10 * rows["longitude"]).round())
    found.append(rows.get("property_type"))
    if "date" in rows.select_dtypes("datetime"):
        found.append(rows["date"].dt.year)
    return [groups for groups in found if groups is not None]


def _group_level(values: pd.Series, groups: pd.Series) -> pd.Series:
    by_group = values.groupby(groups)
    return by_group.transform("median").where(by_group.transform("count") >= 5, 0).clip(-MOST_EXCUSE, MOST_EXCUSE)


def _far_from_market(rows: pd.DataFrame, y: pd.Series) -> pd.Series:
    """The reasons of the prices that neither their place, type, year nor size can explain."""
    gap = y - y.median()
    # 6.7 median deviations are 4.5 standard ones.
    limit = np.clip(6.7 * gap.abs().median(), LEAST_GAP, MOST_GAP)
    far = gap[gap.abs() > limit]
    if far.empty:
        return pd.Series(dtype="str")
    size, side = _log_area(rows), np.sign(far)
    levels = pd.DataFrame([side * 0, *(side * _group_level(gap, groups)[far.index] for groups in _groupings(rows))])
    # A dear home of unknown size may be a mansion.
    by_size = (side * size[far.index]).fillna(side.clip(lower=0)).clip(0, MOST_EXCUSE)
    far = far[far.abs() - levels.max() - by_size > limit]
    reasons = far.gt(0).map(FAR)
    slipped = np.fmax(far.abs(), (far - size[far.index]).abs()) > np.log(300)
    return reasons.mask(slipped, SLIP).mask(y[far.index] <= np.log(10), TOKEN).astype("str")


def _sold_in_bulk(rows: pd.DataFrame, y: pd.Series) -> pd.Index:
    """Different homes under one price and one id or day, where that price suits them only together."""
    found = rows.index[:0]
    for shared in (rows.filter(["listing_id", "date"]), rows.filter(["date"])):
        if shared.empty:
            continue
        sale = shared.assign(y=y).groupby([*shared, "y"]).ngroup().loc[lambda sale: sale.duplicated(False)]
        homes = rows.loc[sale.dropna().index].drop_duplicates().index
        if homes.empty:
            continue
        area = _log_area(rows)
        rate = y - area.fillna(0)
        excess = rate - rate.median()
        for groups in _groupings(rows)[:1]:
            excess -= _group_level(excess, groups)
        by_sale = excess[homes].groupby(sale)
        together = -np.log(np.exp(-excess[homes]).groupby(sale).sum())
        is_bulk = (by_sale.size() > 1) & (together.abs() < by_sale.min())
        is_clear = (by_sale.size() > 2) & by_sale.median().gt(np.log(2.5))
        if "listing_id" in shared:
            sizes = area[homes].groupby(sale)
            is_bulk &= is_clear | ((sizes.max() - sizes.min() > 0.1) & by_sale.min().gt(np.log(1.5)))
        else:
            # With no id, chance must be ruled out: hardly another home has that price, or that day.
            of_price = sale.value_counts() / y.map(y.value_counts()).groupby(sale).first()
            of_day = rows["date"].map(rows["date"].value_counts(normalize=True)).groupby(sale).first()
            is_bulk &= is_clear & of_price.gt(0.5)
            is_bulk &= (of_day - sale.value_counts() / len(rows)).lt(0.1)
        found = found.union(sale.index[sale.isin(is_bulk.index[is_bulk])])
    return found
