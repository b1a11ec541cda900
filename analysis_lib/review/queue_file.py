"""`review_queue.csv`: the moderator's sheet, and the verdicts that come back in it."""

from pathlib import Path

import numpy as np
import pandas as pd

from analysis_lib.errors import InputError
from analysis_lib.listings.columns import ORIGINAL_ROW, QUEUE_COLUMNS, QUEUE_DATE, RULINGS
from analysis_lib.listings.identity import link_column, listing_numbers
from analysis_lib.listings.labels import own_labels
from analysis_lib.listings.reading import Reading, Source, read_source
from analysis_lib.progress import step
from analysis_lib.wording import Units

FIRST = pd.Index(
    ["source_row", "verdict", "score", "kind", "reasons", "listing_id", "link", "price", "expected_price", "repeats"]
)


@step("Writing the queue")
def queue_file(listings: pd.DataFrame, queue: pd.DataFrame, units: Units = None) -> pd.DataFrame:
    """Lay out the moderator's sheet: one row a listing, most suspect first, and the checked ones last.

    Parameters
    ----------
    listings : DataFrame
        The listings to put on the sheet. Those with a ``label`` count as checked.
    queue : DataFrame
        Their scores, from `review_queue`.
    units : dict, optional
        The ``currency`` and ``area_unit`` for the sheet to state, such as a reading's ``units``.

    Returns
    -------
    DataFrame
        Of a listing's rows the most suspect stands for all, and ``repeats`` counts them.
        ``queue_date`` is the time of writing, which tells later runs whose verdict is the latest.

    Examples
    --------
    >>> listings = pd.DataFrame({"listing_id": ["a", "b", "b"], "price": [5, 7, 7], "label": [1, None, None]})
    >>> queue_file(listings, pd.DataFrame({"score": [0.9, 0.2, 0.2]}))[["listing_id", "verdict", "repeats"]]
      listing_id verdict  repeats
    1          b                2
    0          a     yes        1
    """
    sheet = listings.rename(columns={link_column(listings): "link"} | {n: f"{n} (file)" for n in QUEUE_COLUMNS})
    is_numbered = listings.index.is_unique and listings.index.dtype.kind == "i"
    position = (listings.index if is_numbered else np.arange(len(listings))) + 1
    number = listing_numbers([listings])[0]
    labels = own_labels(listings).groupby(number).transform("last")
    sheet = sheet.assign(
        **queue,
        **{name: unit for name, unit in (units or {}).items() if unit},
        source_row=sheet.pop(ORIGINAL_ROW).astype("Int64") if ORIGINAL_ROW in sheet else position,
        verdict=labels.map({1: "yes", 0: "no"}).astype("str").fillna(""),
        repeats=np.bincount(number)[number],
    )
    if "label" in sheet:
        sheet["label"] = labels
    sheet[QUEUE_DATE] = pd.Timestamp.now("UTC").strftime("%Y-%m-%dT%H:%M:%SZ")
    order = np.lexsort([-sheet["score"], labels.notna()])
    sheet = sheet.iloc[order[~pd.Series(number[order]).duplicated()]]
    return sheet.reindex(columns=FIRST.union(sheet.columns.difference(RULINGS, sort=False), sort=False))


@step("Matching the verdicts")
def with_verdicts(listings: pd.DataFrame | Reading, verdicts: Source | None) -> pd.DataFrame:
    """Label today's listings with earlier verdicts, and add the checked listings that have since gone.

    Parameters
    ----------
    listings : DataFrame or Reading
        Today's export. A verdict overrules its own ``label``. Given what `read_source` returns, the
        verdicts are read with the same ``words``, and refused if they are in other units.
    verdicts : str, Path, DataFrame or None
        A checked queue, or a folder of them, which may still be empty.

    Returns
    -------
    DataFrame
        The listings under their own index, then those that have gone, under -1, -2 and so on.
        ``label`` is 1 for a fake, 0 for a genuine listing and missing where nobody has checked.

    Examples
    --------
    >>> today = pd.DataFrame({"listing_id": ["a7", "b8"], "price": [500.0, 700.0]})
    >>> checked = pd.DataFrame({"listing_id": ["b8", "c9"], "price": [750, 200], "label": ["no", "yes"]})
    >>> with_verdicts(today, checked)
       listing_id  price  label
     0         a7  500.0    NaN
     1         b8  700.0    0.0
    -1         c9  200.0    1.0
    """
    units, words = {}, None
    if isinstance(listings, Reading):
        listings, units, words = listings.listings, listings.units, listings.options["words"]
    listings = listings.assign(label=own_labels(listings))
    if verdicts is None or _is_empty_folder(verdicts):
        return listings
    checked = read_source(verdicts, words=words)
    past = checked.listings
    if "label" not in past:
        raise InputError("verdicts has no verdict column. Give a checked review_queue.csv, or a folder of them.")
    if past.filter(["listing_id", "link", "price"]).empty:
        raise InputError("verdicts has no listing_id, link or price, so its listings cannot be found in the data.")
    for name, unit in units.items():
        if unit and checked.units[name] not in (None, unit):
            raise InputError(f"The verdicts are in {checked.units[name]} and the listings in {unit}.")

    own, earlier = listing_numbers([listings, past])
    past = past.assign(label=own_labels(past)).set_axis(earlier).dropna(subset="label")
    past = past[~past.index.duplicated(keep="last")]
    listings["label"] = past["label"].reindex(own).set_axis(listings.index).fillna(listings["label"])
    # A bare list of ids and verdicts says nothing of the listings that have gone.
    gone = past.drop(own, errors="ignore") if "price" in past else past[:0]
    gone = gone.rename(columns={"link": link_column(listings)}).filter(listings.columns)
    return pd.concat([listings, gone.set_axis(-1 - np.arange(len(gone)))]) if len(gone) else listings


def _is_empty_folder(source: Source) -> bool:
    if isinstance(source, pd.DataFrame):
        return False
    folder = Path(source).expanduser()
    return folder.is_dir() and not any(folder.glob("[!.]*"))
