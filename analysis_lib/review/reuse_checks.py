"""One contact, text or set of details on many listings."""

import numpy as np
import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.columns import COLUMNS, COORDINATES
from analysis_lib.listings.repeats import row_keys
from analysis_lib.review.clues import Clue, rarity, say
from analysis_lib.review.wording import in_words

BURST, COPIED_TEXT, COPIED_DETAILS = 1, 2, 0.5
LEAST_COPIES = 3
_PHONE_OR_IP = r"[+(]?\d(?:[ ().-]{0,2}\d){6,14}"


def contacts(rows: pd.DataFrame) -> pd.DataFrame:
    """The columns of e-mails, phone numbers and accounts, with each one's spellings made equal."""
    found = {}
    for name in rows.columns.difference([*COLUMNS, "link"], sort=False):
        if not cells.is_text(rows[name]) or (sample := cells.spread(rows[name])).empty:
            continue
        if sample.str.fullmatch(r"[^@\s]+@\S+").mean() > 0.5:
            found[name] = rows[name].str.lower().str.replace(r"\+[^@]*|\.", "", regex=True)
        elif sample.str.fullmatch(_PHONE_OR_IP).mean() > 0.5 and sample.str.match(r"\d{4}-\d\d-").mean() < 0.5:
            found[name] = rows[name].str.replace(r"\D", "", regex=True).str[-9:]
        elif sample.str.fullmatch(r"[\w-]{5,}").mean() > 0.9 and rows[name].nunique() > rows[name].count() / 5:
            found[name] = rows[name]
    return pd.DataFrame(found, rows.index)


def bursts(rows: pd.DataFrame, contact: pd.DataFrame, listing: pd.Series) -> Clue:
    """A contact on many listings: on one day and mostly then, where there are dates, for an agency posts steadily."""
    most, sentences = pd.Series(0.0, rows.index), pd.Series(dtype="str")
    is_dated = "date" in rows and rows["date"].dtype.kind == "M"
    for name, values in contact.items():
        count = in_all = listing.groupby(values).transform("nunique")
        if is_dated:
            count = listing.groupby([values, rows["date"].dt.floor("D")]).transform("nunique")
        is_burst = (count >= LEAST_COPIES) & (count >= in_all / 3) & (count > most)
        template = "one of {n:,.0f} listings with the same {what}" + " on one day" * is_dated
        sentences = say(is_burst, template, n=count, what=in_words(name)).combine_first(sentences)
        most = most.mask(is_burst, count)
    return Clue(BURST * rarity(most), sentences)


def copied_text(rows: pd.DataFrame) -> Clue:
    """One description on homes in different places. Its numbers may have been changed."""
    blank = pd.Series(np.nan, rows.index, dtype="str")
    words = cells.as_text(rows.get("description", blank)).str.lower().str.replace(r"[\s!-@]+", "", regex=True)
    where = rows.filter(["region"]) if "region" in rows else rows.filter(COORDINATES).round(1)
    place = pd.Series(row_keys(where), rows.index).where(where.notna().all(axis=1))
    places = place.groupby(words.where(words.str.len() >= 60)).transform("nunique").fillna(0)
    said = say(places > 1, "its description is used in {n:,.0f} different places", n=places)
    return Clue(COPIED_TEXT * rarity(places.where(places > 1)), said)


def copied_details(inputs: pd.DataFrame, price: pd.Series, listing: pd.Series) -> Clue:
    """The same price and details under several ids or accounts."""
    details = row_keys(inputs.drop(columns="date", errors="ignore"))
    count = listing.groupby([details, price]).transform("nunique")
    said = say(count >= LEAST_COPIES, "one of {n:,.0f} listings with the same price and details", n=count)
    return Clue(COPIED_DETAILS * rarity(count.where(count >= LEAST_COPIES)), said)
