"""The valuations of a list of homes, in which every row gets a value or a reason."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import norm
from sklearn.base import clone

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.listings.cleaning import first_reason, unwanted
from analysis_lib.listings.columns import AREAS, COLUMNS
from analysis_lib.listings.headers import find_header
from analysis_lib.listings.reading import Reading, read_source
from analysis_lib.valuation.backtesting import OURS, Backtest
from analysis_lib.valuation.valuer import Valuer, read_date
from analysis_lib.wording import Units, listed, money

# The largest standard deviation of log price that earns each grade.
GRADES = {"high": 0.13, "medium": 0.2, "low": np.inf}
UNIT_NAMES = {1.0: "m²", 0.093: "square feet", 0.836: "square yards", 4046.856: "acres", 10_000.0: "hectares"}


def value_listings(valuer: Valuer, new: pd.DataFrame, coverage: float = 0.9, homes_only: bool = True) -> pd.DataFrame:
    """Value a list of homes. Every row comes back, in order, with a value or the reason for none.

    Parameters
    ----------
    valuer : Valuer
        Fitted on a history that keeps the row numbers of `read_listings`.
    new : DataFrame
    coverage : float
        The share of prices that an interval should hold.
    homes_only : bool
        Whether land, commercial premises, parking and storage go without a value.

    Returns
    -------
    DataFrame
        The ``estimate``; ``low`` and ``high``; a ``confidence`` of high, medium or low; the source rows of the
        ``comparables`` and the ``comparable_prices``; and any ``warning``.

    Examples
    --------
    >>> from analysis_lib import read_listings
    >>> sales = read_listings("king-county").head(100)
    >>> new = pd.DataFrame({"area": [150, None], "bedrooms": [3, None]})
    >>> value_listings(Valuer().fit(sales, sales["price"]), new)["warning"][1]
    'not valued: no detail that the history has'
    """
    return values_and_comparables(valuer, new, coverage, homes_only)[0]


def values_and_comparables(
    valuer: Valuer, new: pd.DataFrame, coverage: float, homes_only: bool
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table of `value_listings`, and the valued homes' comparables under the homes' positions."""
    rows = new.reset_index(drop=True)
    is_blank = rows.filter(list(set(valuer.columns_) - {"date"})).isna().all(axis=1)
    blanks = pd.Series("no detail that the history has", rows.index[is_blank])
    reasons = first_reason(unwanted(rows, homes_only, {}), blanks)
    homes = rows[reasons == ""]
    table, similar = valuer.valuations(homes, coverage).round(2), valuer.comparables(homes)
    warning = table.pop("warning")
    spread = np.log(table["high"] / table["low"]) / np.ptp(norm.interval(coverage))
    grade = pd.cut(spread, [-np.inf, *GRADES.values()], labels=list(GRADES)).astype("str")
    table["confidence"] = grade.mask(warning != "", "low")
    listed = {"comparables": similar["comparable"] + 1, "comparable_prices": similar["price"].map("{:.0f}".format)}
    for name, values in listed.items():
        table[name] = values.astype("str").groupby("listing").agg("; ".join)
    table = table.assign(warning=warning).reindex(rows.index).fillna({"warning": "not valued: " + reasons})
    return table.set_axis(new.index), similar


class Appraisal(NamedTuple):
    """The fitted `valuer`, the `new` homes as read, their `values` and their `comparables`.

    With no homes to value, `new` is None and the tables are empty.
    """

    valuer: Valuer
    new: Reading | None = None
    values: pd.DataFrame = pd.DataFrame()
    comparables: pd.DataFrame = pd.DataFrame()

    def summary(self, test: Backtest | None, units: Units) -> tuple[str, dict[str, Any]]:
        """The values and any backtest in a few sentences, and their headline figures."""
        sentences, figures = [], {}
        if self.new:
            valued, date = self.values.dropna(subset="estimate"), self.valuer.valuation_date_
            total, low, high = valued[["estimate", "low", "high"]].sum()
            figures = {"valued": len(valued), "total": total}
            worth = money(total, units) + (f" at {date:%Y-%m-%d}" if date else "")
            if len(self.values) == len(valued) == 1:
                ends = f"{money(low, units)} to {money(high, units)}"
                sentences.append(f"The home is valued at {worth}, in a range from {ends}.")
            elif len(valued):
                sentences.append(f"The {len(valued):,} valued homes come to {worth}.")
            if lost := len(self.values) - len(valued):
                sentences.append(f"{lost:,} of the {len(self.values):,} rows could not be valued.")
        if test:
            ours, errors = test.overall.loc[OURS], test.overall["median_error"]
            figures |= {**errors.add_prefix("median_error: "), **ours[["bias", "coverage"]]}
            is_random = test.by_period["period"][0].startswith("random")
            how = "on random folds, for want of enough dates" if is_random else "from earlier sales alone"
            sentences.append(
                "Valued {}, half of {sales:,.0f} sales came within {median_error:.1%} of their price, "
                "and the intervals held {coverage:.0%}.".format(how, **ours)
            )
            if rivals := [f"{error:.1%} for {name}" for name, error in errors.drop(OURS).items()]:
                sentences.append(f"That error is {listed(rivals)}.")
        return " ".join(sentences) or "No home was given to value, and no backtest was run.", figures


def appraise(
    valuer: Valuer,
    reading: Reading,
    sales: pd.DataFrame,
    new_listings: str | None = None,
    *,
    home: Mapping[str, Any] | None = None,
    valuation_date: str | None = None,
    coverage: float = 0.9,
    homes_only: bool = True,
) -> Appraisal:
    """Fit a copy of `valuer` on `sales`, and value a file of homes, or one typed home, at one date.

    Parameters
    ----------
    valuer : Valuer
    reading : Reading
        The history's. The homes and the date are read as it was: with its headers, units and order of day and month.
    sales : DataFrame
        Its listings to learn from.
    new_listings : str, optional
    home : dict, optional
        In place of a file, such as ``{"area": 120, "bedrooms": 3}``.
    valuation_date : str, optional
        By default, that of the newest sale.
    coverage, homes_only
        As for `value_listings`.

    Returns
    -------
    Appraisal
        Its ``values`` are the columns that ``valuations.csv`` adds, and its ``comparables`` are ``comparables.csv``.

    Examples
    --------
    >>> from analysis_lib import read_source
    >>> reading = read_source("king-county")
    >>> appraise(Valuer(), reading, reading.listings[:100], home={"area": 1500}).comparables["rank"].tolist()
    [1, 2, 3, 4, 5]
    """
    if new_listings and home:
        raise InputError("Give new_listings or home, and not both.")
    new = reading.read_alike(new_listings) if new_listings else None
    if home:
        new = typed_home(reading, home)
    date = read_date(valuation_date, reading.options.get("day_first"))
    valuer = clone(valuer).set_params(valuation_date=date).fit(sales, sales["price"])
    # Every home is valued at that one date, whatever its own.
    valuer.set_params(valuation_date=valuer.valuation_date_)
    if not new:
        return Appraisal(valuer)
    values, similar = values_and_comparables(valuer, new.listings, coverage, homes_only)
    # Rows of both files are counted from 1, and ids stand beside them.
    similar = similar.reset_index().rename(columns={"listing": "source_row", "listing_id": "comparable_id"})
    if "listing_id" in new.listings:
        similar.insert(1, "listing_id", new.listings["listing_id"].array[similar["source_row"]])
    similar[["source_row", "comparable"]] += 1
    values["valuation_date"] = valuer.valuation_date_
    return Appraisal(valuer, new, values, similar.round({"adjusted_price": 2, "km": 3}))


def typed_home(history: Reading, home: Mapping[str, Any]) -> Reading:
    """One home, read as a row of the history's file would be.

    A bare area is in the unit of the history's file, and the notes say which that is.
    """
    ours = {header: role for role, header in history.chosen.items()}
    ours |= {name: name for name in [*COLUMNS, *history.listings]}
    cells, notes = {}, []
    for key, value in home.items():
        if (found := find_header(str(key), ours)) is None:
            raise InputError(f"home: the history has no column {key!r}. {did_you_mean(str(key), history.listings)}")
        name = ours[found]
        cells[name] = value
        if name in AREAS and isinstance(value, int | float) and (unit := history.file_units.get(name)):
            cells[name] = f"{value * unit:.4f} m2"
            called = UNIT_NAMES.get(round(unit, 3), f"units of {unit:.4g} m²")
            notes.append(f"Its {name.replace('_', ' ')} of {value:,g} is in {called}, as in the history's file.")
    roles = {name: name for name in cells if name in COLUMNS}
    options: dict[str, Any] = history.options | {"hints": dict.fromkeys(history.chosen) | roles}
    reading = read_source(pd.DataFrame([cells]), **options)
    for name, read in reading.listings.iloc[0].items():
        if pd.isna(read) and cells.get(name) is not None:
            raise InputError(f"home: {name} cannot be {cells[name]!r}.")
    reading.notes = notes + reading.notes
    return reading
