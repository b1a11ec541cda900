"""What a run of the valuer's notebook found."""

from typing import Any

import pandas as pd

from analysis_lib.valuation.backtesting import OURS
from analysis_lib.valuation.valuer import Valuer
from analysis_lib.wording import Units, listed, money


def answer(
    valuer: Valuer, values: pd.DataFrame | None, scored: pd.DataFrame | None, overall: pd.DataFrame | None, units: Units
) -> str:
    sentences = []
    if values is not None:
        valued = values.dropna(subset="estimate")
        when = f" at {valuer.valuation_date_:%Y-%m-%d}" if valuer.valuation_date_ else ""
        total = money(valued["estimate"].sum(), units)
        if len(values) == len(valued) == 1:
            low, high = (money(valued[end].iloc[0], units) for end in ("low", "high"))
            sentences.append(f"The home is valued at {total}{when}, in a range from {low} to {high}.")
        elif len(valued):
            sentences.append(f"The {len(valued):,} valued homes come to {total}{when}.")
        if lost := len(values) - len(valued):
            sentences.append(f"{lost:,} of the {len(values):,} rows could not be valued.")
    if scored is not None and overall is not None:
        own = overall.loc[OURS]
        how = "on random folds, for want of enough dates" if is_by_folds(scored) else "from earlier sales alone"
        sentences.append(
            f"Valued {how}, half of {own['sales']:,.0f} sales came within {own['median_error']:.1%} of their price, "
            f"and the intervals held {own['coverage']:.0%}."
        )
        rivals = listed(f"{error:.1%} for {name}" for name, error in overall["median_error"].drop(OURS).items())
        sentences += [f"That error is {rivals}."] * (len(overall) > 1)
    return " ".join(sentences) or "No home was given to value, and no backtest was run."


def is_by_folds(scored: pd.DataFrame) -> bool:
    return scored["period"].str.startswith("random").any()


def headline(sales: pd.DataFrame, values: pd.DataFrame | None, overall: pd.DataFrame | None) -> dict[str, Any]:
    figures: dict[str, Any] = {"listings": len(sales)}
    if values is not None:
        figures |= {"valued": int(values["estimate"].count()), "total": values["estimate"].sum()}
    if overall is not None:
        figures |= dict(overall["median_error"].add_prefix("median_error: ")) | dict(
            overall.loc[OURS, ["bias", "coverage"]]
        )
    return figures
