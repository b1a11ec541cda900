"""`review_listings`: from a day's export and the verdicts so far to the moderator's sheet."""

from dataclasses import dataclass

import pandas as pd

from analysis_lib.listings.cleaning import unwanted
from analysis_lib.listings.privacy import discreet, discreet_links
from analysis_lib.listings.reading import Reading, Source
from analysis_lib.review.queue import Review
from analysis_lib.review.queue_file import queue_file, with_verdicts
from analysis_lib.wording import Units, money

# The forecast covers about a day's work.
NEXT_CHECKS = 50
# So many links show which words are the portal's own, and which may be a street or a name.
N_LINKS = 2_000


@dataclass
class DailyReview:
    """What `review_listings` gives."""

    sheet: pd.DataFrame
    queue: pd.DataFrame
    review: Review
    units: Units

    @property
    def unchecked(self) -> pd.DataFrame:
        """The rows of the sheet that await a check, most suspect first."""
        return self.sheet.query("verdict == '' and score >= 0")

    def cards(self, n: int, show_text: bool = False) -> pd.DataFrame:
        """The first `n` unchecked listings, as text for a page. Personal ids and links need `show_text`."""
        top = self.unchecked.head(n)
        ids, links = top["listing_id"].astype("str"), top["link"].astype("str")
        if not show_text:
            ids = ids.where(ids == discreet(ids.to_frame())["listing_id"])
            others = self.sheet.head(n + N_LINKS)
            is_personal = discreet_links(others["link"], others).isna() & links.notna()
            links = links.mask(is_personal, "only in review_queue.csv, as it may hold an address")
        names = ("Listing " + ids).fillna("Row " + top["source_row"].astype("str"))
        shown = {
            "listing": [f"{rank}. {name}" for rank, name in enumerate(names, 1)],
            "link": links,
            "asks": top["price"].map(lambda price: money(price, self.units), na_action="ignore"),
            "score": [f"{row.score:.2f}, {row.kind}".rstrip(", ") for row in top.itertuples()],
            "reasons": top["reasons"].str.replace("; ", ";\n"),
            "repeats": top["repeats"].map("listed {:,} times".format).where(top["repeats"] > 1),
        }
        return pd.DataFrame(shown).astype("str").fillna("").reset_index(drop=True)

    def past_checks(self) -> pd.DataFrame:
        """How many listings were checked and how many proved fake, of those still listed and those that have gone."""
        listed = self.sheet["label"]
        gone = self.review.labels[self.queue.index < 0]
        groups = {"Still listed": listed, "Gone since": gone, "All": pd.concat([listed, gone])}
        counts = [labels.agg(["count", "sum", "mean"]).to_numpy() for labels in groups.values()]
        return pd.DataFrame(counts, pd.Index(groups, name="listings"), ["checked", "fake", "share"])

    def summary(self) -> tuple[str, dict[str, float | None]]:
        """The state of the queue, as sentences and as figures."""
        checked, fakes, _ = self.past_checks().loc["All"]
        unchecked = self.unchecked
        upcoming = unchecked["score"].head(NEXT_CHECKS)
        answer = f"Of {len(self.sheet):,} listings, {len(unchecked):,} await a check. "
        if checked:
            answer += f"Of the {checked:,.0f} checked so far, {fakes:,.0f} proved fake. "
        else:
            answer += "None has a verdict yet, so there is no telling how many are fake. "
        if checked and len(upcoming):
            answer += f"Expect roughly {upcoming.sum():.0f} fakes in the next {len(upcoming)}. "
        if self.review.calibrated:
            answer += "The score can be read as a probability."
        else:
            answer += "The score ranks the listings, and is not a probability."
        return answer, {
            "listings": len(self.sheet),
            "unchecked": len(unchecked),
            "checked": int(checked),
            "fakes": int(fakes),
            "forecast": upcoming.sum() if checked else None,
        }


def review_listings(
    reading: Reading,
    new: Reading | None = None,
    *,
    verdicts: Source | None = None,
    homes_only: bool = True,
    exclude: dict[str, list[str]] | None = None,
    ignore: list[str] | None = None,
    seed: int = 0,
) -> DailyReview:
    """Rank a file's listings for a moderator, and lay them out as ``review_queue.csv``.

    This adds earlier verdicts to the file's own labels (`with_verdicts`), scores every home
    (`review_queue`), and writes the sheet (`queue_file`). A token or missing price is scored too,
    since a moderator wants to see it.

    Parameters
    ----------
    reading : Reading
        The listings, from `read_source`.
    new : Reading, optional
        Listings to put on the sheet in their place, scored against them. See ``reading.read_alike``.
    verdicts : str, Path or DataFrame, optional
        A checked queue, or a folder of them.
    homes_only : bool
    exclude : dict, optional
        As for `clean`. A listing that these leave out gets the reason in place of a score.
        `exclude` does not apply to `new`.
    ignore : list of str, optional
    seed : int
        As for `review_queue`.

    Returns
    -------
    DailyReview
        Its ``sheet`` is the file's table. Its ``queue`` is `review_queue` of the reading's homes, and then of the
        checked listings that have gone, and ``review`` is the `Review` behind that. For a page, ``cards(n)``
        words the top of the sheet, ``past_checks()`` counts the verdicts and ``summary()`` sums it all up.

    Examples
    --------
    >>> from analysis_lib import read_listings, read_source
    >>> sales = read_listings("king-county").head(500)
    >>> sales.loc[7, "price"] *= 0.2
    >>> review_listings(read_source(sales)).sheet[["source_row", "kind"]].head(1)
       source_row           kind
    7           8  possible bait
    """
    known = with_verdicts(reading, verdicts)
    left_out = unwanted(reading.listings, homes_only, exclude)
    history = known.drop(left_out.index[left_out != ""])
    review = Review(history, "label", ignore=ignore, seed=seed)
    queue = scores = review.queue()
    if new:
        reading = new
        known = with_verdicts(new, verdicts)
        left_out = unwanted(new.listings, homes_only, {})
        scores = Review(history, "label", new=new.listings, ignore=ignore, seed=seed).queue()
    scores = scores.reindex(left_out.index).where(left_out == "")
    scores = scores.fillna({"reasons": "not scored: " + left_out, "kind": ""})
    return DailyReview(queue_file(known.loc[left_out.index], scores, reading.units), queue, review, reading.units)
