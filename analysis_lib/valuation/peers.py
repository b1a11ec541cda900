"""What similar listings nearby ask, by a rule that a moderator can check and that fakes cannot drag down."""

import numpy as np
import pandas as pd

from analysis_lib.listings.columns import COORDINATES

# Fewer peers than this give no quartiles to quote.
LEAST_PEERS = 5
# The narrowest of these that has enough trusted listings gives a listing its peers.
LIKENESS = [
    ["region", "property_type", "bedrooms", "size"],
    ["region", "property_type", "bedrooms"],
    ["region", "property_type"],
    ["region"],
    ["property_type", "bedrooms", "size"],
    ["property_type"],
    [],
]
QUANTILES = {"low": 0.25, "median": 0.5, "high": 0.75, "top": 0.9}
# The median error, in standard deviations of a normal distribution.
QUARTILE_SDS = 0.674
# However alike the peers' prices are, a few percent off is no sign of anything.
LEAST_SCALE = 0.03


def peer_prices(inputs: pd.DataFrame, price: pd.Series, trusted: pd.Series) -> pd.DataFrame:
    """What each listing's peers ask: the other trusted listings of its place, type, bedrooms and size.

    Parameters
    ----------
    inputs : DataFrame
        From `model_inputs`.
    price : Series
    trusted : Series of bool
        The listings that may be peers.

    Returns
    -------
    DataFrame
        Their ``count``, their quartiles ``low``, ``median`` and ``high``, their ninth decile ``top``, and whether
        they are ``local``. Where peers are few, fewer details have to agree.
    """
    traits = inputs.filter(["region", "property_type", "bedrooms"])
    if "region" not in inputs and set(COORDINATES) <= set(inputs):
        # Squares of about 5 km stand in for regions.
        traits["region"] = (20 * inputs["latitude"]).round() * 10_000 + (20 * inputs["longitude"]).round()
    if "area" in inputs:
        traits["size"] = (np.log(inputs["area"]) / np.log(1.5)).round()

    peers = pd.DataFrame(np.nan, inputs.index, ["count", *QUANTILES, "local"])
    for names in dict.fromkeys(tuple(name for name in level if name in traits) for level in LIKENESS):
        group = traits.groupby(list(names) or np.zeros(len(traits))).ngroup()
        found = quantiles_of_others(price.where(trusted), group).assign(local=float("region" in names))
        is_settled = peers["count"].isna() & (found["count"] >= (LEAST_PEERS if names else 0))
        peers.loc[is_settled] = found[peers.columns]
    return peers.astype({"local": bool})


def quantiles_of_others(values: pd.Series, group: pd.Series) -> pd.DataFrame:
    """For each row, the `count` and the `QUANTILES` of the other values in its group."""
    code = group.fillna(-1).to_numpy(int) + 1
    known = np.flatnonzero(values.notna() & (code > 0))
    known = known[np.lexsort([values.iloc[known], code[known]])]
    ordered, sizes = np.r_[values.iloc[known], np.nan], np.bincount(code[known], minlength=code.max() + 1)
    own = np.full(len(code), np.inf)
    own[known] = np.arange(len(known))
    start, count = (sizes.cumsum() - sizes)[code], sizes[code] - np.isfinite(own)

    def at(position: np.ndarray) -> np.ndarray:
        return ordered[np.where(count > 0, position + (position >= own), -1).astype(int)]

    found = {"count": count}
    for name, share in QUANTILES.items():
        position = start + share * (count - 1)
        below, above = at(np.floor(position)), at(np.ceil(position))
        found[name] = below + (above - below) * (position % 1)
    return pd.DataFrame(found, values.index)


def local_levels(inputs: pd.DataFrame, price: pd.Series, trusted: pd.Series) -> pd.DataFrame:
    """Each listing's `estimate` of log price from its peers, and the `scale` of such estimates' errors.

    Cheap fakes may be half of a place's listings, so those far below its upper quartile are set aside first.
    Where they are a quarter of their peers, enough to mislead a model, they are `is_cheap_crowd`.
    The arguments are those of `peer_prices`.
    """

    def levels(peers: pd.DataFrame) -> pd.DataFrame:
        error = np.log(peers["median"] / price).abs().where(trusted)
        scale = error.groupby(peers["local"]).transform("median").fillna(error.median()) / QUARTILE_SDS
        return pd.DataFrame({"estimate": np.log(peers["median"]), "scale": scale.clip(lower=LEAST_SCALE)})

    first = peer_prices(inputs, price, trusted)
    # The dear end shows how varied a place is. It is about 0.6 standard deviations from there to the quartile.
    spread = np.fmax(levels(first)["scale"], np.log(first["top"] / first["high"]) / 0.6)
    is_far_below = np.log(first["high"] / price) > 3 * spread
    is_crowd = is_far_below & (peer_prices(inputs, is_far_below.astype(float), trusted)["high"] > 0)
    return levels(peer_prices(inputs, price, trusted & ~is_far_below)).assign(is_cheap_crowd=is_crowd)
