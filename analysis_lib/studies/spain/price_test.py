"""Paired comparisons of errors over the same folds."""

import pandas as pd

from analysis_lib.models.validation import over_folds


def paired_changes(errors: pd.DataFrame) -> pd.DataFrame:
    """Each model's mean error `without` and `with` the cluster, and the change with its 95% interval.

    `errors` has those two columns, and a row for each `model` and `fold`. The change is taken fold by fold,
    so that an easy or a hard fold cancels out.
    """
    changes = (errors["with"] - errors["without"]).unstack("model", sort=False)
    return errors.groupby("model", sort=False).mean().join(_with_intervals(changes))


def changes_from(errors: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """Each column's mean error over the folds, and its paired change from `baseline` with an interval."""
    return errors.mean().to_frame("log_rmse").join(_with_intervals(errors.sub(errors[baseline], axis=0)))


def _with_intervals(changes: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: over_folds(own) for name, own in changes.items()}, ["change", "low", "high"]).T
