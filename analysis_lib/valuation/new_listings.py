"""The table of valuations for a list of homes, in which every row gets a value or a reason."""

import numpy as np
import pandas as pd
from scipy.stats import norm

from analysis_lib.listings.cleaning import first_reason, unwanted
from analysis_lib.valuation.valuer import Valuer

# The largest standard deviation of log price that earns each grade.
GRADES = {"high": 0.13, "medium": 0.2, "low": np.inf}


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
    is_blank = rows.filter(valuer.columns_).drop(columns="date", errors="ignore").isna().all(axis=1)
    blanks = pd.Series("no detail that the history has", rows.index[is_blank])
    reasons = first_reason(unwanted(rows, homes_only, {}), blanks)
    homes = rows[reasons == ""]
    table, similar = valuer.valuations(homes, coverage).round(2), valuer.comparables(homes)
    warning = table.pop("warning")
    spread = np.log(table["high"] / table["low"]) / (2 * norm.ppf(0.5 + coverage / 2))
    grade = pd.cut(spread, [-np.inf, *GRADES.values()], labels=list(GRADES)).astype("str")
    table["confidence"] = grade.mask(warning != "", "low")
    listed = {"comparables": similar["comparable"] + 1, "comparable_prices": similar["price"].map("{:.0f}".format)}
    for name, values in listed.items():
        table[name] = values.astype("str").groupby("listing").agg("; ".join)
    table = table.assign(warning=warning).reindex(rows.index).fillna({"warning": "not valued: " + reasons})
    return table.set_axis(new.index), similar
