"""Why the verdicts raise a listing's score, as counts that a moderator can check."""

import pandas as pd

from analysis_lib.review.clues import say
from analysis_lib.review.wording import bracketed, in_words

LEAST_PUSH, MOST_PRECEDENTS, BANDS = 0.2, 2, 10


def precedents(table: pd.DataFrame, pushes: pd.DataFrame, labels: pd.Series, listing: pd.Series) -> list[pd.Series]:
    """For the columns that raise each listing's odds most: the verdicts on other listings that are like it there."""
    own = pushes.loc[:, pushes.columns.get_level_values(0).isin(["column", "count", "company"])]
    own = own.T.groupby(level=1, sort=False).sum().T
    leading = (own > LEAST_PUSH) & (own.rank(axis=1, ascending=False, method="first") <= MOST_PRECEDENTS)
    # A listing counts once, and never as its own precedent.
    verdicts = labels.mask(listing.where(labels.notna()).duplicated())
    sentences = []
    for name in own.columns[leading.any()]:
        column = table["column", name].rename(name)
        is_measure = column.dtype != "category" and column.nunique() > BANDS
        group = pd.Series(pd.factorize((column.rank(pct=True) * BANDS).round() if is_measure else column)[0])
        fakes, checked = (
            verdicts.groupby(group).transform(how) - verdicts.groupby([group, listing]).transform(how)
            for how in ("sum", "count")
        )
        value = "" if is_measure else bracketed(column.astype("str") if column.dtype == "category" else column)
        like = pd.Series(("a similar " if is_measure else "the same ") + in_words(name), column.index) + value
        sentences.append(
            say(
                leading[name].reindex(column.index, fill_value=False) & (fakes > 0),
                "{fakes:,.0f} of {checked:,} checked with {like} proved fake",
                fakes=fakes,
                checked=checked,
                like=like.mask(column.isna(), f"a blank {in_words(name)}"),
            )
        )
    worded = pushes.loc[:, pushes.columns.get_level_values(0) == "word"].sum(axis=1) > LEAST_PUSH
    sentences.append(say(worded, "its description has words that the confirmed fakes favour"))
    return sentences
