"""`Valuer`: what a home is worth, with an interval and comparable homes."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted

from analysis_lib.errors import InputError
from analysis_lib.listings import cells, dates
from analysis_lib.listings.cleaning import MIN_ROWS, without_impossible_values
from analysis_lib.listings.columns import COLUMNS, FREE_TEXT
from analysis_lib.parallel import on_cores
from analysis_lib.progress import step
from analysis_lib.sampling import evenly
from analysis_lib.valuation.blend import BATCH_ROWS, Blend
from analysis_lib.valuation.explanation import N_TYPICAL, TYPICAL, parts_of_value, typical_homes
from analysis_lib.valuation.features import Encoded
from analysis_lib.valuation.inputs import in_types_of, model_inputs
from analysis_lib.valuation.known_homes import KnownHomes
from analysis_lib.valuation.neighbours import HomeSearch
from analysis_lib.valuation.novelty import NoveltyDetector, UnusualHomeWarning
from analysis_lib.valuation.past_sales import PastSales
from analysis_lib.valuation.sales import as_listings, sound_sales, with_prices
from analysis_lib.valuation.units import Units

FIGURES = ["estimate", "low", "high"]
# Enough of the history to tell which values no home of its market can have.
MARKET_ROWS = 30_000


class TooFewHomesError(InputError):
    """The history has too few different homes to fit on."""


class Valuer(RegressorMixin, BaseEstimator):
    """Value homes from listings as `read_listings` gives them, with no tuning.

    A home's figures depend on the fitted model and its own row alone. A column that it lacks counts
    as blank. Identifiers, columns computed from the price, copies of a row and prices that do not
    belong to the market are left out of the fit.

    Parameters
    ----------
    valuation_date : str or Timestamp, optional
        The date at which to value every home. By default each is valued at its own date, or at the
        history's newest if it has none.
    guard : bool
        Whether to look for identifiers and leaks. The price and label are never used.
    calibrate : bool
        Whether to set the intervals and the blend's weights from out-of-fold errors. Without that a fit is
        quicker, the blend keeps its usual weights, and the ends of every interval are NaN.
    random_state : int
    n_jobs : int, optional
        The cores to use. By default, all that ``OMP_NUM_THREADS``, joblib or `use_workers` allow.

    Attributes
    ----------
    columns_ : list of str
        The columns in use.
    dropped_ : dict
        Each column that the guard left out, with the reason.
    set_aside_ : Series
        The reason for each row whose price was not learned from, under its label in the history.
    valuation_date_ : Timestamp or None
        The date given, or else the history's newest. None if the history has no dates.

    Examples
    --------
    >>> from analysis_lib import read_listings
    >>> sales = read_listings("king-county").head(300)
    >>> sales.loc[7, "price"] *= 1_000
    >>> valuer = Valuer().fit(sales, sales["price"])
    >>> valuer.dropped_
    {'listing_id': 'is an identifier'}
    >>> valuer.set_aside_.to_dict()
    {7: 'price slipped by about 1,000x'}
    >>> valuer.predict_interval(sales.head(3)).shape
    (3, 2)
    """

    def __init__(
        self,
        *,
        valuation_date: str | None = None,
        guard: bool = True,
        calibrate: bool = True,
        random_state: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.valuation_date = valuation_date
        self.guard = guard
        self.calibrate = calibrate
        self.random_state = random_state
        self.n_jobs = n_jobs

    @step("Fitting the valuer")
    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        """Learn from listings `X` and their prices `y`. A Series of prices must have the listings' index."""
        date = read_date(self.valuation_date)
        sales, homes, self.set_aside_ = sound_sales(with_prices(X, y))
        if (n_homes := len(set(homes))) < MIN_ROWS:
            raise TooFewHomesError(f"Valuing needs at least {MIN_ROWS} different homes with prices, not {n_homes}.")
        price = sales["price"].to_numpy()
        self.history_, self.dropped_ = model_inputs(sales, price, self.guard)
        if self.history_.columns.empty:
            raise InputError("The listings have no column that describes the homes.")
        self.columns_ = list(self.history_)
        self.valuation_date_ = (date or self.history_["date"].max()) if "date" in self.history_ else None
        with on_cores(self.n_jobs):
            self.blend_ = Blend(self.history_, np.log(price), homes, self.random_state, self.calibrate)
        self.past_sales_ = PastSales(self.history_, self.blend_.listings_, homes, self.blend_.encoder_.positions_)
        known = _beside(self.history_, sales, "listing_id", "price")
        # What a table of comparables shows of each sale.
        shown = known.filter(["price", "listing_id", *COLUMNS])
        self.sales_ = shown.drop(columns=FREE_TEXT, errors="ignore")
        self.sales_.insert(0, "comparable", list(sales.index))
        self.units_ = Units(self.history_, sales.attrs)
        self.novelty_ = NoveltyDetector(self.history_, self.blend_.listings_, self.blend_.market_)
        self.known_ = KnownHomes(known, homes)
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """The estimated price of each listing: the median, not the mean, of what it may fetch.

        Warns with an `UnusualHomeWarning` if some are unlike the history.
        """
        return _with_warning(self.valuations(X))["estimate"].to_numpy(copy=True)

    def predict_interval(self, X: pd.DataFrame, coverage: float = 0.9) -> np.ndarray:
        """The low and high ends, shape (n, 2), of intervals that hold `coverage` of prices. Warns as `predict` does."""
        return _with_warning(self.valuations(X, coverage))[["low", "high"]].to_numpy(copy=True)

    @step("Valuing the homes")
    def valuations(self, X: pd.DataFrame, coverage: float = 0.9) -> pd.DataFrame:
        """Each listing's ``estimate``, ``low``, ``high`` and ``warning``, under its own label.

        The warning says how the home is unlike the history, or is "". No Python warning is given.

        Examples
        --------
        >>> from analysis_lib import read_listings
        >>> sales = read_listings("king-county").head(100)
        >>> valuer = Valuer().fit(sales, sales["price"])
        >>> valuer.valuations(sales.head(2).assign(bedrooms=[3, 14]))["warning"].tolist()
        ['', "bedrooms is outside the history's range"]
        """
        stated, homes, encoded, own = self._prepare(X)
        if not len(own):
            return pd.DataFrame(columns=FIGURES, index=homes.index, dtype=float).assign(warning="")
        widening, extra_error, reasons = self.novelty_.assess(stated, homes, encoded)
        with on_cores(self.n_jobs):
            estimate, error_features = self.blend_.predict(encoded, own)
            half = self.blend_.half_widths(error_features, widening, extra_error, coverage)
        table = pd.DataFrame(np.exp(np.c_[estimate, estimate - half, estimate + half]), homes.index, FIGURES)
        return table.assign(warning=cells.true_names(reasons, "; ").astype("str").array)

    @step("Finding comparable sales")
    def comparables(self, X: pd.DataFrame, n: int = 5) -> pd.DataFrame:
        """Up to `n` sales to set beside each listing, best first: never later than its date, and never the home itself.

        Indexed by the listing's label in `X` and the rank. ``comparable`` is the sale's label in the history. Its
        ``price``, that price moved to the valuation date (``adjusted_price``), its ``km`` and its details follow.
        ``close`` says that it sold within a year, 2 km and 20% of the floor area, as far as the history records
        those. Without coordinates, the same region stands for 2 km.
        """
        if n < 1:
            raise InputError(f"n must be at least 1, not {n}.")
        # An equal price helps to tell the home itself from its twins. No estimate may use it.
        _, homes, encoded, own = self._prepare(X, "price")
        found = self.past_sales_.comparables(homes, encoded, own, n)
        position, row, rank = map(found.pop, ["position", "row", "rank"])
        level = self.blend_.market_.index_.level
        moved = level(encoded.years[position]) - level(self.blend_.listings_.years[row])
        sales = self.sales_.iloc[row].reset_index(drop=True)
        sales.insert(2, "adjusted_price", sales["price"] * np.exp(moved))
        table = pd.concat([sales.iloc[:, :3], found, sales.iloc[:, 3:]], axis=1)
        return table.set_index([homes.index[position].rename("listing"), rank])

    @step("Explaining the values")
    def explain(self, X: pd.DataFrame) -> pd.DataFrame:
        """Each column's part of each estimate, in money. A row adds up to its estimate.

        ``typical home`` is the value, at the same place and date, of a home with the usual details of its
        neighbours. Each other column says how far the home's own detail moves that. It describes the model,
        and is no promise of what building work would add.

        Examples
        --------
        >>> from analysis_lib import read_listings
        >>> sales = read_listings("king-county").head(100)
        >>> valuer = Valuer().fit(sales, sales["price"])
        >>> np.allclose(valuer.explain(sales[:2]).sum(axis=1), valuer.predict(sales[:2]))
        True
        """
        _, homes, encoded, own = self._prepare(X)
        if not len(own):
            return pd.DataFrame(columns=[TYPICAL, *self.columns_], index=homes.index, dtype=float)
        encoder, known = self.blend_.encoder_, self.blend_.listings_
        search = HomeSearch(known, {}, known.stand_in_for_map)
        where_and_when = ["date", "region", "address", *encoder.positions_.columns_]
        details = self.history_.drop(columns=where_and_when, errors="ignore")

        def parts(rows: slice) -> pd.DataFrame:
            def value(made_up: pd.DataFrame, owners: np.ndarray) -> np.ndarray:
                return np.exp(self.blend_.predict(encoder.transform(made_up), own[rows][owners])[0])

            block = homes.iloc[rows].reset_index(drop=True)
            typical = typical_homes(block, details, search.nearest(encoded.take(rows), N_TYPICAL))
            return parts_of_value(block, typical, value)

        # Each home is valued up to twice for each column.
        batches = gen_batches(len(own), 1 + BATCH_ROWS // (2 * len(self.columns_)))
        with on_cores(self.n_jobs):
            return pd.concat(map(parts, batches)).set_axis(homes.index)

    def absent_columns(self, X: pd.DataFrame) -> list[str]:
        """The columns in use that `X` lacks or leaves wholly blank, the date aside."""
        filled = {"date", *X.dropna(axis=1, how="all")}
        return [name for name in self.columns_ if name not in filled]

    def _prepare(self, X: pd.DataFrame, *identifying: str) -> tuple[pd.DataFrame, pd.DataFrame, Encoded, np.ndarray]:
        """Check the listings, and give them as stated, as valued and encoded, with the home that each repeats.

        `identifying` are columns beside the id and the model's own that may tell which home that is.
        """
        check_is_fitted(self)
        X = as_listings(X)
        if len(X) and set(self.columns_) <= {"date", *self.absent_columns(X)}:
            raise InputError(
                "The new listings share no useful column with the history, which has "
                f"{', '.join(self.columns_[:15])}. Read both with read_listings, and the same columns."
            )
        if self.valuation_date_ and "date" in X and dates.day_order_is_unknown(X["date"]):
            raise InputError("The new listings' dates could be day or month first. Read them with read_listings.")
        stated = in_types_of(self.history_, X)
        self.units_.check(stated, X.attrs)
        homes = without_impossible_values(stated, self.history_.iloc[evenly(len(self.history_), MARKET_ROWS)])
        own = self.known_.find(_beside(homes, X, "listing_id", *identifying))
        if self.valuation_date_:
            has_own_date = homes["date"].notna() & (self.valuation_date is None)
            homes["date"] = homes["date"].where(has_own_date, self.valuation_date_)
        return stated, homes, self.blend_.encoder_.transform(homes), own

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.target_tags.positive_only = True
        return tags


def read_date(text: str | None, day_first: bool | None = None) -> pd.Timestamp | None:
    """The valuation date that `text` names, if one is given."""
    if text is None:
        return None
    date = dates.read_dates(pd.Series([text], dtype="str"), day_first)[0]
    if pd.isna(date):
        raise InputError(f"valuation_date {text!r} is not a date such as 2018-03-17.")
    return date


def _beside(inputs: pd.DataFrame, listings: pd.DataFrame, *names: str) -> pd.DataFrame:
    return inputs.assign(**{name: listings[name].array for name in names if name in listings})


def _with_warning(valued: pd.DataFrame) -> pd.DataFrame:
    if len(unusual := valued["warning"][valued["warning"] != ""]):
        counts = unusual.str.split("; ").explode().value_counts()
        reasons = "; ".join(f"{reason} ({count:,})" for reason, count in counts.head(5).items())
        message = f"{len(unusual):,} of {len(valued):,} homes are unlike the history: {reasons}."
        warnings.warn(f"{message} Valuer.valuations says which.", UnusualHomeWarning, stacklevel=3)
    return valued
