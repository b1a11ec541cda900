"""Keeping addresses, names, phone numbers and e-mails off a page."""

import pandas as pd

from analysis_lib.listings.columns import CATEGORIES, FREE_TEXT

_CONTACT = r"@|\+\d[\d ().-]{7}|\d{2,4}[ .)-]{1,2}\d{3,4}[ .-]\d{3,4}|^0\d{8}"
# A house number before two words or after one: "12 High St" and "Calle Mayor 3, Madrid", but not "Ward 8".
_LETTER = r"[^\s\d,.()/-]"
_STREET = "|".join(
    [
        rf"^\d+[a-zA-Z/-]?\d*,? {_LETTER}+\.? {_LETTER}",
        rf"{_LETTER}{{3}} {_LETTER}+,? \d{{1,4}}[a-zA-Z]?,|{_LETTER}{{3}} {_LETTER}+,? \d{{1,3}}[a-zA-Z]?$",
        rf"{_LETTER}{{9}} \d{{1,4}}[a-zA-Z]?,",
        r"^[Nn]o\.? ?\d",
    ]
)
# An e-mail, a number to dial, or a house number beside two words.
_WORD, _GAP = r"[^\x00-@\[-`{-~]+", r"(?:[-_+]|%20)"
_IN_LINK = rf"@|%40|%2b\d|phone|tel=|\d[a-z]?(?:{_GAP}{_WORD}){{2}}|(?:{_WORD}{_GAP}){{2}}\d{{1,4}}(?:\D|$)"


def discreet(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows without addresses and descriptions, and with a number for any text that may be personal.

    Nothing tells a name from any other word, so only our own categories and the id keep their text.

    >>> discreet(pd.DataFrame({"region": ["Carlton", "12 High St"], "by": ["A. Person"] * 2}, dtype="str"))
         region        by
    0   Carlton  hidden 1
    1  hidden 2  hidden 1
    """
    rows = rows.drop(columns=FREE_TEXT, errors="ignore")
    for name, text in rows.select_dtypes("string").items():
        is_personal = text.notna()
        if name in (*CATEGORIES, "offer", "listing_id"):
            is_personal = text.str.contains(_CONTACT if name != "listing_id" else r"@|^\+|^0\d{9,10}$")
        if name in ("region", "listing_id"):
            is_personal |= text.str.contains(_STREET)
        rows[name] = text.mask(is_personal, "hidden " + pd.Series(text.factorize()[0] + 1, text.index).astype("str"))
    return rows


def discreet_links(links: pd.Series, rows: pd.DataFrame) -> pd.Series:
    """The links, and missing where one may spell out an address, a name or a contact.

    A path may hold numbers, the words that many links have, and the `rows`' regions and types.

    >>> links = pd.Series(["https://example.org/room/7", "https://example.org/room/12-high-st"])
    >>> discreet_links(links, pd.DataFrame()).tolist()
    ['https://example.org/room/7', nan]
    """
    paths = links.astype("str").str.lower().str.extract(r"^https?://[^/@?#]+(.*)$")[0]
    words = paths.str.replace(r"%20|_", "-", regex=True).str.findall(r"\b[^\W\d]{3,}\b").explode().dropna()
    places = discreet(rows.filter(["region", "property_type"]).drop_duplicates()).stack().dropna().astype("str")
    is_plain = words.map(words.value_counts()).gt(len(links) / 5) | words.isin(places.str.lower().str.split().explode())
    is_personal = paths.isna() | paths.str.contains(_IN_LINK) | paths.index.isin(words.index[~is_plain])
    return links.mask(is_personal)
