"""What is odd about a listing's details, whatever its columns are called: conflicts, gaps and rarities."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.columns import AREAS, COLUMNS
from analysis_lib.review.clues import MOST_CATEGORIES, Clue, categories, rarity, say
from analysis_lib.review.wording import bracketed, in_words
from analysis_lib.sampling import evenly

CONFLICT, THIN, RARE = 3, 3, 0.5
USUALLY = 2 / 3


def agreements(inputs: pd.DataFrame) -> dict[tuple[str, str], pd.Series]:
    """For each pair of columns that usually hold the same word: 1 where they do, and 0 where they differ."""

    def agree(table: pd.DataFrame, a: str, b: str) -> pd.Series:
        return (table[a] == table[b]).astype(float).where(table[a].notna() & table[b].notna())

    def by_chance(a: str, b: str) -> float:
        return (sample[a].value_counts(normalize=True) * sample[b].value_counts(normalize=True)).sum()

    words = pd.DataFrame({name: inputs[name].str.lower() for name in categories(inputs)[: 2 * MOST_CATEGORIES]})
    sample = words.iloc[evenly(len(words), 2_000)]
    # Two columns of yes and no share their words without speaking of the same thing.
    varied = [name for name in sample if sample[name].nunique() > 2]
    return {
        (a, b): agree(words, a, b)
        for a, b in combinations(varied, 2)
        if (share := agree(sample, a, b).mean()) > 0.5 and 1 - share < (1 - by_chance(a, b)) / 2
    }


def conflicts(inputs: pd.DataFrame, pairs: dict[tuple[str, str], pd.Series]) -> Clue:
    """Columns that usually agree and here do not, such as the account's country and the home's."""
    count, sentences = pd.Series(0, inputs.index), pd.Series(dtype="str")
    for (a, b), agree in sorted(pairs.items(), key=lambda pair: -pair[1].mean()):
        count += agree.eq(0)
        said = say(
            agree.eq(0),
            "its {first} differs from its {second}, though they agree in {usual:.0%} of listings",
            first=in_words(a) + bracketed(inputs[a]),
            second=in_words(b) + bracketed(inputs[b]),
            usual=min(agree.mean(), 0.99),
        )
        sentences = sentences.combine_first(said)
    return Clue(CONFLICT * rarity(count), sentences)


def thinness(inputs: pd.DataFrame) -> Clue:
    """Listings that lack what most have: a filled cell, a yes, a count above zero, a description of some length."""
    if set(AREAS) <= set(inputs):
        # Many portals give a house's land in place of its floor area.
        inputs = inputs.assign(area=inputs["area"].fillna(inputs["land_area"])).drop(columns="land_area")
    lacks = pd.DataFrame({in_words(name): _lacks(inputs[name]) for name in inputs}, inputs.index)
    lacks = lacks.loc[:, lacks.mean().between(0, 1 - USUALLY, inclusive="right")]
    # Columns that are blank together are one gap, and a gap that few have says more.
    distinct = lacks.loc[:, ~lacks.apply(lambda column: hash(column.to_numpy().tobytes())).duplicated().to_numpy(bool)]
    points = THIN * rarity(distinct @ -np.log(distinct.mean().astype(float)))
    thin = lacks[points > 0]
    names = cells.true_names(thin, "\n").str.split("\n") if len(thin) else pd.Series(dtype=object)
    return Clue(
        points,
        say(
            points > 0,
            "leaves out {what}, which at least {usual:.0%} of listings give",
            what=names.map(_first_few),
            usual=np.floor(100 * (1 - (thin * lacks.mean()).max(axis=1))) / 100,
        ),
    )


def _lacks(column: pd.Series) -> pd.Series:
    if column.name == "description":
        length = column.str.len().fillna(0)
        return length <= length.median() / 5
    if cells.is_text(column):
        return column.isna() | column.str.lower().isin(["no", "n", "false", "f"])
    # No bedroom is a studio, and no parking a fact about the home.
    return column.isna() if column.name in COLUMNS or column.dtype.kind == "M" else column.fillna(0).eq(0)


def _first_few(names: list[str]) -> str:
    *first, last = [f"“{name}”" for name in names[:3]] + [f"{len(names) - 3} more"] * (len(names) > 3)
    return f"{', '.join(first)} and {last}" if first else last


def rarities(inputs: pd.DataFrame) -> Clue:
    """A value that hardly any listing has, or two common values that hardly ever go together."""
    codes = {name: inputs[name].factorize()[0] + 1 for name in categories(inputs)[:MOST_CATEGORIES]}
    sizes = {name: np.bincount(code)[code] for name, code in codes.items()}
    shown = {name: in_words(name) + bracketed(inputs[name]) for name in codes}
    count, sentences = pd.Series(0, inputs.index), []
    for a, b in permutations(codes, 2):
        pair = pd.factorize(codes[a] * (codes[b].max() + 1) + codes[b])[0]
        together = np.bincount(pair)[pair]
        is_odd = (10 * together < sizes[a] * (sizes[b] / len(inputs))) & (codes[a] * codes[b] > 0)
        is_odd = pd.Series(is_odd & (sizes[a] <= sizes[b]), inputs.index)
        template = "only {n:,} of the {size:,} listings with its {first} also have its {second}"
        sentences.append(
            say(is_odd & count.eq(0), template, n=together, size=sizes[a], first=shown[a], second=shown[b])
        )
        count += is_odd
    for name, size in sizes.items():
        is_odd = pd.Series((size <= len(inputs) / 1_000) & (codes[name] > 0), inputs.index)
        # In a column of many small groups, such as streets, a small group is nothing odd.
        if is_odd.mean() < 0.02:
            template = f"only {{n:,}} of {len(inputs):,} listings have its {{what}}"
            sentences.append(say(is_odd & count.eq(0), template, n=size, what=shown[name]))
            count += is_odd
    return Clue(RARE * rarity(count), pd.concat(sentences) if sentences else pd.Series(dtype="str"))
