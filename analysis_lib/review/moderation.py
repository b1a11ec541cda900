"""The Malaysia notebook's closing step: a queue of new listings."""

import pandas as pd

from analysis_lib.listings.cleaning import unwanted
from analysis_lib.review.queue import review_queue
from analysis_lib.review.steps import with_unscored


def todays_queue(
    history: pd.DataFrame, labels: pd.Series | None, new: pd.DataFrame, homes_only: bool, seed: int
) -> pd.DataFrame:
    """New listings scored against the history. One that is not a home gets the reason in place of a score."""
    left_out = unwanted(new, homes_only, {})
    return with_unscored(review_queue(history, labels, new=new, seed=seed)[left_out == ""], left_out)
