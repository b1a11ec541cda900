"""Price indices: adjusted for quality, from repeat sales, and the plain median."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from analysis_lib.errors import InputError
from analysis_lib.listings.cleaning import clean
from analysis_lib.listings.reading import require_columns
from analysis_lib.progress import step
from analysis_lib.valuation.features import ListingEncoder, as_floats
from analysis_lib.valuation.inputs import model_inputs
from analysis_lib.valuation.market import N_SURROUNDING, Market, winsorised
from analysis_lib.valuation.market_index import noise_within, smoothed, waves

Z_95 = 1.96
# More periods than this mean a wrong date or too fine a `freq`, and would take minutes to smooth.
MOST_PERIODS = 1_000
# Fewer resales than this give only noise. One within half a year is usually of a home that was done up.
LEAST_PAIRS, LEAST_DAYS_HELD = 30, 182
# A column that the period explains this well, such as the year of sale, is the calendar in disguise.
CALENDAR = 0.9


def periods_of(dates: pd.Series, freq: str | None) -> pd.Series:
    """Each date's period. Without a `freq`, these are quarters, or months if the dates span under three years."""
    if not freq:
        freq = "Q" if dates.max() - dates.min() >= pd.Timedelta(days=3 * 365) else "M"
    try:
        return dates.dt.to_period(freq).rename("period")
    except ValueError as error:
        raise InputError(f"freq cannot be {freq!r}. Use M for months, Q for quarters or Y for years.") from error


@step("Fitting the price index")
def price_index(
    listings: pd.DataFrame, by: str | None = None, freq: str | None = "Q", *, compare: bool = False
) -> pd.DataFrame:
    """How the price of one and the same home moved, whatever the mix of homes that sold.

    Each home's size, place and other details are taken out, and the rest is smoothed, as in the `Valuer`.
    A period with few sales, or none, leans on its neighbours and gets a wider interval.

    Parameters
    ----------
    listings : DataFrame
        As `read_listings` gives them, with a price and a date.
    by : str, optional
        A column, such as ``"region"``, for an index of each of its values. A thin one leans on the whole market.
    freq : {"Q", "M", "Y", None}
        None is quarters, or months if the sales span under three years.
    compare : bool
        Whether to add two simpler indices of the whole market, each of which begins where the index stands:
        ``median_price``, and ``repeat_sales`` from homes that sold twice. That is blank where few did.

    Returns
    -------
    DataFrame
        For each ``period``: the ``index``, which is 100 in the first; its 95% interval from ``low`` to
        ``high``; and the number of ``sales``. With `by`, that column comes first.

    Examples
    --------
    >>> from analysis_lib import read_listings
    >>> index = price_index(read_listings("king-county").head(3_000))
    >>> list(index), index["period"].astype(str).tolist()
    (['period', 'index', 'low', 'high', 'sales'], ['2014Q2', '2014Q3', '2014Q4', '2015Q1', '2015Q2'])
    """
    require_columns(listings, ["price", "date", *filter(None, [by])], "A price index")
    sales, _, homes = clean(listings.reset_index(drop=True), ["price", "date"], homes_only=False, exclude={})
    sales = sales.drop_duplicates()
    period, homes = periods_of(sales["date"], freq), homes[sales.index]
    periods = pd.period_range(period.min(), period.max(), name="period")
    if len(periods) > MOST_PERIODS:
        raise InputError(f"The dates span {len(periods):,} periods, from {periods[0]}. Choose a longer freq.")
    adjusted = _adjusted_prices(sales, period, homes)
    noise = noise_within(adjusted, period)
    years = as_floats(periods.to_timestamp())

    def movement(prices: pd.Series) -> pd.DataFrame:
        """Each period's change in log price from the first, its variance, and its sales."""
        found = prices.groupby(period).agg(["mean", "size"]).reindex(periods, fill_value=0)
        means, counts = found.to_numpy().T
        # An empty period's mean is so noisy that it counts for nothing.
        trend, season, variance = smoothed(years, means, noise / (counts + 1e-9))
        level = trend + waves(years) @ season
        return pd.DataFrame({"change": level - level[0], "variance": variance, "sales": found["size"]})

    moved = whole = movement(adjusted)
    if by:
        rest = (adjusted - whole["change"][period].to_numpy()).groupby(sales[by])
        moved = pd.concat({name: movement(own) + whole.assign(sales=0) for name, own in rest}, names=[by])
    change, margin = moved["change"], Z_95 * np.sqrt(moved["variance"])
    table = 100 * np.exp(pd.DataFrame({"index": change, "low": change - margin, "high": change + margin}))
    table["sales"] = moved["sales"]
    if compare:
        medians = np.log(sales["price"].groupby(period).median())
        for name, other in {"median_price": medians, "repeat_sales": _repeat_sales(sales, period, homes)}.items():
            shift = (whole["change"] - other).bfill().iloc[0]
            table = table.join(100 * np.exp(other + shift).rename(name))
    return table.reset_index()


def _adjusted_prices(sales: pd.DataFrame, period: pd.Series, homes: pd.Series) -> pd.Series:
    """Each sale's log price, less what its details and its surroundings are worth."""
    inputs = model_inputs(sales, sales["price"].to_numpy())[0]
    listings = ListingEncoder().fit_transform(inputs)
    for table in (listings.numbers, listings.codes):
        within = table - table.groupby(period.array).transform("mean")
        for name in table.columns[within.var() <= (1 - CALENDAR) * table.var()].difference(["date"]):
            del table[name]
    market = Market()
    residuals = market.fit_residuals(listings, np.log(sales["price"].to_numpy()), homes, "near", N_SURROUNDING)
    return pd.Series(market.index_.level(listings.years) + winsorised(residuals), sales.index)


def _repeat_sales(sales: pd.DataFrame, period: pd.Series, homes: pd.Series) -> pd.Series:
    """The log of Bailey, Muth and Nourse's index, from each home's consecutive sales. Empty where few homes resell."""
    later = sales[["date"]].assign(price=np.log(sales["price"]), period=period).sort_values("date", kind="stable")
    earlier = later.groupby(homes).shift()
    is_pair = (earlier["period"] < later["period"]) & ((later["date"] - earlier["date"]).dt.days > LEAST_DAYS_HELD)
    if is_pair.sum() < LEAST_PAIRS:
        return pd.Series(index=pd.PeriodIndex(period[:0]), dtype=float)
    later, earlier = later[is_pair], earlier[is_pair]
    sold, bought = (pd.get_dummies(sale["period"], dtype=float) for sale in (later, earlier))
    design = sold.sub(bought, fill_value=0).rename_axis(columns="period")
    normal = design.T @ design
    level = np.linalg.lstsq(normal, design.T @ (later["price"] - earlier["price"]))[0]
    # Only periods that a chain of resales ties together can be compared.
    chain = connected_components(normal.to_numpy() != 0)[1]
    return pd.Series(level, design.columns)[chain == np.bincount(chain).argmax()]
