"""The steps of the valuer's notebook, which reruns no study."""

from analysis_lib.listings.registry import BUNDLED as DEFAULT_DATA
from analysis_lib.valuation.backtesting import OnListings, later_periods, value_held_out
from analysis_lib.valuation.hedonic import Hedonic, natural_freq
from analysis_lib.valuation.indices import median_index, repeat_sales_index
from analysis_lib.valuation.ratios import accuracy
from analysis_lib.valuation.steps.answer import answer, headline
from analysis_lib.valuation.steps.fairness import by_segment, morans_i
from analysis_lib.valuation.steps.homes import comparables_table, homes_to_value, newest_date
from analysis_lib.valuation.steps.worth import feature_worth

__all__ = [
    "DEFAULT_DATA",
    "Hedonic",
    "OnListings",
    "accuracy",
    "answer",
    "by_segment",
    "comparables_table",
    "feature_worth",
    "headline",
    "homes_to_value",
    "later_periods",
    "median_index",
    "morans_i",
    "natural_freq",
    "newest_date",
    "repeat_sales_index",
    "value_held_out",
]
