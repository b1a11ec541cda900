"""`Valuer` against default LightGBM and a minute of FLAML, on the same rows and columns."""

import sys
from typing import Any

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from sklearn.model_selection import train_test_split

from analysis_lib import Valuer, read_listings
from analysis_lib.models.validation import rmse
from analysis_lib.valuation.evaluation import accuracy, accuracy_by_rank
from benchmarks.measure import measure, record
from benchmarks.rows import data_file

# The valuer's defaults were chosen on split 0.
FRESH_SPLIT = 100
MARKETS = {
    "king-county": ("king-county", 1, np.inf),
    "melbourne": ("melbourne", 1, np.inf),
    "spain": ("spain/data_30.parquet", 1e4, 2e7),
    "kuala-lumpur": ("kuala-lumpur", 5e4, 1e8),
    "valencia": ("extra/es_home_sale_Valencia_2018.csv.gz", 1, np.inf),
}
ONCE = ", each home once"


def priced(market: str) -> pd.DataFrame:
    source, low, high = MARKETS[market.removesuffix(ONCE)]
    listings = read_listings(data_file(source) if "/" in source else source)
    if market.endswith(ONCE):
        listings = listings.drop_duplicates("listing_id")
    return listings[listings["price"].between(low, high)].drop_duplicates()


def scored(valuer: Valuer, test: pd.DataFrame) -> pd.DataFrame:
    low, high = valuer.predict_interval(test).T
    return test[["price"]].assign(estimate=valuer.predict(test), low=low, high=high)


def compare(market: str) -> dict[str, Any]:
    from flaml import AutoML

    listings = priced(market)
    train, test = train_test_split(listings, test_size=0.2, random_state=FRESH_SPLIT)
    valuer, seconds, _ = measure(lambda: Valuer().fit(train, train["price"]))
    ours = scored(valuer, test)

    X, y = listings[valuer.columns_], np.log(listings["price"])
    X = X.astype(
        dict.fromkeys(X.select_dtypes("str"), "category") | dict.fromkeys(X.select_dtypes("datetime"), "int64")
    )
    plain = LGBMRegressor(verbose=-1).fit(X.loc[train.index], y[train.index])
    automl = AutoML(task="regression", metric="rmse", time_budget=60, n_jobs=2, seed=0, verbose=0)
    automl.fit(X.loc[train.index], y[train.index])
    lightgbm_error, flaml_error = (rmse(y[test.index], model.predict(X.loc[test.index])) for model in (plain, automl))

    fifths, newest = accuracy_by_rank(ours, "estimate", 5)["coverage"], "no dates"
    if "date" in listings:
        later = listings["date"] > listings["date"].quantile(0.8, "lower")
        if later.any():
            earlier = Valuer().fit(listings[~later], listings["price"][~later])
            newest = f"{accuracy(scored(earlier, listings[later]))['coverage']:.1%}"
        else:
            newest = "too few dates"
    overall = accuracy(ours)
    return {
        "Data": market,
        "LightGBM": f"{lightgbm_error:.4f}",
        "FLAML, 60 s": f"{flaml_error:.4f}",
        "Valuer": f"{overall['log_rmse']:.4f}",
        "Against FLAML": f"{overall['log_rmse'] / flaml_error - 1:+.1%}",
        "Fit (s)": f"{seconds:.1f}",
        "90% intervals cover": f"{overall['coverage']:.1%}",
        "By fifth": f"{fifths.min():.1%} to {fifths.max():.1%}",
        "Newest fifth": newest,
    }


if __name__ == "__main__":
    record("valuation", map(compare, sys.argv[1:] or [*MARKETS, "valencia" + ONCE]))
