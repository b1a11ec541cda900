"""Planting fakes in a copy of real listings, to see whether a method finds them."""

import numpy as np
import pandas as pd

from analysis_lib.listings.reading import require_columns

KINDS = ("underpriced", "oversized", "cloned")
# Cheap enough to lure, and not so cheap as to be a typing slip.
CUT = (0.4, 0.7)


def plant_fakes(rows: pd.DataFrame, kind: str, share: float = 0.045, seed: int = 0) -> tuple[pd.DataFrame, pd.Series]:
    """A copy of the listings in which `share` are planted fakes, and 1 for each of those.

    An underpriced fake has its price multiplied by 0.4 to 0.7, and an oversized one its area
    divided by as much. A cloned one takes the place of a listing: it copies another listing at 0.4
    to 0.7 of the price, under the id of the one it replaced.

    Parameters
    ----------
    rows : DataFrame
        Real listings, which are left as they are.
    kind : {"underpriced", "oversized", "cloned"}
    share : float
    seed : int

    Returns
    -------
    copy : DataFrame
    planted : Series

    Examples
    --------
    >>> copy, planted = plant_fakes(pd.DataFrame({"price": [1_000.0] * 10}), "underpriced", share=0.2)
    >>> int(planted.sum()), bool(copy["price"][planted == 1].between(400, 700).all())
    (2, True)
    """
    if kind not in KINDS:
        raise ValueError(f"kind must be one of {KINDS}, not {kind!r}")
    needed = "area" if kind == "oversized" else "price"
    require_columns(rows, [needed], f"Planting {kind} fakes")
    random = np.random.default_rng(seed)
    candidates = random.permutation(np.flatnonzero(rows[needed].notna()))
    n = min(max(1, round(share * len(rows))), len(candidates) // 2)
    chosen = candidates[:n]
    source, factor = np.arange(len(rows)), np.ones(len(rows))
    factor[chosen] = random.uniform(*CUT, n)
    if kind == "cloned":
        source[chosen] = candidates[n : 2 * n]
    copy = rows.iloc[source].set_axis(rows.index).drop(columns="label", errors="ignore")
    if "listing_id" in rows:
        copy["listing_id"] = rows["listing_id"]
    changed = copy[needed] / factor if kind == "oversized" else copy[needed] * factor
    # Real prices are round. Left unrounded, a planted one would stand out for that alone.
    step = 10 ** (np.floor(np.log10(changed)) - 2)
    copy[needed] = changed.mask(factor < 1, (changed / step).round() * step)
    return copy, pd.Series(factor < 1, rows.index, name="planted").astype(int)
