"""From a listing's price and sizes to points, a kind of suspicion and reasons.

A price's `shortfall` is how far it lies below the expected one, counted in that estimate's usual errors.
"""

import numpy as np
import pandas as pd

from analysis_lib.review.points import Check
from analysis_lib.review.wording import amount, joined, sentences

# Shortfalls: worth a mention, seldom honest, and beyond what a likely slip may score.
CHEAP = 1.5
VERY_CHEAP = 4
CLEAR_BAIT = 7
# An honest relisting is seldom this far below the home's other listing. Twice as far earns all the points.
UNDERCUT = np.log(1.25)
UNDERCUT_POINTS = 4
# Standard deviations of the area from its details: worth a mention, and too many for a true area.
ODD_AREA = 3
MISFIT_AREA = 4.5
# Even a mansion has no more bathrooms than this beyond two a bedroom.
MOST_SPARE_BATHROOMS = 3
# A lost zero or a wrong unit is tenfold. These leave room for the estimate's own error.
LOST_ZERO = 0.15
EXTRA_ZERO = 6.5
WRONG_UNIT = 6


def price_residuals(price: pd.Series, by_peers: pd.DataFrame, by_model: pd.DataFrame) -> pd.DataFrame:
    """The `expected` price, the log `gap` to it, the `shortfall`, and the `price_points` that it earns.

    A model that knows the homes is far closer than their peers' median. One that knows only the
    advertisers explains the fakes' prices away. So it counts as much as it is closer.
    """
    y = np.log(price)
    peers_error, model_error = ((levels["estimate"] - y).abs().median() for levels in (by_peers, by_model))
    # The model's weight rises from 0 to 1 as its error falls from 90% to 70% of the peers'.
    weight = np.interp(model_error / max(peers_error, 1e-9), [0.7, 0.9], [1, 0])
    levels = weight * by_model + (1 - weight) * by_peers[by_model.columns]
    gap = levels["estimate"] - y
    shortfall = (gap / levels["scale"]).fillna(0)
    # Far below its peers, a home is as likely to be unlike them as to be bait.
    damped = np.minimum(shortfall, VERY_CHEAP + np.log(shortfall.clip(lower=VERY_CHEAP) / VERY_CHEAP))
    return pd.DataFrame(
        {
            "expected": np.exp(levels["estimate"]),
            "gap": gap,
            "shortfall": shortfall,
            "price_points": weight * shortfall + (1 - weight) * damped,
            # Where prices hardly vary, a large shortfall can be a trifle.
            "is_cheap": (shortfall > CHEAP) & (gap > 0.05),
        }
    )


def check_price(signals: pd.DataFrame, price: pd.Series, peers: pd.DataFrame) -> Check:
    """The price's points, raised by an undercut or a large area.

    Sizes that do not fit set a floor. A likely slip lures nobody, so it ranks below clear bait
    however far out it is; otherwise slips would fill a moderator's day.
    """
    points = signals.price_points + UNDERCUT_POINTS * (signals.undercut / UNDERCUT - 1).clip(0, 1).fillna(0)
    # A cheap listing gains up to 2 for an area that is too large as well.
    points += (signals.area_z - 2).clip(0, 2).where(signals.shortfall > CHEAP).fillna(0)
    # A dear price or an odd size is seldom fraud, so each counts at a fraction.
    floors = pd.concat([-signals.shortfall / 4, signals.area_z.abs() / 2, signals.spare_bathrooms / 2], axis=1)
    points = np.fmax(points, floors.max(axis=1).clip(upper=CLEAR_BAIT - 1))
    is_absurd = (_slips(signals).any(axis=1) | signals.is_token) & (points > CLEAR_BAIT)
    points = points.mask(is_absurd, CLEAR_BAIT + 1 - CLEAR_BAIT / points)
    return Check(points, joined(_reasons(signals, price, peers), price.index))


def kinds(signals: pd.DataFrame) -> np.ndarray:
    """Each listing's kind of suspicion, or "" where its price and sizes raise none."""
    is_slip = _slips(signals).any(axis=1)
    is_bait = (signals.is_cheap & (signals.shortfall > VERY_CHEAP)) | (signals.undercut > UNDERCUT)
    is_misfit = (signals.area_z.abs() > MISFIT_AREA) | (signals.spare_bathrooms > MOST_SPARE_BATHROOMS)
    return np.select([is_slip, is_bait, is_misfit], ["likely typing slip", "possible bait", "details do not fit"], "")


def _slips(signals: pd.DataFrame) -> pd.DataFrame:
    """A column for each kind of typing slip, named with its explanation."""
    ratio = np.exp(-signals.gap)
    is_odd = (signals.shortfall.abs() > VERY_CHEAP) & ~signals.is_token
    # An area that does not fit may itself explain the price.
    area = signals.area_ratio.where(signals.area_z.abs() > MISFIT_AREA, 1)
    # A home sells for 60 to 700 months' rent, and for a sum of five digits or more.
    is_rent = is_odd & ratio.between(1 / 700, 1 / 60) & (signals.expected > 10_000)
    return pd.DataFrame(
        {
            "the price may be a rent in the sale column": is_rent,
            "the price may have lost a zero or more": is_odd & (ratio < LOST_ZERO) & ~is_rent & (area <= 1),
            "the price may have a zero too many": is_odd & (ratio > EXTRA_ZERO) & (area >= 1),
            "the area may be in the wrong unit": ~area.between(1 / WRONG_UNIT, WRONG_UNIT),
        }
    )


def _reasons(signals: pd.DataFrame, price: pd.Series, peers: pd.DataFrame) -> list[pd.Series]:
    ratio, area = np.exp(-signals.gap), signals.area_ratio
    cheap = signals.is_cheap
    dear = (signals.shortfall < -VERY_CHEAP) & (ratio > 1.5)
    odd = peers[cheap | dear]
    # The peers are worth quoting only if the price is outside their range.
    usual = sentences(
        (cheap & (price < peers.low)) | (dear & (price > peers.high)),
        "{n:,.0f} {place} mostly ask {low} to {high}",
        n=odd["count"],
        place=("in " + odd.place.where(odd.local)).fillna("of them"),
        low=amount(odd.low),
        high=amount(odd.high),
    )
    values = {
        "asks": amount(price[odd.index], 9),
        "others": np.where(peers.local, "homes nearby", "listings"),
        "usual": usual.combine_first("its details suggest " + amount(signals.expected[odd.index])),
        "ratio": ratio,
        "cut": 1 - ratio.clip(0.01),
    }
    return [
        sentences(cheap, "asks {asks}, {cut:.0%} less than similar {others} ({usual})", **values),
        sentences(dear, "asks {asks}, {ratio:,.1f} times as much as similar {others} ({usual})", **values),
        sentences(
            signals.undercut > UNDERCUT,
            "asks {cut:.0%} less than {other}",
            cut=1 - np.exp(-signals.undercut),
            other=np.where(
                signals.repeat_gap > UNDERCUT, "another listing of the same home", "one with identical details"
            ),
        ),
        sentences(signals.area_z > ODD_AREA, "has {area:,.1f} times the area that its details suggest", area=area),
        sentences(signals.area_z < -ODD_AREA, "has {area:.0%} of the area that its details suggest", area=area),
        sentences(signals.spare_bathrooms > MOST_SPARE_BATHROOMS, "has far more bathrooms than bedrooms"),
        *(sentences(found, text) for text, found in _slips(signals).items()),
        sentences(price.isna(), "has no readable price"),
    ]
