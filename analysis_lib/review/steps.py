"""The steps that only the moderator's notebook uses: its list, its tables and its answer."""

from typing import Any

import pandas as pd
from sklearn.metrics import average_precision_score

from analysis_lib.listings.labels import n_in_rarer_class
from analysis_lib.listings.privacy import discreet, discreet_links
from analysis_lib.listings.screening import FAULTS
from analysis_lib.review.evaluation import false_alarms, replay
from analysis_lib.review.queue import Review
from analysis_lib.review.wording import in_words, quotable
from analysis_lib.wording import Units, money

__all__ = [
    "answer", "average_precisions", "checked_scores", "false_alarms", "headline", "most_affected",
    "past_checks", "replay", "reviewable", "set_aside", "todays_list", "with_unscored",
]  # fmt: skip
NEXT_CHECKS = 50
LEAST_TO_JUDGE = 10


def reviewable(listings: pd.DataFrame, left_out: pd.Series) -> pd.DataFrame:
    """The listings in use, and those left out for their price alone: a token price is what a moderator wants to see."""
    return listings[left_out.reindex(listings.index, fill_value="").isin(["", *FAULTS])]


def with_unscored(queue: pd.DataFrame, left_out: pd.Series) -> pd.DataFrame:
    """A row for every listing in `left_out`. One that is not in the queue gets the reason in place of a score."""
    whole = queue.reindex(left_out.index).fillna({"reasons": "not scored: " + left_out, "kind": ""})
    whole.attrs = queue.attrs
    return whole


def _unchecked(sheet: pd.DataFrame) -> pd.DataFrame:
    return sheet[sheet["verdict"].eq("") & sheet["score"].notna()]


def todays_list(sheet: pd.DataFrame, top_n: int, show_text: bool, units: Units) -> pd.DataFrame:
    """The first unchecked listings of the sheet, as text for a page."""
    top = _unchecked(sheet).head(top_n)
    ids, links = top["listing_id"].astype("str"), top["link"].astype("str")
    if not show_text:
        ids = ids.where(ids == discreet(ids.to_frame())["listing_id"])
        others = sheet.head(max(top_n, 2_000))
        links = discreet_links(others["link"], others)[top.index].astype("str")
        links = links.mask(links.isna() & top["link"].notna(), "only in review_queue.csv, as it may hold an address")
    names = ("Listing " + ids).fillna("Row " + top["source_row"].astype("str"))
    shown = {
        "listing": [f"{rank}. {name}" for rank, name in enumerate(names, 1)],
        "link": links,
        "asks": top["price"].map(lambda price: money(price, units), na_action="ignore"),
        "score": [f"{row.score:.2f}, {row.kind}".rstrip(", ") for row in top[["score", "kind"]].itertuples()],
        "reasons": top["reasons"].str.replace("; ", ";\n"),
        "repeats": top["repeats"].map("listed {:,} times".format).where(top["repeats"] > 1),
    }
    return pd.DataFrame(shown).astype("str").fillna("").reset_index(drop=True)


def past_checks(sheet: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """The verdicts so far, on listings that are still there and on those that have gone."""
    verdicts = {
        "Still listed": sheet["verdict"].map({"yes": 1, "no": 0}).astype(float),
        "Gone since": known["label"][known.index < 0],
    }
    table = pd.DataFrame({name: {"checked": own.count(), "fake": own.sum()} for name, own in verdicts.items()}).T
    table.loc["All"] = table.sum()
    return table.assign(share=table["fake"] / table["checked"]).rename_axis("listings")


def checked_scores(review: Review, queue: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """The checked listings' scores by each method, and their labels. Both are empty if too few to judge by."""
    labels = review.labels.dropna()
    labels = labels if n_in_rarer_class(labels) >= LEAST_TO_JUDGE else labels[:0]
    scores = {"Chance": 0, "Checks alone": review.scores(), "With verdicts": queue["score"].to_numpy()}
    return pd.DataFrame(scores).loc[labels.index], labels


def average_precisions(scores: pd.DataFrame, labels: pd.Series) -> pd.Series:
    found = {name: average_precision_score(labels, score) for name, score in scores.items() if len(labels)}
    return pd.Series(found, name="average precision", dtype=float).rename_axis("method")


def most_affected(alarms: pd.DataFrame, show_text: bool) -> pd.DataFrame:
    """For each column, its three groups with the highest rates and its largest, under names that a page may show."""
    parts = []
    for name, own in alarms.groupby("column", sort=False):
        groups = own["group"].infer_objects().rename(name)
        names = groups.astype("str") if show_text else quotable(groups)
        names = names.fillna(pd.Series([f"hidden {i + 1}" for i in range(len(own))], own.index))
        shown = own.index[:3].union([own["honest"].idxmax()])
        parts.append(own.assign(column=in_words(name), group=names.where(groups.notna(), "blank")).loc[shown])
    return pd.concat(parts, ignore_index=True) if parts else alarms


def set_aside(queue: pd.DataFrame) -> str:
    unused = "; ".join(f"{name}, which {why}" for name, why in queue.attrs["dropped"].items())
    return f"Set aside: {unused}." * bool(unused)


def headline(sheet: pd.DataFrame, past: pd.DataFrame, precisions: pd.Series, days: pd.DataFrame) -> dict[str, Any]:
    """The run's figures. Without a verdict nothing says how common fakes are, so there is no forecast."""
    unchecked, (checked, fakes) = _unchecked(sheet), past.loc["All", ["checked", "fake"]]
    return {
        "listings": len(sheet),
        "unchecked": len(unchecked),
        "checked": int(checked),
        "fakes": int(fakes),
        "forecast": float(unchecked["score"].head(NEXT_CHECKS).sum()) if checked else None,
        **precisions.add_prefix("average precision: "),
        **({"found in the replay": float(days["found"].sum()), "days replayed": len(days)} if len(days) else {}),
    }


def answer(figures: dict[str, Any], is_calibrated: bool, per_day: int) -> str:
    unchecked, checked = figures["unchecked"], figures["checked"]
    sentences = [f"Of {figures['listings']:,} listings, {unchecked:,} await a check."]
    if not checked:
        sentences.append("None has a verdict yet, so there is no telling how many are fake.")
    else:
        sentences.append(f"Of the {checked:,} checked so far, {figures['fakes']:,} proved fake.")
    if checked and unchecked:
        sentences.append(f"Expect roughly {figures['forecast']:.0f} fakes in the next {min(unchecked, NEXT_CHECKS)}.")
    if days := figures.get("days replayed"):
        sentences.append(
            f"A simulated moderator who starts with no verdicts finds {figures['found in the replay']:,.0f} fakes "
            f"in {days} days of {per_day:,} checks."
        )
    meaning = "can be read as a probability" if is_calibrated else "ranks the listings, and is not a probability"
    return " ".join([*sentences, f"The score {meaning}."])
