"""What is odd about a listing's details, whatever its columns are called: conflicts, gaps and rarities."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.columns import AREAS, COLUMNS
from analysis_lib.review.columns import categories
from analysis_lib.review.points import Check, rarity
from analysis_lib.review.wording import in_words, named_values, sentences
from analysis_lib.sampling import evenly
from analysis_lib.wording import listed

# The most points of each check. Many honest listings are rare in some way, so that counts for little.
CONFLICT_POINTS = 3
THIN_POINTS = 3
RARE_POINTS = 0.5
# A detail that more listings than this lack is optional on the portal.
MOST_LACKING = 1 / 3
# More columns than this add little, and their pairs would take long.
MOST_CATEGORIES = 20
# A value is rare on this share of the listings. So is a pair of values that is this much scarcer than by chance.
RARE_VALUE = 0.001
RARE_PAIR = 10
# Where more listings than this have a rare value, as in a column of streets, it is nothing odd.
MOST_RARE = 0.02


def agreements(inputs: pd.DataFrame) -> dict[tuple[str, str], pd.Series]:
    """For each pair of columns that usually hold the same word: 1 where they do, and 0 where they differ."""

    def agree(one: pd.Series, other: pd.Series) -> pd.Series:
        return (one == other).astype(float).where(one.notna() & other.notna())

    words = inputs[categories(inputs)[: 2 * MOST_CATEGORIES]].apply(lambda column: column.str.lower())
    sample = words.iloc[evenly(len(words), cells.SAMPLE)]
    # Two columns of yes and no share their words without speaking of the same thing.
    shares = {name: column.value_counts(normalize=True) for name, column in sample.items() if column.nunique() > 2}
    found = {}
    for a, b in combinations(shares, 2):
        by_chance = (shares[a] * shares[b]).sum()
        # Halfway from chance to always is a Cohen's kappa of 0.5.
        if agree(sample[a], sample[b]).mean() > (1 + by_chance) / 2:
            found[a, b] = agree(words[a], words[b])
    return found


def conflicts(inputs: pd.DataFrame, pairs: dict[tuple[str, str], pd.Series]) -> Check:
    """Columns that usually agree and here do not, such as the account's country and the home's."""
    count = pd.Series(0, inputs.index)
    reasons = pd.Series(dtype="str")
    # A listing's reason is the pair that agrees most often elsewhere.
    for (a, b), agree in sorted(pairs.items(), key=lambda pair: -pair[1].mean()):
        count += agree == 0
        reason = sentences(
            agree == 0,
            "its {first} differs from its {second}, though they agree in {usual:.0%} of listings",
            first=named_values(inputs[a]),
            second=named_values(inputs[b]),
            usual=min(agree.mean(), 0.99),
        )
        reasons = reasons.combine_first(reason)
    return Check(CONFLICT_POINTS * rarity(count), reasons)


def thinness(inputs: pd.DataFrame) -> Check:
    """Listings that lack what most have: a filled cell, a yes, a count above zero, a description of some length."""
    if set(AREAS) <= set(inputs):
        # Many portals give a house's land in place of its floor area.
        inputs = inputs.assign(area=inputs["area"].fillna(inputs["land_area"])).drop(columns="land_area")
    lacks = pd.DataFrame({in_words(name): _lacks(inputs[name]) for name in inputs}, inputs.index)
    lacks = lacks.loc[:, lacks.mean().between(0, MOST_LACKING, "right")]
    # Columns that are blank together are one gap, and a gap that few have says more.
    gaps = {column.to_numpy().tobytes(): column for _, column in lacks.items()}
    surprise = sum((-np.log(gap.mean()) * gap for gap in gaps.values()), pd.Series(0, inputs.index))
    points = THIN_POINTS * rarity(surprise)
    thin = lacks[points > 0]
    reasons = sentences(
        points > 0,
        "leaves out {what}, which at least {usual:.0%} of listings give",
        what=pd.Series([_first_few(thin.columns[row]) for row in thin.to_numpy()], thin.index),
        usual=np.floor(100 * (1 - (thin * lacks.mean()).max(axis=1))) / 100,
    )
    return Check(points, reasons)


def _lacks(column: pd.Series) -> pd.Series:
    if column.name == "description":
        length = column.str.len().fillna(0)
        return length <= length.median() / 5
    if cells.is_text(column):
        return column.isna() | column.str.lower().isin(["no", "n", "false", "f"])
    # No bedroom is a studio, and no parking a fact about the home.
    return column.isna() if column.name in COLUMNS else column.isna() | column.eq(0)


def _first_few(names: pd.Index) -> str:
    shown = [f"“{name}”" for name in names]
    if len(shown) > 3:
        shown[3:] = [f"{len(shown) - 3} more"]
    return listed(shown)


def rarities(inputs: pd.DataFrame) -> Check:
    """A value that hardly any listing has, or two common values that hardly ever go together."""
    # A blank has the code 0, and is left to the check of thin listings.
    codes = {name: inputs[name].factorize()[0] + 1 for name in categories(inputs)[:MOST_CATEGORIES]}
    sizes = {name: pd.Series(np.bincount(code)[code]).where(code > 0) for name, code in codes.items()}
    shown = {name: named_values(inputs[name]) for name in codes}
    count = pd.Series(0, inputs.index)
    reasons = [pd.Series(dtype="str")]
    for a, b in permutations(codes, 2):
        pair = pd.factorize(codes[a] * len(inputs) + codes[b])[0]
        together = np.bincount(pair)[pair]
        by_chance = sizes[a] * sizes[b] / len(inputs)
        is_odd = (RARE_PAIR * together < by_chance) & (sizes[a] <= sizes[b])
        template = "only {n:,} of the {size:,.0f} listings with its {a} also have its {b}"
        reasons.append(sentences(is_odd & count.eq(0), template, n=together, size=sizes[a], a=shown[a], b=shown[b]))
        count += is_odd
    for name, size in sizes.items():
        is_odd = size <= RARE_VALUE * len(inputs)
        if is_odd.mean() < MOST_RARE:
            template = "only {n:,.0f} of {total:,} listings have its {what}"
            reasons.append(sentences(is_odd & count.eq(0), template, n=size, total=len(inputs), what=shown[name]))
            count += is_odd
    return Check(RARE_POINTS * rarity(count), pd.concat(reasons))
