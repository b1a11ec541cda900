"""Tables that take more than a line to lay out."""

from collections.abc import Mapping

import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.columns import COLUMNS, FREE_TEXT, ORIGINAL_ROW, QUEUE_COLUMNS
from analysis_lib.reporting.words import label

MOST_CODES = 5


def queue_file(listings: pd.DataFrame, queue: pd.DataFrame) -> pd.DataFrame:
    """The moderator's sheet, most suspect first. With verdicts filled in, it is a run's data."""
    is_link = (
        name
        for name in listings
        if cells.is_text(listings[name]) and cells.spread(listings[name]).str.match("https?://").mean() > 0.5
    )
    sheet = listings.rename(columns={name: f"{name} (file)" for name in QUEUE_COLUMNS})
    if "link" not in sheet:
        sheet = sheet.rename(columns={next(is_link, None): "link"})
    units = {name: listings.attrs[name] for name in ("currency", "area_unit") if listings.attrs.get(name)}
    source_row = sheet.pop(ORIGINAL_ROW).astype("Int64") if ORIGINAL_ROW in sheet else listings.index + 1
    sheet = sheet.join(queue).assign(source_row=source_row, verdict="", **units)
    first = ["source_row", "verdict", "score", "kind", "reasons", "listing_id", "link", "price", "expected_price"]
    sheet = sheet.reindex(columns=[*first, *sheet.columns.difference(first, sort=False)])
    return sheet.sort_values("score", ascending=False, kind="stable")


def glimpse(rows: pd.DataFrame, results: pd.DataFrame, show_text: bool, n: int = 5) -> pd.DataFrame:
    """The first `n` results beside a few details. Addresses and descriptions only if asked for."""
    details = ["price", "bedrooms", "area", *FREE_TEXT * show_text]
    shown = rows[[name for name in COLUMNS if name in details and name in rows]]
    results = results.head(n)
    table = shown.join(results.loc[:, results.ne("").any()], how="right")
    return table.set_axis(pd.Index(table.index + 1, name="source_row"))


def category_codes(codes: Mapping[str, pd.Index]) -> pd.DataFrame:
    """Each coded attribute with its first few codes."""

    def some(values: pd.Index) -> str:
        more = f"; and {len(values) - MOST_CODES:,} more" * (len(values) > MOST_CODES)
        return "; ".join(f"{code} = {value}" for code, value in enumerate(values[:MOST_CODES])) + more

    return pd.DataFrame({"attribute": map(label, codes), "codes": map(some, codes.values())})


def all_codes(codes: Mapping[str, pd.Index]) -> pd.DataFrame:
    rows = [(name, code, value) for name, values in codes.items() for code, value in enumerate(values)]
    return pd.DataFrame(rows, columns=["attribute", "code", "value"])


def descriptive(coded: pd.DataFrame) -> pd.DataFrame:
    return coded.agg(["mean", "std", "min", "median", "max"]).rename(index={"std": "sd"}).rename_axis("statistic")


def gaps_filled(read: pd.DataFrame, completed: pd.DataFrame, attributes: list[str]) -> pd.DataFrame:
    """Per attribute, where its values come from."""
    in_file, known = read.reindex(columns=attributes).count(), completed[attributes].count()
    table = pd.DataFrame(
        {
            "in the file": in_file,
            "from text or gazetteer": known - in_file,
            "typical value or unknown": len(read) - known,
        }
    )
    return table.rename(index=label).rename_axis("attribute")


def mean_and_sd(scores: pd.DataFrame, levels: list[str]) -> pd.DataFrame:
    """Scores over folds, as "mean ± SD"."""
    groups = scores.groupby(levels, sort=False)
    mean, sd = groups.mean(), groups.std()
    specs = {name: ",.0f" if mean[name].abs().max() > 100 else "z.3f" for name in mean}
    text = {
        name: [
            f"{m:{spec}}\u00a0±\u00a0{s:{spec}}".replace("nan", "–") for m, s in zip(mean[name], sd[name], strict=True)
        ]
        for name, spec in specs.items()
    }
    return pd.DataFrame(text, mean.index)


def queue_kinds(queue: pd.DataFrame, head: pd.DataFrame) -> pd.DataFrame:
    """How many listings are of each kind, in the whole queue and at its head."""
    counts = {"all listings": queue["kind"].value_counts(), f"top {len(head)}": head["kind"].value_counts()}
    return pd.DataFrame(counts).fillna(0).rename(index={"": "none of these"}).rename_axis("kind")
