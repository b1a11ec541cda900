"""The page of the valuer's notebook: the list of values, and a sheet for each home."""

import pandas as pd
from IPython.display import HTML, display

from analysis_lib.listings.columns import COLUMNS
from analysis_lib.listings.reading import Reading
from analysis_lib.reporting.run import RunPage
from analysis_lib.reporting.sheets import sheet_html
from analysis_lib.wording import money

# A longer table would make the page slow to open.
MOST_LISTED = 2_000


class ValuationPage(RunPage):
    """A `RunPage` that also shows valuations.

    Parameters
    ----------
    study, parameters
        As for `RunPage`.

    Examples
    --------
    >>> page = ValuationPage("value", {"coverage": 0.9})
    <IPython.core.display.Markdown object>
    """

    def show_values(self, new: Reading, values: pd.DataFrame) -> None:
        """Every home under its own id, with the list's total. `new` and `values` are those of `appraise`."""
        caption = f"{self._terms(values)} The total is {money(values['estimate'].sum(), self.units)}."
        if self.parameters["show_listings"]:
            table = values[["estimate", "low", "high", "confidence", "warning"]]
            table.insert(0, "id", self._names(new.listings.get("listing_id"), values.index + 1))
            if len(table) > MOST_LISTED:
                caption += f" The first {MOST_LISTED:,} are shown."
            self.table("valuations", table.head(MOST_LISTED).loc[:, table.ne("").any()], caption)
        else:
            self.say(caption, "Each home's value is in valuations.csv.")
        if not isinstance(new.source, pd.DataFrame):
            self.show_new(new)

    def show_sheets(self, new: Reading, values: pd.DataFrame, similar: pd.DataFrame, parts: pd.DataFrame) -> None:
        """A sheet for each home in `parts`, from `Valuer.explain`. `similar` is the table of all comparables."""
        homes = new.listings.loc[parts.index]
        names, shown = self._names(homes.get("listing_id"), homes.index + 1), self.discreet(homes)
        similar = similar.assign(id=self._names(similar.get("comparable_id"), similar["comparable"]))
        # Of the file's own columns, a sheet has those that the valuer uses and that need no hiding.
        own = [name for name in shown if name in COLUMNS or (name in parts and shown[name].equals(homes[name]))]
        notes = [self._terms(values)]
        if isinstance(new.source, pd.DataFrame):
            notes += self._notes(new)
        for row, name in zip(parts.index, names, strict=True):
            theirs = similar[similar["source_row"] == row + 1]
            sheet = sheet_html(name, shown.loc[[row], own], values.loc[row], parts.loc[row], theirs, notes, self.units)
            display(HTML(sheet))

    def _names(self, ids: pd.Series | None, rows: pd.Series | pd.Index) -> pd.Series | pd.Index:
        """Each listing's id or, if it has none that may be shown, its row."""
        by_row = "row " + rows.astype("str")
        if ids is None:
            return by_row
        return ids.where(self.discreet(ids.to_frame("listing_id"))["listing_id"] == ids, by_row)

    def _terms(self, values: pd.DataFrame) -> str:
        date = values["valuation_date"].iloc[0]
        when = f"at {date:%Y-%m-%d}" if date else "at the history's prices, which have no dates"
        return f"Valued {when}, with intervals that should hold {self.parameters['coverage']:.0%} of prices."
