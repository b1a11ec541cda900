"""`Valuer` against AutoGluon's recorded errors."""

import sys
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import root_mean_squared_error

from analysis_lib import Valuer
from analysis_lib.valuation.ratios import accuracy
from benchmarks.markets import MARKETS, SET_ASIDE, fingerprint, split
from benchmarks.measure import measure, record

HALF_YEAR = pd.DateOffset(months=6)


def scored(valuer: Valuer, test: pd.DataFrame) -> pd.Series:
    values = valuer.valuations(test).assign(price=test["price"])
    figures = accuracy(values, np.zeros(len(values))).iloc[0]
    figures["log_rmse"] = root_mean_squared_error(np.log(values["price"]), np.log(values["estimate"]))
    return figures


def last_half_year(rows: pd.DataFrame) -> dict[str, str]:
    """Bias and coverage on the newest half-year's sales, from a fit on the earlier ones."""
    bias = coverage = "no dates"
    if "date" in rows:
        later = rows["date"] > rows["date"].max() - HALF_YEAR
        found = scored(Valuer().fit(rows[~later], rows["price"][~later]), rows[later])
        bias, coverage = f"{found['bias']:+.1%}", f"{found['coverage']:.1%}"
    return {"Next half-year: bias": bias, "Next half-year: cover": coverage}


def compare(market: str) -> dict[str, Any]:
    train, test = split(market)
    peer = pd.read_csv("book/performance/autogluon.csv", index_col="market", dtype={"split": str}).loc[market]
    if peer["split"] != fingerprint(train, test):
        sys.exit(
            f"The rows of {market} are not those that AutoGluon was given. Run `make benchmarks PARTS=autogluon` again."
        )
    valuer, seconds, _ = measure(lambda: Valuer(n_jobs=2).fit(train, train["price"]))
    ours = scored(valuer, test)
    return {
        "Data": f"{market}, set aside" if market in SET_ASIDE else market,
        "AutoGluon": f"{peer['log_rmse']:.4f}",
        "Valuer": f"{ours['log_rmse']:.4f}",
        "Change": f"{ours['log_rmse'] / peer['log_rmse'] - 1:+.1%}",
        "AutoGluon (s)": f"{peer['seconds']:.0f}",
        "Valuer (s)": f"{seconds:.1f}",
        "90% intervals cover": f"{ours['coverage']:.1%}",
        **last_half_year(pd.concat([train, test])),
    }


def main() -> None:
    for market in MARKETS:
        try:
            record("valuation", [compare(market)])
        except FileNotFoundError as error:
            print(f"{market} is skipped: there is no {error.filename}")
