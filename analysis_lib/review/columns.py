"""The columns that the queue may use, and which of them are categories or contacts."""

import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.columns import COLUMNS, FREE_TEXT
from analysis_lib.listings.labels import n_in_rarer_class
from analysis_lib.valuation.inputs import conform, model_inputs
from analysis_lib.valuation.leaks import label_leaks

# With fewer fakes or genuine listings than this, any column or ranking may separate them by chance.
LEAST_TO_JUDGE = 10
_PHONE_OR_IP = r"[+(]?\d(?:[ ().-]{0,2}\d){6,14}"


def categories(inputs: pd.DataFrame) -> pd.Index:
    """The columns of words that sort listings into groups."""
    text = inputs.select_dtypes("string")
    return text.columns[text.nunique() < text.count() / 2].drop(FREE_TEXT, errors="ignore")


def contacts(rows: pd.DataFrame) -> pd.DataFrame:
    """The columns of e-mails, phone numbers and accounts, with each one's spellings made equal."""
    found = {}
    for name, column in rows.select_dtypes("string").drop(columns=[*COLUMNS, "link"], errors="ignore").items():
        sample = cells.spread(column).str
        if sample.fullmatch(r"[^@\s]+@\S+").mean() > 0.5:
            found[name] = column.str.lower().str.replace(r"\+[^@]*|\.", "", regex=True)
        elif sample.fullmatch(_PHONE_OR_IP).mean() > 0.5 > sample.match(r"\d{4}-\d\d-").mean():
            # The last nine digits are the same with and without a country's prefix.
            found[name] = column.str.replace(r"\D", "", regex=True).str[-9:]
        elif sample.fullmatch(r"[\w-]{5,}").mean() > 0.9 and column.nunique() > column.count() / 5:
            # Single words that seldom repeat are accounts.
            found[name] = column
    return pd.DataFrame(found, rows.index)


def usable_columns(
    history: pd.DataFrame, new: pd.DataFrame, labels: pd.Series
) -> tuple[pd.DataFrame, dict[str, str], dict[str, str]]:
    """The history and then the new listings, in the columns that describe them.

    Then, with reasons, the columns that do not, and those that give the labels away.
    """
    inputs, dropped = model_inputs(history, cells.positive(history["price"]).to_numpy())
    leaks = {}
    if n_in_rarer_class(labels) >= LEAST_TO_JUDGE:
        # A contact can give the label away too, as the e-mail of whoever removed the listing would.
        tested = pd.DataFrame({**contacts(history), **inputs})
        for name, why in label_leaks(tested, labels).items():
            if not _is_selection_bias(tested[name], labels):
                leaks[name] = why
        inputs = inputs.drop(columns=list(leaks), errors="ignore")
    if len(new):
        added = conform(new, inputs)
        if "date" in inputs:
            added["date"] = added["date"].fillna(inputs["date"].max())
        inputs = pd.concat([inputs, added], ignore_index=True)
    return inputs, dropped, leaks


def _is_selection_bias(column: pd.Series, labels: pd.Series) -> bool:
    """Whether the fakes' usual values are twice as common among checked listings, and unchecked ones have them too.

    Such a column is no leak. It tells the verdicts so far because one gang fills the top of the queue.
    """
    fakes = column[labels == 1]
    if column.dtype.kind in "fM" and fakes.nunique() > 2:
        is_like_fakes = column.between(*fakes.quantile([0.1, 0.9]))
    else:
        is_like_fakes = column.isin(fakes.value_counts(dropna=False).index[:1])
    return 0 < 2 * is_like_fakes[labels.isna()].mean() < is_like_fakes[labels.notna()].mean()
