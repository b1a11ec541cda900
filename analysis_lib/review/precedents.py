"""Why the verdicts raise a listing's score, as counts that a moderator can check."""

import pandas as pd

from analysis_lib.review.wording import in_words, named_values, sentences

# A column is worth naming if it adds this much to the log-odds, which raises the odds by about a fifth.
LEAST_SHAP = 0.2
# More would bury the checks' own reasons.
MOST_PRECEDENTS = 2
# Numbers are "similar" within one of so many bands.
N_BANDS = 10


def precedents(
    table: pd.DataFrame, shap_values: pd.DataFrame, labels: pd.Series, listing: pd.Series
) -> list[pd.Series]:
    """For the columns that raise each listing's odds most: the verdicts on other listings that are like it there."""
    by_column = shap_values.drop(columns=["word", "agreement", "check"], level=0, errors="ignore")
    by_column = by_column.T.groupby(level=1, sort=False).sum().T
    leads = (by_column > LEAST_SHAP) & (by_column.rank(axis=1, ascending=False, method="first") <= MOST_PRECEDENTS)
    # A listing counts once, and never as its own precedent.
    verdicts = labels.mask(listing.where(labels.notna()).duplicated())
    reasons = []
    for name in leads.columns[leads.any()]:
        column = table["column", name].rename(name)
        if column.dtype != "category" and column.nunique() > N_BANDS:
            group = (column.rank(pct=True) * N_BANDS).round().factorize()[0]
            like = "a similar " + in_words(name)
        else:
            group = column.factorize()[0]
            like = "the same " + named_values(column)
        fakes, checked = (
            verdicts.groupby(group).transform(how) - verdicts.groupby([group, listing]).transform(how)
            for how in ("sum", "count")
        )
        reasons.append(
            sentences(
                (fakes > 0) & leads[name],
                "{fakes:,.0f} of {checked:,} checked with {like} proved fake",
                fakes=fakes,
                checked=checked,
                like=pd.Series(like, column.index).mask(column.isna(), "a blank " + in_words(name)),
            )
        )
    if "word" in shap_values:
        has_words = shap_values["word"].sum(axis=1) > LEAST_SHAP
        reasons.append(sentences(has_words, "its description has words that the confirmed fakes favour"))
    return reasons
