"""One raw table and its matched headers in; our columns, units and unreadable cells out."""

import numpy as np
import pandas as pd

from analysis_lib.listings import areas, cells, coordinates, counts, dates, kinds, labels, prices, titles
from analysis_lib.listings.columns import AREAS, CATEGORIES, COLUMNS, COUNTS, FREE_TEXT
from analysis_lib.listings.headers import ROLES, has_word, read_header, strange_words
from analysis_lib.listings.lexicon import Lexicon
from analysis_lib.listings.notes import Doubt, unknown_words_note
from analysis_lib.listings.phrases import phrase
from analysis_lib.listings.role_values import read_role
from analysis_lib.listings.roles import Matches

# These roles only help to read another.
HELPERS = ("currency", "area_unit", "land_area_unit", "price_unit", "title")


class Conversion:
    """Reads each matched column in its role, and keeps the others under their own headers."""

    def __init__(
        self, table: pd.DataFrame, matches: Matches, words: Lexicon, area_unit: str | None, day_first: bool | None
    ) -> None:
        self.raw = {role: table[matches.chosen[role]] for role in ROLES if role in matches.chosen}
        self.words, self.default_unit, self.day_first = words, areas.named_unit(area_unit, words), day_first
        self.listings = pd.DataFrame(index=table.index)
        self.currency: str | None = None
        self.area_unit: str | None = None
        self.notes: list[str] = []
        self.unknown_words: dict[str, str] = {}
        self.file_units: dict[str, float] = {}
        self.matches = matches
        self.account = [self._read(role, column) for role, column in self.raw.items() if role not in HELPERS]
        self._complete()
        used = {header for role, header in matches.chosen.items() if role != "title"}
        others = {
            f"{header} (file)" if header in COLUMNS else header: self._other(table[header])
            for header in table
            if header not in used
        }
        self.listings = pd.DataFrame({**self.listings, **others}, table.index, copy=False)

    def _other(self, column: pd.Series) -> pd.Series:
        is_code = column.dtype.kind not in "bM" and has_word(str(column.name), self.words, "header_codes")
        return cells.as_text(column) if is_code else cells.read_other(column)

    def _read(self, role: str, column: pd.Series) -> tuple[object, ...]:
        """Add the role's column to the listings, and return its line of the account."""
        readers = {"price": self._price} | dict.fromkeys(AREAS, self._area) | dict.fromkeys(COUNTS, self._count)
        values, unknown = readers.get(role, self._plain)(role, column)
        is_guess = role in ("price", "area") and role not in self.matches.given and values.count()
        if is_guess and (strange := strange_words(str(column.name), role, self.words)):
            doubt = f"{column.name!r} was taken as the {role}, though {strange[0]!r} is not understood."
            self.notes.append(Doubt(f"{doubt} Set columns to confirm it, or to choose another."))
        lost = cells.as_text(column[values.isna()]).dropna()
        if unknown is not None and unknown.count():
            self.unknown_words[role] = unknown_words_note(role, column, unknown)
        return role, column.name, values.count(), len(lost), "; ".join(lost.value_counts().index[:3].str[:30]) or None

    def _add(self, name: str, values: pd.Series) -> pd.Series:
        self.listings[name] = values.fillna(self.listings[name]) if name in self.listings else values
        return values

    def _plain(self, role: str, column: pd.Series) -> tuple[pd.Series, None]:
        if role == "coordinates":
            points = coordinates.on_land(coordinates.read_coordinates(column, str(column.name)))
            self._add("longitude", points["longitude"])
            return self._add("latitude", points["latitude"]), None
        if role == "date" and self.day_first is None:
            self.notes += dates.doubts(column)
        if role == "label":
            values = cells.by_distinct(labels.read_labels, column, self.words)
        elif role in CATEGORIES:
            values = _category(column)
        elif role in ("listing_id", *FREE_TEXT):
            values = _code(column)
        else:
            values = cells.by_distinct(read_role, column, role, self.words, self.day_first)
        return self._add(role, values), None

    def _count(self, role: str, column: pd.Series) -> tuple[pd.Series, pd.Series]:
        found = counts.read_counts(column, role, self.words)
        number, extra = found["number"], found["extra"]
        if role == "bedrooms" and extra.any():
            self._add("extra_rooms", extra)
        else:
            number = number + extra
        return self._add(role, number), found["unknown"]

    def _price(self, role: str, column: pd.Series) -> tuple[pd.Series, pd.Series]:
        if "price_unit" in self.raw:
            added = prices.read_qualifiers(self.raw["price_unit"], self.words)
            column = (cells.as_text(column) + (" " + added).fillna("")).rename(column.name)
        parsed = cells.by_distinct(prices.read_prices, column, self.words)
        price, currency, per_year = parsed["price"], parsed["currency"], parsed["per_year"]
        header = read_header(str(column.name), self.words)
        if header.scale != 1 and not parsed["is_scaled"].any():
            price = (price * header.scale).round(2)
            self.notes.append(f"The prices were multiplied by {header.scale:,.0f}, as their header says.")
        if per_year.notna().any():
            price = price * (per_year / per_year.mode()[0]).fillna(1)
            if cells.median(price[per_year.isna()]) > 8 * cells.median(price[per_year.notna()]):
                self._add("offer", per_year.notna().map({True: "rent", False: "sale"}).where(price.notna()))
        if "currency" in self.raw:
            known = self.words.table("currencies")
            named = cells.as_text(self.raw["currency"])
            currency = cells.map_distinct(named, lambda cell: known.get(phrase(cell))).fillna(named).fillna(currency)
        found = currency[price.notna()].value_counts()
        self.currency = found.index[0] if len(found) else header.currency
        # A bare "$" beside "US$" is the same money only if its prices are of the same size.
        sizes = np.log(price.groupby(currency).median())
        main = str(self.currency)
        others = [
            name
            for name in found.index
            if not prices.same_currency(name, main, self.words) or abs(sizes[name] - sizes[main]) > 1.5
        ]
        if others:
            price = price.mask(currency.isin(others))
            self.notes.append(
                f"Most prices are in {self.currency}. The {found[others].sum():,} in "
                f"{', '.join(others)} cannot be compared with them, and count as unreadable."
            )
        return self._add(role, price), parsed["unknown"]

    def _area(self, role: str, column: pd.Series) -> tuple[pd.Series, pd.Series]:
        parsed = cells.by_distinct(areas.read_areas, column, self.words)
        if f"{role}_unit" in self.raw:
            parsed = self._with_unit_column(parsed, cells.as_text(self.raw[f"{role}_unit"]))
        value, unit = parsed["value"], self._units(role, column, parsed)
        if unit[value.notna()].isna().mean() > 0.5:
            # Cells that name a unit cannot be mixed with the many that do not.
            value, unit = value.where(unit.isna()), pd.Series(1.0, unit.index)
            self.notes.append(
                f"The unit of {column.name!r} is unknown, so its numbers are kept as they are. "
                "Set area_unit to convert them."
            )
        elif unit.notna().any():
            self.file_units[role] = cells.spread(unit).mode()[0]
            self.area_unit = "m²" if "area" in self.file_units else None
        for name in self.words.entries("varying_units"):
            if unit.eq(size := areas.unit_in(name, self.words)).any():
                self.notes.append(
                    f"A {name} differs from place to place, and was taken as {size:.1f} m². Set words to change it."
                )
        # A plot of 0.58 among square feet is in acres, and not a twentieth of a square metre.
        value = (value * unit).mask((value * unit < 1) & (role == "land_area") & (role in self.file_units))
        is_land = parsed["is_land"] & (role == "area")
        if is_land.any():
            self._add("land_area", value.where(is_land))
            self.notes.append(f"Cells of {column.name!r} that give the land's area are read as land_area, not as area.")
        self._add(role, value.mask(is_land))
        return value, parsed["unknown"]

    def _with_unit_column(self, parsed: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
        """A cell with no unit of its own takes that column's. One that is not known makes the cell unreadable."""
        unit = parsed["unit"].fillna(areas.read_units(names, self.words))
        is_unknown = unit.isna() & names.notna() & parsed["value"].notna()
        unknown = parsed["unknown"].astype("str").mask(is_unknown, names)
        return parsed.assign(unit=unit, value=parsed["value"].mask(is_unknown), unknown=unknown)

    def _units(self, role: str, column: pd.Series, parsed: pd.DataFrame) -> pd.Series:
        """Each cell's unit: its own, the header's, `area_unit`, or its neighbours'."""
        value, unit = parsed["value"], parsed["unit"]
        unit = unit.fillna(read_header(str(column.name), self.words).unit)
        # A plot in acres may stand beside a floor in square feet.
        like_floor = role == "land_area" and "area" in self.listings
        for shared in (self.default_unit, self.file_units.get("area", np.nan) if like_floor else np.nan):
            if not (like_floor and cells.median(shared * value) < cells.median(self.listings["area"]) / 20):
                unit = unit.fillna(shared)
        usual = cells.spread(unit[value.notna()]).mode().get(0, np.nan)
        is_alike = 1 / 3 < cells.median(value[unit.isna()]) / cells.median(value[unit == usual]) < 3
        is_rare = 0 < value[unit.isna()].count() < min(5, value.count() / 2)
        return unit.fillna(usual) if is_alike or is_rare else unit

    def _complete(self) -> None:
        """Put together what takes more than one column."""
        listings = self.listings
        parts = {name: listings.pop(name) for name in listings.filter(["year", "month"])}
        if len(parts) == 2 and "date" not in listings:
            listings["date"] = pd.to_datetime(parts | {"day": 1}, errors="coerce")
        for name in titles.READERS if "title" in self.raw else ():
            is_wanted = name not in [*listings, *self.matches.ties, *self.matches.given]
            if is_wanted and (found := titles.from_titles(self.raw["title"], name, self.words)) is not None:
                listings[name] = found
                if name == "area":
                    self.area_unit = "m²"
                self.notes.append(f"The column {name} is filled from the words of {self.raw['title'].name!r}.")
        if "property_type" in listings and "unit_type" not in listings:
            split = cells.by_distinct(_split_unit_type, listings["property_type"], self.words)
            if split[1].notna().any():
                listings[["property_type", "unit_type"]] = split
        if set(AREAS) <= set(listings) and listings["area"].isna().all():
            del listings["area"]
            self.area_unit = None


def _code(column: pd.Series) -> pd.Series:
    """Ids and the like as text. A spreadsheet may have made them floats, and some exports write -1 for none."""
    return cells.as_text(column).str.removesuffix(".0").replace("-1", np.nan)


def _category(column: pd.Series) -> pd.Series:
    """Text in which "House", "house " and "HOUSE" are one value, under its commonest spelling."""
    cell = column.value_counts().index.to_series()
    names = _code(cell).str.replace(r"\s+", " ", regex=True)
    usual = names.groupby(names.str.normalize("NFKC").str.casefold().str.rstrip(".")).transform("first")
    return column.map(usual).astype("str")


def _split_unit_type(names: pd.Series, words: Lexicon) -> pd.DataFrame:
    """ "Condominium (Corner)" is a property type and a unit type."""
    parts = names.str.extract(r"^([^(]*[^( ]) ?\((.+)\)$")
    # The brackets of "Residential Land (Land and Building)" change what it is.
    parts = parts.where(kinds.not_homes(parts[0], words).isna() | kinds.not_homes(names, words).notna())
    return parts.fillna({0: names})
