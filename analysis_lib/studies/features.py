"""The columns that each study uses."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from analysis_lib.errors import InputError, MissingColumnError
from analysis_lib.listings.cleaning import unwanted
from analysis_lib.listings.reading import require_columns


class Study(NamedTuple):
    """`features` count if filled on `least_filled` of the rows; `barred` columns never do."""

    features: tuple[str, ...]
    needs_price: bool
    least_filled: float
    barred: tuple[str, ...]
    numbers_only: bool = False


STUDIES = {
    "spain": Study(
        ("bathrooms", "bedrooms", "area", "longitude", "latitude"),
        needs_price=False, least_filled=0.5, barred=("price", "label"), numbers_only=True,
    ),
    "victoria": Study(
        ("bedrooms", "bathrooms", "parking", "region", "property_type"),
        needs_price=True, least_filled=0.5, barred=("price", "label"),
    ),
    "malaysia": Study(
        ("area", "price", "bathrooms", "furnishing", "bedrooms", "tenure", "parking", "region",
         "property_type", "latitude", "longitude", "occupancy", "unit_type"),
        needs_price=True, least_filled=0, barred=("label",),
    ),
}  # fmt: skip


def choose_features(
    study_name: str,
    listings: pd.DataFrame,
    named: Sequence[str] | None = None,
    unsettled: Mapping[str, str] | None = None,
) -> list[str]:
    """The columns for the study "spain", "victoria" or "malaysia": those `named`, or else the study's own.

    One of the study's own is passed over if it is absent, constant, or blank on too many rows. If a reading left it
    `unsettled` between two headers, the user is asked to choose.
    """
    study = STUDIES[study_name]
    for name in named or study.features:
        if unsettled and name in unsettled and name not in listings:
            raise InputError(unsettled[name])
    if study.needs_price:
        require_columns(listings, ["price"], "The study")
        if len(listings) > 1 and listings["price"].nunique() == 1:
            raise InputError("Every listing has the same price. Check that columns matches the right header to price.")
    if named is None:
        # Land has no bedrooms, and must not make that column look empty.
        is_home = unwanted(listings) == ""
        listings = listings[is_home] if is_home.any() else listings
        present = [name for name in study.features if name in listings and listings[name].nunique() > 1]
        chosen = [name for name in present if listings[name].notna().mean() >= study.least_filled]
    else:
        require_columns(listings, named, "The features parameter")
        chosen = list(dict.fromkeys(named))
    for name in chosen:
        kind = listings[name].dtype.kind
        if name in study.barred:
            raise InputError(f"features: this study never takes {name!r} as an input. Remove it.")
        if kind == "M" or (kind == "O" and study.numbers_only):
            raise InputError(f"features: {name!r} does not hold numbers. Remove it.")
    if not any(listings[name].nunique() > 1 for name in chosen):
        raise MissingColumnError(
            f"The study needs at least one of {', '.join(study.features)}, filled on most rows and "
            'not constant. Match a header with a columns entry such as {"bedrooms": "that header"}, '
            "or set features."
        )
    return chosen
