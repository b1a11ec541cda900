"""How well the queue serves a moderator, and whom its mistakes fall on."""

import numpy as np
import pandas as pd

from analysis_lib.errors import InputError
from analysis_lib.review.columns import categories
from analysis_lib.review.queue import Review
from analysis_lib.review.wording import quotable

# A score in this top share of all is an alarm: about what a moderator gets to see.
ALARM_SHARE = 0.05
# The rate of a smaller group is mostly noise.
LEAST_GROUP = 30


def replay(review: Review, days: int = 10, per_day: int = 50) -> pd.DataFrame:
    """Simulate a moderator who starts with no verdicts, checks the top of the queue each day, and feeds them back.

    Parameters
    ----------
    review : Review
        Every listing must have a label, which stands in for the moderator's verdict.
    days, per_day : int
        How many days the moderator works, and how many listings are checked on each.

    Returns
    -------
    DataFrame
        Each day's fakes: those ``found``, those that the morning's scores had ``forecast``, and those
        that the checks alone would have found, ``without_learning``.

    Examples
    --------
    >>> from analysis_lib import plant_fakes, read_listings
    >>> copy, planted = plant_fakes(read_listings("king-county").head(200), "underpriced")
    >>> replay(Review(copy, planted), days=2, per_day=100)["found"].sum().item()
    9.0
    """
    truth, listing = review.labels, review.rows.listing
    if truth.hasnans:
        raise InputError(f"A replay needs every listing's label, and {truth.isna().sum():,} have none.")

    def ranked(scores: pd.Series) -> pd.Index:
        return listing[scores.sort_values(ascending=False, kind="stable").index].drop_duplicates().index

    by_checks = ranked(review.scores())
    verdicts = pd.Series(np.nan, truth.index)
    table = pd.DataFrame(columns=["found", "forecast", "without_learning"])
    for day in range(days):
        scores = review.scores(verdicts)[verdicts.isna()]
        top = ranked(scores)[:per_day]
        forecast = scores[top].sum() if day else np.nan
        table.loc[day + 1] = truth[top].sum(), forecast, truth[by_checks[day * per_day :][:per_day]].sum()
        verdicts = verdicts.mask(listing.isin(listing[top]), truth)
    return table.rename_axis("day")


def false_alarms(review: Review, score: pd.Series, show_text: bool = True) -> pd.DataFrame:
    """Count, for each group of each category that the score uses, the honest listings in the top 5% of scores.

    Parameters
    ----------
    review : Review
        Listings without a label of 1 count as honest, so unchecked fakes make a rate too high.
    score : Series
        Its listings' scores, in order.
    show_text : bool
        If false, a group whose name may be personal gets a number in its place.

    Returns
    -------
    DataFrame
        ``column``, ``group``, its ``honest`` listings, their ``alarms`` and the ``rate``, highest first, for
        groups of 30 or more. A yes-or-no column counts as a category, and blanks as a group.

    Examples
    --------
    >>> review = Review(pd.DataFrame({"price": range(500, 600), "country": ["nl"] * 60 + ["fr"] * 40}))
    >>> false_alarms(review, pd.Series(range(100)))
        column group  honest  alarms   rate
    0  country    fr      40       5  0.125
    1  country    nl      60       0  0.000
    """
    inputs = review.rows.inputs
    is_alarm = score.set_axis(inputs.index).rank(ascending=False, pct=True) <= ALARM_SHARE
    rows = []
    for name in inputs.columns[inputs.columns.isin(categories(inputs)) | inputs.nunique().eq(2)]:
        groups = inputs[name]
        if not show_text:
            groups = quotable(groups).fillna("hidden " + groups.rank(method="dense").astype("Int64").astype("str"))
        for group, alarms in is_alarm[review.labels != 1].groupby(groups, dropna=False):
            if len(alarms) >= LEAST_GROUP:
                rows.append((name, group, len(alarms), alarms.sum(), alarms.mean()))
    table = pd.DataFrame(rows, columns=["column", "group", "honest", "alarms", "rate"])
    return table.sort_values(["rate", "honest"], ascending=False, ignore_index=True)
