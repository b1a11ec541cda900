"""One raw table and its matched headers in; our columns, units and unreadable cells out."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from analysis_lib.listings import cells, facts, prices, sizes
from analysis_lib.listings.columns import AREAS, CATEGORIES, COLUMNS, COORDINATES, COUNTS
from analysis_lib.listings.headers import ROLES, Matches, header_words, spaced


@dataclass
class Converted:
    listings: pd.DataFrame
    matched: pd.DataFrame = field(default_factory=pd.DataFrame)
    currency: str | None = None
    area_unit: str | None = None
    notes: list[str] = field(default_factory=list)


def convert(table: pd.DataFrame, matches: Matches, area_unit: str | None, day_first: bool | None) -> Converted:
    """Read each matched column in its role, and keep the others under their own headers."""
    raw = {role: table[matches.chosen[role]] for role in ROLES if role in matches.chosen}
    result = Converted(pd.DataFrame(index=table.index))
    listings, account = result.listings, []
    default_unit = sizes.named_unit(area_unit)
    for role, column in raw.items():
        if role == "price":
            read = _price(result, column, raw.get("currency"))
        elif role in AREAS:
            read = _area(result, role, column, raw.get("area_unit"), default_unit)
        elif role in ("currency", "area_unit"):
            continue
        else:
            values = _plain_role(role, column, day_first)
            for name in values:
                listings[name] = listings[name].fillna(values[name]) if name in listings else values[name]
            read = values.iloc[:, 0].notna()
        lost = cells.as_text(column[:0] if read.all() else column[~read]).dropna()
        account.append(
            {
                "column": role,
                "header": column.name,
                "filled": read.sum(),
                "unreadable": len(lost),
                "examples": "; ".join(lost.value_counts().index[:3].str[:30]) or None,
                "passed over": ", ".join(matches.rivals.get(role, [])) or None,
            }
        )
    if "property_type" in listings and "unit_type" not in listings:
        _split_unit_type(listings)
    if "area" in listings and "land_area" in listings and listings["area"].isna().all():
        del listings["area"]
    others = {
        f"{header} (file)" if header in COLUMNS else header: cells.read_other(table[header])
        for header in table
        if header not in matches.chosen.values()
    }
    result.listings = pd.concat([listings, pd.DataFrame(others, table.index, copy=False)], axis=1)
    fields = ["column", "header", "filled", "unreadable", "examples", "passed over"]
    result.matched = pd.DataFrame(account, columns=fields)
    return result


def _plain_role(role: str, column: pd.Series, day_first: bool | None) -> pd.DataFrame:
    if role in COUNTS:
        rooms = cells.by_distinct(sizes.read_rooms, column)
        if role == "bedrooms" and rooms["extra"].gt(0).any():
            return rooms.set_axis(["bedrooms", "extra_rooms"], axis=1)
        values = rooms["count"] + rooms["extra"]
    elif role == "coordinates":
        return facts.read_coordinates(column, str(column.name))
    elif role in COORDINATES:
        values = facts.read_degrees(column, 90 if role == "latitude" else 180)
    elif role == "date":
        values = cells.by_distinct(lambda distinct: facts.read_dates(distinct, day_first), column)
    elif role == "listing_id":
        values = cells.as_text(column).str.removesuffix(".0").replace("-1", np.nan)
    elif role == "label":
        values = cells.by_distinct(facts.read_labels, column)
    else:
        values = _category(column) if role in CATEGORIES else cells.as_text(column).replace("-1", np.nan)
    return values.to_frame(role)


def _category(column: pd.Series) -> pd.Series:
    """Text in which "House", "house " and "HOUSE" are one value, under its commonest spelling."""
    codes, distinct = column.factorize()
    names = (
        cells.as_text(pd.Series(distinct))
        .str.removesuffix(".0")
        .replace("-1", np.nan)
        .str.replace(r"\s+", " ", regex=True)
    )
    commonest_first = np.argsort(-np.bincount(codes[codes >= 0], minlength=len(names)), kind="stable")
    names = names.iloc[commonest_first]
    usual = names.groupby(names.str.normalize("NFKC").str.casefold().str.rstrip(".")).transform("first").astype("str")
    return usual.sort_index().reindex(codes).set_axis(column.index)


def _split_unit_type(listings: pd.DataFrame) -> None:
    """ "Condominium (Corner)" is a property type and a unit type."""
    codes, names = listings["property_type"].factorize()
    parts = pd.Series(names, dtype="str").str.extract(r"^(.+?)(?:\s*\((.+)\))?$")
    if parts[1].notna().any():
        listings[["property_type", "unit_type"]] = parts.reindex(codes).set_axis(listings.index)


def _price(result: Converted, column: pd.Series, currencies: pd.Series | None) -> pd.Series:
    parsed = cells.by_distinct(prices.read_prices, column)
    price, currency = parsed["price"], parsed["currency"]
    if parsed["per_year"].notna().any():
        price = price * (parsed["per_year"] / parsed["per_year"].mode()[0]).fillna(1)
    if currencies is not None:
        named = cells.as_text(currencies)
        currency = named.str.lower().map(prices.CURRENCIES).fillna(named).fillna(currency.astype("str"))
    counts = currency.where(price.notna()).value_counts().loc[lambda counts: counts > 0]
    result.currency = counts.index[0] if len(counts) else prices.currency_in(str(column.name))
    # A bare "$" agrees with whichever dollar or peso the other cells name.
    others = [name for name in counts.index[1:] if not _may_be_same(name, counts.index[0])]
    if others:
        price = price.mask(currency.isin(others))
        result.notes.append(
            f"Most prices are in {result.currency}. The {counts[others].sum():,} in "
            f"{', '.join(others)} cannot be compared with them, and count as unreadable."
        )
    result.listings["price"] = price
    return price.notna()


def _may_be_same(currency: str, other: str) -> bool:
    return "$" in (currency, other) and bool({currency, other} & {"AUD", "NZD", "CAD", "SGD", "HKD", "USD", "MXN"})


def _area(result: Converted, role: str, column: pd.Series, units: pd.Series | None, default: float) -> pd.Series:
    areas = cells.by_distinct(sizes.read_areas, column)
    unit, header = areas["unit"], str(column.name)
    in_header = sizes.unit_in(spaced(header)) if "<unit>" in header_words(header) else np.nan
    if units is not None and (role == "area" or np.isnan(in_header)):
        named = cells.parse_distinct(cells.as_text(units), lambda x: [sizes.unit_in(x)], ["unit"])
        unit = unit.fillna(named["unit"].astype(float))
    if np.isnan(in_header) and "sqft" in header.lower():
        in_header = sizes.SQUARE_FOOT
    usual = cells.spread(unit).mode().get(0, np.nan)
    unit = unit.fillna(in_header).fillna(default).fillna(usual)
    if unit.isna().all():
        result.notes.append(
            f"The unit of {header!r} is unknown, so its numbers are kept as they are. Set area_unit to convert them."
        )
    elif role == "area":
        result.area_unit = "m²"
    value = areas["value"] * unit.fillna(1)
    listings = result.listings
    if role == "land_area":
        listings[role] = value.fillna(listings[role]) if role in listings else value
    else:
        listings[role] = value.mask(areas["is_land"])
        if areas["is_land"].any():
            listings["land_area"] = value.where(areas["is_land"])
            result.notes.append(f"Cells of {header!r} that give the land's area are read as land_area, not as area.")
    return value.notna()
