"""Choosing the rows that a study uses, with a reason for each row that it does not."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from analysis_lib.errors import InputError
from analysis_lib.listings import cells
from analysis_lib.listings.columns import COLUMNS, COORDINATES, COUNTS, EXCLUDED_AS, NOT_A_HOME
from analysis_lib.listings.kinds import not_homes
from analysis_lib.listings.lexicon import lexicon
from analysis_lib.listings.reading import require_columns
from analysis_lib.listings.repeats import home_groups
from analysis_lib.listings.screening import price_faults
from analysis_lib.progress import step

MIN_ROWS = 30
# Far-off points are a true part of the market if this many different ones lie within 2° of each other,
# or fewer in a small file.
LEAST_REMOTE = 20
MOST_ROOMS = 100


class Cleaned(NamedTuple):
    """The listings in use; each listing's reason for being left out, or ""; and each listing's home."""

    homes: pd.DataFrame
    left_out: pd.Series
    groups: pd.Series


@step("Cleaning the listings")
def clean(
    listings: pd.DataFrame,
    needs: Sequence[str] = (),
    *,
    outliers: Sequence[str] = (),
    homes_only: bool = True,
    exclude: Mapping[str, Sequence[str]] | None = None,
    least_columns: int = 0,
) -> Cleaned:
    """Choose the listings that may teach a model, with a reason for each of the others.

    Prices that are not the market's go first, by `price_faults`, so that they cannot hide each other
    from the rule for outliers. Values that no home can have are made missing.

    Parameters
    ----------
    listings : DataFrame
        As `read_listings` gives them.
    needs : list of str
        Columns that a listing must have.
    outliers : list of str
        Columns to test by the Spain study's rule: on a log scale, beyond the 1st or 99th percentile,
        1.5 interquartile ranges and 3 standard deviations, all at once. Coordinates are never tested.
    homes_only : bool
        Whether to leave out land, commercial premises, parking and storage.
    exclude : dict, optional
        Values that leave a row out, by column. By default those that a named data set lists.
    least_columns : int
        Leave out rows that fill fewer of our columns than this, and under a third of them.

    Returns
    -------
    homes : DataFrame
        At least 30 rows, or else an error says where they went.
    left_out : Series
        For every listing, its first reason, or "".
    groups : Series
        For every listing, a number that the repeats of one home share.

    Examples
    --------
    >>> from analysis_lib import read_listings
    >>> homes, left_out, groups = clean(read_listings("king-county"), ["price"], outliers=["bedrooms"])
    >>> left_out[left_out != ""].value_counts().to_dict()
    {'outlying bedrooms': 24}
    """
    require_columns(listings, needs, "The study")
    plausible = without_impossible_values(listings)
    reasons = unwanted(listings, homes_only, exclude)
    reasons = first_reason(reasons, price_faults(listings[reasons == ""]))
    filled = listings.filter(COLUMNS).drop(columns="label", errors="ignore").notna()
    reasons = _also(reasons, filled.sum(axis=1) < min(least_columns, filled.any().sum() / 3), "nearly empty")
    for name in needs:
        reasons = _also(reasons, listings[name].isna(), f"no {name}")
        reasons = _also(reasons, plausible[name].isna(), f"impossible {name}")
    for name, is_outlier in flag_outliers(plausible[reasons == ""], outliers).items():
        reasons = _also(reasons, is_outlier, f"outlying {name}")
    if len(homes := plausible[reasons == ""]) < MIN_ROWS:
        why = "; ".join(f"{count:,} for {reason!r}" for reason, count in reasons.value_counts().items() if reason)
        raise InputError(
            f"Only {len(homes):,} of {len(listings):,} listings are usable, and the study needs {MIN_ROWS}."
            + (f" Left out: {why}." if why else "")
        )
    return Cleaned(homes, reasons, pd.Series(home_groups(listings), listings.index))


def unwanted(
    listings: pd.DataFrame, homes_only: bool = True, exclude: Mapping[str, Sequence[str]] | None = None
) -> pd.Series:
    """Why each listing is not a home or is excluded, and "" for the others."""
    reasons = pd.Series("", listings.index, dtype="str")
    if homes_only and "property_type" in listings:
        built_in = not_homes(listings["property_type"], lexicon())
        reasons = listings.get(NOT_A_HOME, built_in).astype("str").fillna("")
    if exclude is None:
        return first_reason(reasons, listings.get(EXCLUDED_AS, reasons))
    require_columns(listings, exclude, "exclude")
    for name, values in exclude.items():
        reasons = _also(reasons, cells.as_text(listings[name]).isin(values), f"excluded by {name}")
    return reasons


def _also(reasons: pd.Series, flags: pd.Series, reason: str) -> pd.Series:
    return reasons.mask(reasons.eq("") & flags.reindex(reasons.index, fill_value=False), reason)


def first_reason(reasons: pd.Series, more: pd.Series) -> pd.Series:
    """A row keeps the first reason that it is given, so rows in = rows used + rows left out."""
    return reasons.where(reasons != "", more.astype("str")).fillna("")


def flag_outliers(rows: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Flag values that the percentile, 1.5 IQR and 3 SD tests all reject, on log(1 + x).

    Room counts are tested on the upper side only, and coordinates are never tested.
    """
    flags = pd.DataFrame(index=rows.index)
    for name in names:
        if name in COORDINATES or cells.is_text(rows[name]) or rows[name].min() < 0:
            continue
        x = np.log1p(rows[name].astype(float))
        p1, q1, q3, p99 = x.quantile([0.01, 0.25, 0.75, 0.99])
        high = max(p99, q3 + 1.5 * (q3 - q1), x.mean() + 3 * x.std())
        low = min(p1, q1 - 1.5 * (q3 - q1), x.mean() - 3 * x.std())
        flags[name] = (x > high) | ((x < low) & (name not in COUNTS))
    return flags


def without_impossible_values(listings: pd.DataFrame, market: pd.DataFrame | None = None) -> pd.DataFrame:
    """Blank floor areas, counts and coordinates that no home in the `market` can have.

    The market is the listings themselves, unless they are new ones to be set against a history.
    Only medians are used, so that slips cannot hide each other.
    """
    market = listings if market is None else market
    listings = listings.copy(deep=False)
    if "area" in listings:
        area, usual = listings["area"], market["area"].median()
        listings["area"] = area.mask((area < min(10, usual / 5)) | (area > 200 * usual))
    for name in listings.filter(COUNTS):
        listings[name] = listings[name].mask(listings[name] > MOST_ROOMS)
    if set(COORDINATES) <= set(listings):
        points = listings[COORDINATES]
        is_placeholder = points["latitude"].eq(0) | points.eq(-1).all(axis=1)
        listings[COORDINATES] = points.mask(is_placeholder | _is_astray(points, market[COORDINATES]), axis=0)
    return listings


def _is_astray(points: pd.DataFrame, market: pd.DataFrame) -> np.ndarray:
    """Points far from the market, unless they lie in a remote part of it, as the Canaries do for Spain."""
    centre = market.median().to_numpy()

    def degrees_out(table: pd.DataFrame | np.ndarray) -> np.ndarray:
        return np.hypot(*(np.asarray(table, float) - centre).T)

    usual = degrees_out(market)
    reach = max(5, 3 * pd.Series(usual).quantile(0.9))
    astray = degrees_out(points) > reach
    least = int(np.clip(len(market) / 200, 3, LEAST_REMOTE))
    if astray.any() and len(remote := market[usual > reach - 2].drop_duplicates()) >= least:
        far = points.to_numpy(float)[astray]
        has_company = KDTree(remote).query(far, [least])[0][:, 0] < 2
        # Swapped or unsigned coordinates have company too, in the market's mirror image.
        mirrors = [far[:, ::-1], far * [1, -1], far * [-1, 1], -far]
        astray[astray] = ~has_company | (np.min([degrees_out(image) for image in mirrors], axis=0) < 5)
    return astray
