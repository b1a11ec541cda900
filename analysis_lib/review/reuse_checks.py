"""One contact, text or set of details on many listings."""

import pandas as pd

from analysis_lib.listings.columns import COORDINATES
from analysis_lib.listings.repeats import row_keys
from analysis_lib.review.points import Check, rarity
from analysis_lib.review.wording import in_words, sentences

# The most points of each check. Honest agencies post in bulk too, but seldom give one text to homes in two places.
BURST_POINTS = 1
COPIED_TEXT_POINTS = 2
COPIED_DETAILS_POINTS = 0.5
# Two alike are an ordinary relisting.
LEAST_COPIES = 3
# Shorter descriptions are stock phrases, which strangers share.
LEAST_LETTERS = 60


def bursts(inputs: pd.DataFrame, contacts: pd.DataFrame, listing: pd.Series) -> Check:
    """A contact on many listings. Where there are dates, a third must fall on one day: an agency posts steadily."""
    largest = pd.Series(0.0, inputs.index)
    reasons = pd.Series(dtype="str")
    for name, contact in contacts.items():
        count = in_all = listing.groupby(contact).transform("nunique")
        template = "one of {n:,.0f} listings with the same {what}"
        if "date" in inputs:
            count = listing.groupby([contact, inputs["date"].dt.floor("D")]).transform("nunique")
            template += " on one day"
        is_burst = (count >= LEAST_COPIES) & (count >= in_all / 3) & (count > largest)
        reasons = sentences(is_burst, template, n=count, what=in_words(name)).combine_first(reasons)
        largest = largest.mask(is_burst, count)
    return Check(BURST_POINTS * rarity(largest), reasons)


def copied_text(inputs: pd.DataFrame) -> Check:
    """One description on homes in different places. Its numbers may have been changed."""
    text = inputs.get("description", pd.Series(dtype="str"))
    letters = text.str.lower().str.replace(r"[\s!-@]+", "", regex=True)
    where = inputs[["region"]] if "region" in inputs else inputs.filter(COORDINATES).round(1)
    place = pd.Series(row_keys(where)).where(where.notna().all(axis=1))
    n_places = place.groupby(letters.where(letters.str.len() >= LEAST_LETTERS)).transform("nunique")
    reasons = sentences(n_places > 1, "its description is used in {n:,.0f} different places", n=n_places)
    return Check(COPIED_TEXT_POINTS * rarity(n_places.where(n_places > 1)), reasons)


def copied_details(inputs: pd.DataFrame, price: pd.Series, listing: pd.Series) -> Check:
    """The same price and details under several ids or accounts."""
    details = row_keys(inputs.drop(columns="date", errors="ignore"))
    count = listing.groupby([details, price]).transform("nunique")
    is_copy = count >= LEAST_COPIES
    reasons = sentences(is_copy, "one of {n:,.0f} listings with the same price and details", n=count)
    return Check(COPIED_DETAILS_POINTS * rarity(count.where(is_copy)), reasons)
