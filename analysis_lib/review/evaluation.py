"""How well the queue serves a moderator, and whom its mistakes fall on."""

import numpy as np
import pandas as pd

from analysis_lib.errors import InputError
from analysis_lib.review.clues import categories
from analysis_lib.review.queue import Review

LEAST_GROUP = 30


def found_by_checking(truth: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Fakes found after each listing checked, best score first. Tied listings share their fakes."""
    _, tie, sizes = np.unique(-np.asarray(score, dtype=float), return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(tie, truth) / sizes, sizes).cumsum()


def replay(review: Review, days: int = 10, per_day: int = 50) -> pd.DataFrame:
    """A simulated moderator starts with no verdicts, checks the top of the queue each day, and feeds them back.

    The review's labels are the truth. Returns each day's fakes: those `found`, those that the
    scores had `forecast`, and those found `without_learning`.
    """
    if (truth := review.labels).isna().any():
        raise InputError(f"A replay needs every listing's label, and {truth.isna().sum():,} have none.")
    listing, verdicts, rows = review.rows.listing, pd.Series(np.nan, truth.index), []

    def in_order(scores: pd.Series) -> pd.Index:
        return listing[scores.sort_values(ascending=False, kind="stable").index].drop_duplicates().index

    first_order = in_order(review.scores())
    for day in range(days):
        scores = review.scores(verdicts)[verdicts.isna()]
        top = in_order(scores)[:per_day]
        forecast = scores[top].sum() if day else np.nan
        rows.append([truth[top].sum(), forecast, truth[first_order[day * per_day :][:per_day]].sum()])
        verdicts = verdicts.mask(listing.isin(listing[top]), truth)
    return pd.DataFrame(rows, pd.RangeIndex(1, days + 1, name="day"), ["found", "forecast", "without_learning"])


def false_alarms(listings: pd.DataFrame, queue: pd.DataFrame, share: float = 0.05) -> pd.DataFrame:
    """Count, for each group of each category that the score uses, the honest listings that it ranks high.

    Parameters
    ----------
    listings : DataFrame
        Any without a ``label`` of 1 count as honest, so unchecked fakes make a rate too high.
    queue : DataFrame
        Their scores, from `review_queue`.
    share : float
        The top share of all scores that counts as an alarm.

    Returns
    -------
    DataFrame
        ``column``, ``group``, its ``honest`` listings, their ``alarms`` and the ``rate``, for groups
        of 30 or more. A yes-or-no column counts as a category, and blanks as a group.

    Examples
    --------
    >>> listings = pd.DataFrame({"country": ["nl"] * 60 + ["fr"] * 40})
    >>> queue = pd.DataFrame({"score": range(100)})
    >>> queue.attrs["used"] = ["country"]
    >>> false_alarms(listings, queue)
        column group  honest  alarms   rate
    0  country    fr      40       5  0.125
    1  country    nl      60       0  0.000
    """
    used = listings[queue.attrs["used"]]
    is_honest = listings.reindex(columns=["label"])["label"].ne(1).to_numpy()
    is_alarm = queue["score"].rank(ascending=False, pct=True).le(share)[is_honest]
    groups = [
        (name, group, len(alarms), alarms.sum(), alarms.mean())
        for name in used.columns[used.columns.isin(categories(used)) | used.nunique().eq(2)]
        for group, alarms in is_alarm.groupby(used[name].to_numpy()[is_honest], dropna=False)
        if len(alarms) >= LEAST_GROUP
    ]
    table = pd.DataFrame(groups, columns=["column", "group", "honest", "alarms", "rate"])
    return table.sort_values(["rate", "honest"], ascending=False, ignore_index=True)
