"""Filling gaps as the Malaysia paper does: from the description, and then from the address."""

from functools import partial

import pandas as pd

from analysis_lib.listings.lexicon import lexicon
from analysis_lib.listings.titles import area_in, count_in
from analysis_lib.studies.malaysia.gazetteer import fill_places
from analysis_lib.wording import Units

CATEGORY_PATTERNS = {
    "tenure": {"Freehold": r"free ?hold|pegangan bebas|milik kekal", "Leasehold": r"lease ?hold|pajakan"},
    "furnishing": {
        "Unfurnished": r"unfurnished|not furnished|tanpa perabot",
        "Partly Furnished": r"(?:partly|partially|semi)[ -]furnished|separa perabot",
        "Fully Furnished": r"fully[ -]furnished|perabot lengkap",
    },
}
# A full stop ends a clause, unless it shortens "sq. ft".
CLAUSE_END = r"[,;!] |(?<!sq)\. |[\n|•]"


def fill_gaps(listings: pd.DataFrame, units: Units) -> tuple[pd.DataFrame, str]:
    """Fill blank cells from each listing's own text. Returns the listings, and a sentence on the gazetteer's success.

    The description gives rooms, parking, floor area, tenure and furnishing. The address gives the state and the
    coordinates of its town. `units` says whether the file's areas are known to be in square metres.
    """
    if "description" not in listings:
        return fill_places(listings)
    text, found = listings["description"].str.lower(), {}
    readers = {name: partial(count_in, role=name) for name in ("bedrooms", "bathrooms", "parking")}
    # Square metres must not be mixed into a column whose unit is unknown.
    if "area" not in listings or (units and units["area_unit"]):
        readers["area"] = partial(area_in)
    for name, read in readers.items():
        # Each clause is read as the reader reads a title, and the first that gives the number counts.
        is_blank = listings.reindex(columns=[name])[name].isna()
        clauses = text[is_blank].str.split(CLAUSE_END).explode().astype("str")
        clauses = clauses[clauses.str.contains(r"\d")]
        values = read(clauses.reset_index(drop=True), lexicon())
        found[name] = values.groupby(clauses.index).first()
    for name, patterns in CATEGORY_PATTERNS.items():
        spelled = {value.lower(): value for value in listings.get(name, text[:0]).dropna().unique()}
        cases = [(text.str.contains(pattern), spelled.get(value.lower(), value)) for value, pattern in patterns.items()]
        found[name] = pd.Series(index=text.index, dtype="str").case_when(cases)
    filled = {
        name: listings.get(name, values).combine_first(values) for name, values in found.items() if values.count()
    }
    return fill_places(listings.assign(**filled))
