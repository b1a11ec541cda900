"""From signals to a score, a kind and reasons in plain words."""

import numpy as np
import pandas as pd

BAIT, SLIP, MISFIT = "possible bait", "likely typing slip", "details do not fit"
RELISTED = np.log(1.25)
MISFIT_SDS = 4.5
CLEAR_BAIT = 7


def unlabelled_score(signals: pd.DataFrame) -> pd.Series:
    """The price's shortfall in units of its usual error, raised by an undercut or a large area.

    Details that do not fit set a floor. A likely slip lures nobody, so it ranks below clear bait
    however far out it is; otherwise slips would fill a moderator's day.
    """
    shortfall = (signals["gap"] / signals["scale"]).fillna(0)
    undercut = signals[["repeat_gap", "twin_gap"]].max(axis=1).fillna(0)
    lure = shortfall + 4 * (undercut / RELISTED - 1).clip(0, 1)
    lure += (signals["area_misfit"] - 2).clip(0, 2).where(shortfall > 1.5).fillna(0)
    floors = [-shortfall / 4, signals["area_misfit"].abs() / 2, signals["spare_bathrooms"] / 2]
    score = np.fmax(lure, pd.concat(floors, axis=1).max(axis=1).clip(upper=CLEAR_BAIT - 1))
    return score.mask(_slips(signals).any(axis=1) & (score > CLEAR_BAIT), CLEAR_BAIT + 1 - CLEAR_BAIT / score)


def _slips(signals: pd.DataFrame) -> pd.DataFrame:
    """A column for each kind of typing slip, named with its explanation."""
    ratio, odd_price = np.exp(-signals["gap"]), (signals["gap"] / signals["scale"]).abs() > 4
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


def describe(signals: pd.DataFrame, price: pd.Series, nearby: bool) -> pd.DataFrame:
    """Each listing's `kind` of suspicion, if any, and its `reasons`."""
    ratio, shortfall = np.exp(-signals["gap"]), signals["gap"] / signals["scale"]
    peers = "similar homes nearby" if nearby else "similar listings"
    area, misfit = signals["area_ratio"], signals["area_misfit"].abs() > MISFIT_SDS
    slips = _slips(signals)
    undercut = signals["repeat_gap"].fillna(signals["twin_gap"])
    cheap, relisted = (shortfall > 1.5) & (ratio < 0.95), undercut > RELISTED
    rooms = signals["spare_bathrooms"] > 3
    phrases = [
        _say(cheap, 1 - ratio.clip(lower=0.01), f"asks {{:.0%}} less than {peers}"),
        _say((shortfall < -4) & (ratio > 1.5), ratio, f"asks {{:,.1f}} times as much as {peers}"),
        _say(
            relisted & signals["repeat_gap"].notna(),
            1 - np.exp(-undercut),
            "asks {:.0%} less than another listing of the same home",
        ),
        _say(
            relisted & signals["repeat_gap"].isna(),
            1 - np.exp(-undercut),
            "asks {:.0%} less than a listing with identical details",
        ),
        _say((signals["area_misfit"] > 3), area, "has {:,.1f} times the area that its details suggest"),
        _say((signals["area_misfit"] < -3), area, "has {:.0%} of the area that its details suggest"),
        _say(rooms, area, "has far more bathrooms than bedrooms"),
        *(_say(found, area, text) for text, found in slips.items()),
        _say(price.isna(), area, "has no readable price"),
    ]
    is_slip = slips.any(axis=1)
    kind = np.select([is_slip, (cheap & (shortfall > 4)) | relisted, misfit | rooms], [SLIP, BAIT, MISFIT], "")
    return pd.DataFrame({"kind": kind, "reasons": join_phrases(phrases)})


def _say(where: pd.Series, values: pd.Series, template: str) -> pd.Series:
    return values[where].map(template.format).astype("str").reindex(where.index, fill_value="")


def join_phrases(phrases: list[pd.Series]) -> pd.Series:
    joined = phrases[0]
    for phrase in phrases[1:]:
        joined = joined + phrase.mask((joined != "") & (phrase != ""), "; " + phrase)
    return joined
