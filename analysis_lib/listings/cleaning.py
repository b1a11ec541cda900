"""Choosing the rows that a study uses, with a reason for each row that it does not."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from analysis_lib.errors import InputError
from analysis_lib.listings import cells
from analysis_lib.listings.columns import COLUMNS, COORDINATES, COUNTS
from analysis_lib.listings.reading import require_columns
from analysis_lib.listings.repeats import home_groups

MIN_ROWS = 30
NOT_HOMES = {
    "vacant land": r"\b(?:land|plots?|terrenos?|solar(?:es)?|parcelas?|suelo|tanah)\b|^(?:vacant )?lots?$",
    "commercial premises": r"\b(?:commercial|offices?|shops?|shop ?lot|retail|warehouse|industrial|factory|"
    r"store|local(?:es)?|oficinas?|nave|comercial|kedai|pejabat|kilang|gudang)\b|^(?:garaje|garage|parking)$",
}
STILL_A_HOME = r"\b(?:house|home|casa|rumah|chalet|villa)\b.*(?:&|\band\b|\bwith\b|\bcon\b|\+)|home office"


class Cleaning:
    """An account of which listings are used and why the others are left out.

    A row keeps the first reason that it is given, so rows in = rows used + rows left out.
    Values that no home can have are made missing in `rows`; `listings` stays as it was read.
    """

    def __init__(self, listings: pd.DataFrame) -> None:
        self.listings = listings
        self.reasons = pd.Series("", index=listings.index, dtype="str")
        self._plausible = without_impossible_values(listings)

    @property
    def rows(self) -> pd.DataFrame:
        """The listings still in use."""
        return self._plausible[self.reasons == ""]

    @cached_property
    def homes(self) -> pd.Series:
        """A number for each listing, which the repeats of one home share."""
        return pd.Series(home_groups(self.listings), self.listings.index)

    def leave_out(self, unwanted: pd.Series, reason: str) -> Self:
        """Leave out the rows where `unwanted` is true."""
        unwanted = unwanted.reindex(self.reasons.index, fill_value=False)
        self.reasons = self.reasons.mask(unwanted & (self.reasons == ""), reason)
        return self

    def leave_out_non_homes(self) -> Self:
        if "property_type" in self.listings:
            kinds = self.listings["property_type"]
            names = pd.Series(kinds.dropna().unique(), dtype="str")
            words = names.str.lower().str.replace("_", " ")
            for reason, pattern in NOT_HOMES.items():
                found = words.str.contains(pattern) & ~words.str.contains(STILL_A_HOME)
                self.leave_out(kinds.isin(names[found]), reason)
        return self

    def leave_out_values(self, values: Mapping[str, Sequence[str]], reason: str = "") -> Self:
        """Leave out rows that hold one of a column's listed values."""
        require_columns(self.listings, values, "exclude")
        for name, unwanted in values.items():
            found = cells.as_text(self.listings[name]).isin(unwanted)
            self.leave_out(found, reason or f"excluded by {name}")
        return self

    def leave_out_incomplete(self, names: Sequence[str]) -> Self:
        require_columns(self.listings, names, "The study")
        for name in names:
            self.leave_out(self.listings[name].isna(), f"no {name}")
            self.leave_out(self._plausible[name].isna(), f"impossible {name}")
        return self

    def leave_out_outliers(self, names: Iterable[str]) -> Self:
        for name, flagged in outliers(self.rows, names).items():
            self.leave_out(flagged, f"outlying {name}")
        return self

    def leave_out_nearly_empty(self) -> Self:
        """Leave out rows that fill under three of our columns, and under a third of them."""
        known = self.listings[[name for name in COLUMNS if name in self.listings and name != "label"]]
        filled = known.dropna(axis=1, how="all").notna()
        return self.leave_out(filled.sum(axis=1) < min(3, filled.shape[1] / 3), "nearly empty")

    def usable_rows(self, least: int = MIN_ROWS) -> pd.DataFrame:
        """`rows`, or an error that says where the rows went."""
        if len(rows := self.rows) < least:
            lost = self.reasons[self.reasons != ""].value_counts()
            why = "; ".join(f"{count:,} for {reason!r}" for reason, count in lost.items())
            raise InputError(
                f"Only {len(rows):,} of {len(self.listings):,} listings are usable, and the study "
                f"needs {least}." + (f" Left out: {why}." if why else "")
            )
        return rows

    def account(self) -> pd.DataFrame:
        """Rows read, rows left out by reason, and rows used."""
        left_out = self.reasons[self.reasons != ""].value_counts().add_prefix("Left out: ")
        counts = {"Read": len(self.reasons), **left_out, "Used": len(self.reasons) - left_out.sum()}
        account = pd.Series(counts, name="listings").rename_axis("rows").to_frame()
        return account.assign(share=account["listings"] / len(self.reasons))


def outliers(rows: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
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
    """Blank floor areas under 10, and coordinates that are zero or far from the `market`.

    The market is the listings themselves, unless they are new ones to be set against a history.
    """
    market = listings if market is None else market
    listings = listings.copy(deep=False)
    if "area" in listings:
        area = listings["area"]
        listings["area"] = area.mask((area < 10) & (area < market["area"].median() / 5))
    if set(COORDINATES) <= set(listings):
        points, centre = listings[COORDINATES], market[COORDINATES].median()
        degrees, usual = (((table[COORDINATES] - centre) ** 2).sum(axis=1) ** 0.5 for table in (listings, market))
        far = degrees > max(5, 2 * usual.quantile(0.99, "lower"))
        listings[COORDINATES] = points.mask(far | points["latitude"].eq(0) | points.eq(-1).all(axis=1), axis=0)
    return listings
