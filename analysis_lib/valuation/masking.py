"""Copies of listings with cells hidden, from which a model learns what a blank means."""

import numpy as np
import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.columns import COLUMNS, COORDINATES

# Rows that share a pattern of blanks are filled together, so a limit on the patterns keeps that quick.
N_PATTERNS = 300
_NEW_WORD = "\0"


def masked(listings: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The listings with cells hidden as real files hide them: one column, several, or all but the usual ones."""
    random, names = np.random.default_rng(seed), listings.columns
    is_ours = names.isin(COLUMNS)
    rates = random.choice([0, 0, 0.15, 0.3, 0.6], (N_PATTERNS, 1))
    patterns = random.random((N_PATTERNS, len(names))) < rates
    chance = np.where(is_ours, 3.0, 1.0)
    patterns[np.arange(N_PATTERNS), random.choice(len(names), N_PATTERNS, p=chance / chance.sum())] = True
    patterns[:, names.isin(COORDINATES)] = patterns[:, names.isin(COORDINATES)].any(axis=1, keepdims=True)
    # A thin listing tends to lack all the file's own columns, its exact position, or both.
    thinness = random.random((N_PATTERNS, 1))
    patterns |= (thinness < 0.3) & ~is_ours
    patterns |= (np.abs(thinness - 0.3) < 0.15) & names.isin([*COORDINATES, "address"])
    patterns |= (np.abs(thinness - 0.3) < 0.04) & (names == "region")
    # A listing with no date is given one.
    patterns[:, names == "date"] = False
    hidden = patterns[random.integers(N_PATTERNS, size=len(listings))]
    copy = listings.mask(hidden)
    # Where blanks are common they have a meaning of their own, which a new word must not take on.
    is_new = hidden & (random.random((len(listings), 1)) < 0.5)
    for i, name in enumerate(names):
        if cells.is_text(copy[name]) and name != "description":
            copy[name] = copy[name].mask(is_new[:, i], _NEW_WORD)
    return copy
