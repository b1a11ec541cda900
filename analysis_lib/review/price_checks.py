"""From a listing's price and sizes to points, a kind of suspicion and sentences."""

import numpy as np
import pandas as pd

from analysis_lib.review.clues import Clue, joined, say
from analysis_lib.review.wording import amount

BAIT, SLIP, MISFIT = "possible bait", "likely typing slip", "details do not fit"
RELISTED = np.log(1.25)
MISFIT_SDS = 4.5
CHEAP, VERY_CHEAP, CLEAR_BAIT = 1.5, 4, 7


def expected_prices(price: pd.Series, by_peers: pd.DataFrame, by_model: pd.DataFrame) -> pd.DataFrame:
    """The `expected` price, the log `gap` to it, and that gap as a `shortfall` in usual errors.

    A model that knows the homes is far closer than their peers' median. One that knows only the
    advertisers explains the fakes' prices away. So it counts as much as it is closer.
    """
    y = np.log(price)
    peers_error, model_error = ((levels["estimate"] - y).abs().median() for levels in (by_peers, by_model))
    say_of_model = np.clip(5 * (0.9 - model_error / max(peers_error, 1e-9)), 0, 1)
    levels = say_of_model * by_model + (1 - say_of_model) * by_peers[by_model.columns]
    gap = levels["estimate"] - y
    shortfall = gap / levels["scale"]
    # Far below its peers, a home is as likely to be unlike them as to be bait.
    damped = np.minimum(shortfall, VERY_CHEAP + np.log(shortfall.clip(lower=VERY_CHEAP) / VERY_CHEAP))
    lure = say_of_model * shortfall + (1 - say_of_model) * damped
    return pd.DataFrame({"expected": np.exp(levels["estimate"]), "gap": gap, "shortfall": shortfall, "lure": lure})


def price_clue(signals: pd.DataFrame, price: pd.Series, peers: pd.DataFrame) -> Clue:
    """The price's shortfall in usual errors, raised by an undercut or a large area.

    Sizes that do not fit set a floor. A likely slip lures nobody, so it ranks below clear bait
    however far out it is; otherwise slips would fill a moderator's day.
    """
    shortfall = signals["shortfall"].fillna(0)
    undercut = signals[["repeat_gap", "twin_gap"]].max(axis=1).fillna(0)
    lure = signals["lure"].fillna(0) + 4 * (undercut / RELISTED - 1).clip(0, 1)
    lure += (signals["area_misfit"] - 2).clip(0, 2).where(shortfall > CHEAP).fillna(0)
    floors = [-shortfall / 4, signals["area_misfit"].abs() / 2, signals["spare_bathrooms"] / 2]
    points = np.fmax(lure, pd.concat(floors, axis=1).max(axis=1).clip(upper=CLEAR_BAIT - 1))
    is_absurd = (_slips(signals).any(axis=1) | signals["is_token"]) & (points > CLEAR_BAIT)
    points = points.mask(is_absurd, CLEAR_BAIT + 1 - CLEAR_BAIT / points)
    sentences = joined(_sentences(signals, price, peers), price.index)
    return Clue(points, sentences[sentences != ""])


def is_cheap(signals: pd.DataFrame) -> pd.Series:
    return (signals["shortfall"] > CHEAP) & (signals["gap"] > 0.05)


def kinds(signals: pd.DataFrame) -> pd.Series:
    """Each listing's kind of suspicion, or "" where its price and sizes raise none."""
    is_bait = (is_cheap(signals) & (signals["shortfall"] > VERY_CHEAP)) | (_undercut(signals) > RELISTED)
    is_misfit = (signals["area_misfit"].abs() > MISFIT_SDS) | (signals["spare_bathrooms"] > 3)
    return pd.Series(
        np.select([_slips(signals).any(axis=1), is_bait, is_misfit], [SLIP, BAIT, MISFIT], ""), dtype="str"
    )


def _undercut(signals: pd.DataFrame) -> pd.Series:
    return signals["repeat_gap"].fillna(signals["twin_gap"])


def _slips(signals: pd.DataFrame) -> pd.DataFrame:
    """A column for each kind of typing slip, named with its explanation."""
    ratio, odd_price = np.exp(-signals["gap"]), (signals["shortfall"].abs() > VERY_CHEAP) & ~signals["is_token"]
    area, misfit = signals["area_ratio"], signals["area_misfit"].abs() > MISFIT_SDS
    rent = odd_price & ratio.between(1 / 700, 1 / 60) & (signals["expected"] > 10_000)
    return pd.DataFrame(
        {
            "the price may be a rent in the sale column": rent,
            "the price may have lost a zero or more": odd_price & (ratio < 0.15) & ~rent & ~(misfit & (area > 1)),
            "the price may have a zero too many": odd_price & (ratio > 6.5) & ~(misfit & (area < 1)),
            "the area may be in the wrong unit": misfit & ((area > 6) | (area < 1 / 6)),
        }
    )


def _sentences(signals: pd.DataFrame, price: pd.Series, peers: pd.DataFrame) -> list[pd.Series]:
    ratio, area, undercut = np.exp(-signals["gap"]), signals["area_ratio"], _undercut(signals)
    cheap, dear = is_cheap(signals), (signals["shortfall"] < -VERY_CHEAP) & (ratio > 1.5)
    odd = peers[cheap | dear]
    asked = {"asks": amount(price[odd.index], 9), "others": odd["local"].map({True: "homes nearby", False: "listings"})}
    # The peers are evidence only if the price is outside their range.
    asked["evidence"] = say(
        (cheap & (price < peers["low"])) | (dear & (price > peers["high"])),
        "{n:,.0f} {place} mostly ask {low} to {high}",
        n=odd["count"],
        place=("in " + odd["place"].where(odd["local"])).fillna("of them"),
        low=amount(odd["low"]),
        high=amount(odd["high"]),
    ).combine_first("its details suggest " + amount(signals["expected"][odd.index]))
    other = (
        signals["repeat_gap"]
        .notna()
        .map({True: "another listing of the same home", False: "one with identical details"})
    )
    return [
        say(cheap, "asks {asks}, {cut:.0%} less than similar {others} ({evidence})", cut=1 - ratio.clip(0.01), **asked),
        say(dear, "asks {asks}, {ratio:,.1f} times as much as similar {others} ({evidence})", ratio=ratio, **asked),
        say(undercut > RELISTED, "asks {cut:.0%} less than {other}", cut=1 - np.exp(-undercut), other=other),
        say(signals["area_misfit"] > 3, "has {area:,.1f} times the area that its details suggest", area=area),
        say(signals["area_misfit"] < -3, "has {area:.0%} of the area that its details suggest", area=area),
        say(signals["spare_bathrooms"] > 3, "has far more bathrooms than bedrooms"),
        *(say(found, text) for text, found in _slips(signals).items()),
        say(price.isna(), "has no readable price"),
    ]
