"""The columns that the queue may use."""

import pandas as pd

from analysis_lib.listings.labels import n_in_rarer_class
from analysis_lib.review.reuse_checks import contacts
from analysis_lib.valuation.inputs import conform, model_inputs
from analysis_lib.valuation.leaks import label_leaks

LEAST_FOR_LEAKS = 10


def usable_columns(
    history: pd.DataFrame, new: pd.DataFrame, price: pd.Series, labels: pd.Series
) -> tuple[pd.DataFrame, dict[str, str], dict[str, str]]:
    """The history and then the new listings, in the columns that describe them.

    Then, with reasons, the columns that do not, and those that give the labels away.
    """
    inputs, dropped = model_inputs(history, price.to_numpy()[: len(history)])
    leaks = {}
    if n_in_rarer_class(labels) >= LEAST_FOR_LEAKS:
        # A contact can give the label away too, as the e-mail of whoever removed the listing would.
        tested = inputs.join(contacts(history).drop(columns=inputs.columns, errors="ignore"))
        leaks = {name: why for name, why in label_leaks(tested, labels).items() if not _is_lead(tested[name], labels)}
        inputs = inputs.drop(columns=list(leaks), errors="ignore")
    if len(new):
        inputs = pd.concat([inputs, conform(new, inputs)], ignore_index=True)
        if "date" in inputs:
            inputs.loc[len(history) :, "date"] = inputs["date"].fillna(inputs["date"][: len(history)].max())
    return inputs, dropped, leaks


def _is_lead(column: pd.Series, labels: pd.Series) -> bool:
    """Whether the checks followed a column's telling values, and unchecked listings still have them.

    Such a column tells the verdicts so far because one gang fills the top of the queue.
    """
    fakes, is_checked = column[labels == 1], labels.notna()
    if column.dtype.kind in "fM" and fakes.nunique() > 2:
        is_telling = column.between(fakes.quantile(0.1), fakes.quantile(0.9))
    else:
        is_telling = column.isin(fakes.value_counts(dropna=False).index[:1])
    return 0 < 2 * is_telling[~is_checked].mean() < is_telling[is_checked].mean()
