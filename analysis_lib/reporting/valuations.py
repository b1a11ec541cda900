"""The page of the valuer's notebook: the list of values, and a sheet for each home."""

import pandas as pd
from IPython.display import HTML, display

from analysis_lib.listings.columns import COLUMNS
from analysis_lib.listings.reading import Reading
from analysis_lib.reporting.run import RunPage
from analysis_lib.reporting.sheets import sheet_html
from analysis_lib.wording import money

MOST_LISTED = 2_000


class ValuationPage(RunPage):
    """A `RunPage` that also shows valuations.

    Parameters
    ----------
    study, namespace
        As for `RunPage`.

    Examples
    --------
    >>> ValuationPage.answer_here()
    <IPython.core.display.Markdown object>
    """

    def show_values(self, new: Reading, values: pd.DataFrame, date: pd.Timestamp | None, coverage: float) -> None:
        """Every home under its own id, with the list's total."""
        caption = f"{_terms(date, coverage)} The total is {money(values['estimate'].sum(), self.units)}."
        if self.parameters["show_listings"]:
            table = values[["estimate", "low", "high", "confidence", "warning"]].copy()
            table.insert(0, "id", self._names(new.listings.get("listing_id"), new.listings.index.to_series() + 1))
            caption += f" The first {MOST_LISTED:,} are shown." * (len(table) > MOST_LISTED)
            self.table("valuations", table.head(MOST_LISTED).loc[:, table.ne("").any()], caption)
        else:
            self.say(caption, "Each home's value is in valuations.csv.")
        if not isinstance(new.source, pd.DataFrame):
            self.show_new(new)

    def show_sheets(
        self,
        new: Reading,
        values: pd.DataFrame,
        parts: pd.DataFrame,
        similar: pd.DataFrame,
        date: pd.Timestamp | None,
        coverage: float,
    ) -> None:
        """A sheet for each home in `parts`. `similar` is the table of all comparables."""
        homes = new.listings.loc[parts.index]
        names, shown = self._names(homes.get("listing_id"), homes.index.to_series() + 1), self.discreet(homes)
        similar = similar.assign(id=self._names(similar.get("comparable_id"), similar["comparable"]))
        # Of the file's own columns, a sheet has those that the valuer uses and that need no hiding.
        own = [name for name in shown if name in COLUMNS or (name in parts and shown[name].equals(homes[name]))]
        notes = [_terms(date, coverage), *(self._notes(new) if isinstance(new.source, pd.DataFrame) else ())]
        for row in parts.index:
            theirs = similar[similar["source_row"] == row + 1]
            sheet = sheet_html(
                names[row], shown.loc[[row], own], values.loc[row], parts.loc[row], theirs, notes, self.units
            )
            display(HTML(sheet))

    def _names(self, ids: pd.Series | None, rows: pd.Series) -> pd.Series:
        """Each listing's id or, if it has none that may be shown, its row."""
        by_row = "row " + rows.astype("str")
        return (
            by_row if ids is None else ids.where(self.discreet(ids.to_frame("listing_id"))["listing_id"] == ids, by_row)
        )


def _terms(date: pd.Timestamp | None, coverage: float) -> str:
    when = f"Valued at {date:%Y-%m-%d}" if date else "Valued at the history's prices, which have no dates"
    return f"{when}, with intervals that should hold {coverage:.0%} of prices."
