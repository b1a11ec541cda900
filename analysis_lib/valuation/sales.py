"""The sales that a valuer learns from: each once, with a price that belongs to the market."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis_lib.errors import InputError
from analysis_lib.listings.repeats import content_keys, home_groups
from analysis_lib.listings.screening import price_faults

# With more prices than this to each distinct set of details, the details do not tell homes apart.
PRICES_PER_KIND = 10


def as_listings(X: pd.DataFrame) -> pd.DataFrame:
    """A frame with text for headers, which keeps the units that `X` states."""
    return (X if isinstance(X, pd.DataFrame) else pd.DataFrame(X)).rename(columns=str)


def with_prices(X: pd.DataFrame, y: ArrayLike) -> pd.DataFrame:
    """The listings with `y` as their ``price``, or an error if the two may not belong together."""
    try:
        price = pd.Series(np.ravel(y)).astype("Float64").to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError("The prices are not all numbers. Read the listings with read_listings first.") from error
    if len(X) != len(price):
        raise InputError(f"There are {len(X):,} listings but {len(price):,} prices.")
    if isinstance(X, pd.DataFrame) and isinstance(y, pd.Series | pd.DataFrame) and not y.index.equals(X.index):
        raise InputError(
            "The prices have another index than the listings, or another order. Pass y.loc[X.index] to "
            "match them by label, or y.to_numpy() to match them by position."
        )
    if bad := np.count_nonzero(~(np.isfinite(price) & (price > 0))):
        raise InputError(f"{bad:,} prices are missing, zero or negative. Leave those rows out first.")
    return as_listings(X).assign(price=price)


def sound_sales(sales: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray, pd.Series]:
    """The sales to learn from, a number for each one's home, and the reason for each row whose price is set aside.

    Copies count once, unless the columns are too few to tell homes apart. The sales are shuffled by
    what they hold, so that neither their order nor their index can change a model.
    """
    first, copy_of = np.unique(content_keys(sales), return_index=True, return_inverse=True)[1:]
    faults = price_faults(sales.iloc[first]).to_numpy()
    reasons = pd.Series(faults[copy_of], sales.index, dtype="str", name="reason")
    kept = np.sort(first[faults == ""])
    # With only rooms to go by, equal rows are different homes at a common price, and the common prices must count.
    if is_thin := len(kept) > PRICES_PER_KIND * len(set(content_keys(sales.iloc[kept].drop(columns="price")))):
        kept = np.flatnonzero(reasons == "")
    # A price's rank is the same in any currency.
    ranked = sales.iloc[kept].assign(price=lambda table: table["price"].rank())
    sales = sales.iloc[kept[np.argsort(content_keys(ranked))]]
    homes = np.arange(len(sales)) if is_thin or sales.empty else home_groups(sales)
    return sales, homes, reasons[reasons != ""]
