"""The page of one run: its parameters, what stands at its top, and what it leaves in its folder."""

import atexit
import gc
import json
import platform
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import HTML, Markdown, display, update_display

from analysis_lib import __version__
from analysis_lib.errors import InputError
from analysis_lib.listings.columns import COLUMNS, FREE_TEXT, RULINGS, UNIT_COLUMNS
from analysis_lib.listings.privacy import discreet
from analysis_lib.listings.reading import Reading
from analysis_lib.listings.screening import FAULTS
from analysis_lib.reporting import outputs
from analysis_lib.reporting.failed_cells import require_no_failures, watch_cells
from analysis_lib.reporting.markup import as_html, as_markdown
from analysis_lib.reporting.page import Page
from analysis_lib.reporting.parameters import shareable
from analysis_lib.spreadsheet import csv_bytes
from analysis_lib.wording import listed

LIBRARIES = ["pandas", "scikit-learn", "lightgbm", "keras", "shap"]
# A fixed id keeps an unchanged run's notebook unchanged.
TOP, WAITING = "answer", "The answer appears here when the last cell has run."
MOST_NAMED_COLUMNS = 20


class RunPage(Page):
    """A `Page` for one run of a notebook. Making it starts the run clean, and keeps a place for the answer.

    Parameters
    ----------
    study : str
        The first part of the default output folder's name.
    parameters : dict
        The run's parameters, from `check_parameters`.

    Examples
    --------
    >>> page = RunPage("mine", {"output_dir": None})
    <IPython.core.display.Markdown object>
    """

    def __init__(self, study: str, parameters: Mapping[str, Any]) -> None:
        super().__init__()
        self.study, self.parameters = study, parameters
        self._notices: dict[str, str] = {}
        self._source: Reading | None = None
        # A browser forgets a display when it reloads, so the cell that starts a run must make it afresh.
        display(Markdown(WAITING), display_id=TOP)
        outputs.check_folder(parameters)
        watch_cells()
        # Otherwise the kernel takes a second or two to sweep memory that it is about to give back.
        atexit.register(gc.freeze)

    def _show_top(self, answer: str) -> None:
        update_display(Markdown("\n\n".join(filter(None, [answer, *self._notices.values()]))), display_id=TOP)

    def take(self, reading: Reading) -> None:
        """Take `reading` as the run's data, which gives the page its units and its folder."""
        self._source, self.units, self._columns = reading, reading.units, {*COLUMNS, *reading.listings}
        # Without results, nothing more is saved until `finish` has run on this data.
        self.files.pop("results.json", None)

    def show_reading(self, reading: Reading) -> None:
        """`take` the run's data, and show how its columns were matched."""
        self.take(reading)
        known = reading.data_set
        if known:
            self.say(f"The data is {known.about.rstrip('.')}. Source: {known.credit}.")
        if known and known.is_bundled and not self.parameters["data"]:
            self._notices["data"] = (
                "**This page uses the bundled King County sales.** Set `data` to a file of your own, "
                "or run `compendium fetch` for the studies' data."
            )
            self._show_top(WAITING)
        # A cell that cannot be read may hold anything, such as an agent's name and number.
        quotes = self.parameters["show_listings"] and self.parameters["show_text"]
        matched = reading.matched if quotes else reading.matched.assign(examples="")
        caption = (
            f"How the {len(reading.listings):,} rows of {known.title if known else _name(reading.source)} were read."
        )
        if matched["unreadable"].any():
            caption += " A price or area of zero counts as unreadable."
        self.table("columns", matched.loc[:, matched.ne("").any()], caption)
        others = [name for name in reading.listings if name not in (*COLUMNS, *RULINGS)]
        if len(others) > MOST_NAMED_COLUMNS:
            others[MOST_NAMED_COLUMNS:] = [f"{len(others) - MOST_NAMED_COLUMNS} more"]
        self.say(f"The file's other columns are kept: {listed(others)}." if others else "", *self._notes(reading))

    def show_new(self, new: Reading) -> None:
        """Say how a file of new listings was read."""
        unreadable = new.matched["unreadable"].loc[lambda counts: counts > 0]
        lost = (f"{count:,} of its {name} cells could not be read." for name, count in unreadable.items())
        self.say(f"The file of new listings has {len(new.listings):,} rows.", *lost, *self._notes(new))

    def _notes(self, reading: Reading) -> list[str]:
        return [note if self.parameters["show_text"] else getattr(note, "discreet", note) for note in reading.notes]

    def show_cleaning(self, left_out: pd.Series) -> None:
        """Show where every row went. Prices that are not the market's are also named at the top."""
        counts = left_out[left_out != ""].value_counts()
        rows = pd.Series({"Read": len(left_out), **counts.add_prefix("Left out: "), "Used": left_out.eq("").sum()})
        account = pd.DataFrame({"listings": rows, "share": rows / len(left_out)}).rename_axis("rows")
        self.table("cleaning", account, "Where every row went.")
        faults = "; ".join(f"{reason} ({count:,})" for reason, count in counts.items() if reason in FAULTS)
        self._notices["faults"] = faults and f"**Left out of all fitting:** {faults}."
        self._show_top(WAITING)

    def show_verdicts(self, claims: Iterable[Any]) -> None:
        """Show each claim with its verdict and its rule."""
        records = pd.DataFrame([claim.as_record() for claim in claims]).rename(columns={"rule": "holds if"})
        table = records[["claim", "verdict", "published", "ours", "holds if"]]
        self.table("claims", table, "The study's claims, held against this data, which is not the authors'.", "cards")

    def show_listings(self, name: str, rows: pd.DataFrame, results: pd.DataFrame, caption: str) -> None:
        """Show a few single listings beside their results, if the parameters allow it."""
        if self.parameters["show_listings"]:
            details = rows.filter(["listing_id", "price", "bedrooms", "area", *FREE_TEXT])
            table = self.discreet(details.loc[results.index]).join(results.loc[:, results.ne("").any()])
            self.table(name, table.set_axis(pd.Index(table.index + 1, name="source_row")), caption)

    def discreet(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows with any text that may be personal hidden, unless `show_text` is true."""
        return rows if self.parameters["show_text"] else discreet(rows)

    def can(self, step: str, rows: pd.DataFrame, *needs: str, least: int = 1) -> bool:
        """Whether at `least` so many rows have the columns that a step needs. If not, say that it is skipped."""
        lacking = [name for name in needs if name not in rows or rows[name].isna().all()]
        if lacking:
            self.say(f"{step} is skipped: there is no usable {listed(lacking, 'or')} column.")
        elif is_short := len(rows[list(needs)].dropna()) < least:
            self.say(f"{step} is skipped: it needs {least} listings with {listed(needs)}.")
        return not (lacking or is_short)

    def save(self, name: str, table: pd.DataFrame, results: pd.DataFrame | None = None) -> None:
        """Add a CSV file to the output folder. Listings with `results` also state their units."""
        if results is not None:
            units = pd.DataFrame({n: self.units[n] for n in UNIT_COLUMNS if self.units.get(n)}, table.index)
            table = table.join(pd.concat([units, results.reindex(table.index)], axis=1), lsuffix=" (file)")
        self._add_file(name, csv_bytes(table))

    def _add_file(self, path: str, content: bytes) -> None:
        """Once the run has its results, each further file is written to its folder at once."""
        super()._add_file(path, content)
        if self._source and "results.json" in self.files:
            require_no_failures()
            parameters = {**self.parameters, "data": str(self._source.source)}
            folder, notes = outputs.publish_run(self.study, parameters, self.files)
            display(Markdown(as_markdown(" ".join([f"Saved in {folder}.", *notes]))), metadata=outputs.LOCAL)

    def finish(
        self, answer: str, headline: Mapping[str, Any], claims: Iterable[Any] = (), **per_row: pd.Series | None
    ) -> None:
        """Put the answer at the top, write the output folder and show the colophon.

        `per_row` are the columns that ``listings.csv`` adds to the listings.
        """
        if (reading := self._source) is None:
            raise InputError("This run has read no data yet. Run every cell from the parameters down.")
        self.files.pop("results.json", None)
        self.save("listings.csv", reading.listings, pd.DataFrame(per_row, reading.listings.index))
        results = {
            "format": 1,
            "study": self.study,
            "data": _name(reading.source),
            "sha256": reading.sha256,
            "answer": answer,
            "headline": json.loads(pd.Series(headline, dtype=object).to_json(double_precision=6)),
            "claims": [claim.as_record() for claim in claims],
        }
        self._add_file("results.json", json.dumps(results, indent=1, ensure_ascii=False).encode() + b"\n")
        self._show_top(f"**The answer.** {as_markdown(answer)}")
        versions = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
        self.say(f"Made with compendium {__version__}, Python {platform.python_version()}, {versions}.")
        self.say(f"SHA-256 of the input: {reading.sha256}.")
        values = shareable({**self.parameters, "data": str(reading.source)}, private=("home", "exclude"))
        values.pop("output_dir", None)
        settings = as_html("\n".join(f"{name} = {value!r}" for name, value in values.items()).replace("Ellipsis", "…"))
        lines = f'<pre style="white-space: pre-wrap">{settings}</pre>'
        display(HTML(f"<details><summary>Parameters of this run</summary>{lines}</details>"))


def _name(source: Any) -> str:
    return "a table" if isinstance(source, pd.DataFrame) else Path(source).resolve().name
