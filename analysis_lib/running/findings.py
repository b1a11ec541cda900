"""The stored results, as the pages' tables, plots and numbers."""

import html
import json
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

import pandas as pd

from analysis_lib.listings.registry import data_sets
from analysis_lib.models.validation import Estimate
from analysis_lib.plots.replications import forest
from analysis_lib.plots.style import use_style
from analysis_lib.reporting.markup import as_html, as_markdown, as_png, image_html, markdown_table
from analysis_lib.running.replications import read_plan
from analysis_lib.running.runs import STORED, read_runs
from analysis_lib.studies.claims import VERDICTS

type Results = dict[str, Any]
HOLDS, UNTESTED = VERDICTS[True], VERDICTS[None]


def _chapter(project: Path, name: str) -> Results:
    return json.loads((project / STORED / f"{name}.json").read_bytes())


def _title(market: str) -> str:
    return data_sets()[market].title if market in data_sets() else market


@cache
def _replicated(project: Path, study: str) -> dict[str, list[Results]]:
    """Each market's results, one for each seed. The study's own markets come first."""
    found: dict[str, list[Results]] = {}
    for each in read_plan(project).replications(study):
        if (project / each.path).is_file():
            found.setdefault(each.market, []).append(json.loads((project / each.path).read_bytes()))
    return found


def _claims(project: Path, study: str) -> dict[str, dict[str, list[Results]]]:
    """By a claim's key and then by market, what each seed found."""
    found: dict[str, dict[str, list[Results]]] = {}
    for market, seeds in _replicated(project, study).items():
        for claim in (claim for results in seeds for claim in results["claims"]):
            found.setdefault(claim["key"], {}).setdefault(market, []).append(claim)
    return found


def _votes(seeds: list[Results]) -> list[bool]:
    return [claim["verdict"] == HOLDS for claim in seeds if claim["verdict"] != UNTESTED]


def _badge(votes: list[bool]) -> str:
    kind, text = "mixed", f"{sum(votes)} of {len(votes)}"
    if len(set(votes)) < 2:
        kind, text = ("cannot", "no test") if not votes else ("holds", "yes") if votes[0] else ("does", "no")
    return f'<span class="verdict {kind}">{text}</span>'


def _cell(title: str, seeds: list[Results]) -> str:
    """The verdict of all the seeds, over the first seed's effect and its interval."""
    effect, figures = seeds[0]["effect"] if _votes(seeds) else None, ""
    if effect:
        digits = 1 if abs(effect["value"]) >= 2 else 2 if "%" in effect["measure"] else 3
        value, low, high = (f"{effect[part]:z.{digits}f}".replace("-", "−") for part in ("value", "low", "high"))
        figures = f"<b>{value}</b><small>{low} to {high}</small>"
    return f'<td data-market="{html.escape(title)}">{_badge(_votes(seeds))}{figures}</td>'


def grid_of_claims(project: Path, study: str) -> str:
    """A row for each claim, and a column for each market that can run the study."""
    markets = {
        name: _title(name) if seeds[0]["most_rows"] else f"{_title(name)} ★"
        for name, seeds in _replicated(project, study).items()
        if seeds[0]["claims"]
    }
    head = "".join(f'<th scope="col">{as_html(title)}</th>' for title in markets.values())
    bodies = []
    for key, by_market in _claims(project, study).items():
        claims = [claim for seeds in by_market.values() for claim in seeds]
        measure = next((claim["effect"]["measure"] for claim in claims if claim["effect"]), "")
        name = f'<a href="#claim-{key}">{as_html(claims[0]["claim"])}</a> <small>{as_html(measure)}</small>'
        cells = "".join(_cell(title, by_market.get(market, [])) for market, title in markets.items())
        bodies.append(
            f'<tbody><tr><th scope="rowgroup" colspan="{len(markets)}">{name}</th></tr><tr>{cells}</tr></tbody>'
        )
    return f'<table class="claims"><thead><tr>{head}</tr></thead>{"".join(bodies)}</table>'


def forest_plot(project: Path, names: str) -> str:
    """For a study and a claim's key, each market's and seed's effect. Nothing, if under two markets test it."""
    study, key = names.split()
    by_market = _claims(project, study)[key]
    rows = [
        {"market": _title(market), "holds": claim["verdict"] == HOLDS, **claim["effect"]}
        for market, seeds in by_market.items()
        for claim in seeds
        if claim["effect"] and claim["verdict"] != UNTESTED
    ]
    if len({row["market"] for row in rows}) < 2:
        return ""
    use_style()
    figure, text = forest(pd.DataFrame(rows)), next(iter(by_market.values()))[0]["claim"]
    caption = f"“{text}”: a dot and a 95% interval for each seed. The dashed line is the rule's."
    image = image_html(as_png(figure), f"{text}. {figure.get_label()}")
    return f'<figure class="result">{image}<figcaption>{as_html(caption)}</figcaption></figure>'


def scorecard(project: Path, study: str) -> str:
    """Each claim with its rule and published figure, each chapter's finding, and its forest plot."""
    claims = _claims(project, study)
    found: dict[str, list[tuple[str, Results]]] = {key: [] for key in claims}
    for run in read_runs(project):
        results = _chapter(project, run.name)
        for claim in results["claims"] if results["study"] == study else ():
            link = f"[{as_markdown(_title(results['data']))}](runs/{run.name}.ipynb)"
            # A claim that 0.1.0 stored has no key.
            found.setdefault(claim.get("key", claim["claim"]), []).append((link, claim))
    blocks = []
    for key, chapters in found.items():
        replicated = [seeds[0] for seeds in claims.get(key, {}).values()]
        first = replicated[0] if replicated else chapters[0][1]
        rows = [[link, as_markdown(claim["ours"]), _badge(_votes([claim]))] for link, claim in chapters]
        blocks += [
            f'<h3 id="claim-{html.escape(key)}">{as_html(first["claim"])}</h3>',
            as_markdown(f"Published: {first['published']}. Holds if {first['rule']}."),
            markdown_table(["Chapter", "Finding", "Holds?"], rows) if rows else "",
            forest_plot(project, f"{study} {key}") if replicated else "",
        ]
    return "\n\n".join(blocks)


def _mean(seeds: list[Results], name: str, form: str) -> str:
    figures = [own["headline"][name] for own in seeds if own["headline"].get(name) is not None]
    return format(mean(figures), form).replace("-", "−") if figures else "–"


def means(project: Path, lines: str) -> str:
    """A table of markets. After the study, each line is a column: ``header | headline figure | format``."""
    study, *rest = lines.splitlines()
    columns = [line.split(" | ") for line in rest]
    rows = [
        [_title(market), *(_mean(seeds, name, form) for _, name, form in columns)]
        for market, seeds in _replicated(project, study).items()
    ]
    return markdown_table(
        ["Market", *(column[0] for column in columns)], [row for row in rows if set(row[1:]) != {"–"}]
    )


def result(project: Path, text: str) -> str:
    """``chapter | headline figure | format``, or ``study market | ...`` for the mean over the seeds."""
    source, name, form = text.split(" | ")
    first, _, market = source.partition(" ")
    figure = _mean(_replicated(project, first)[market] if market else [_chapter(project, first)], name, form)
    if figure == "–":
        raise KeyError(f"{source} has no headline figure {name!r}")
    return figure


def effect(project: Path, text: str) -> str:
    """``study market | claim's key | format``: the first seed's effect, with its interval."""
    source, key, form = text.split(" | ")
    study, market = source.split()
    own = _claims(project, study)[key][market][0]["effect"]
    return format(Estimate(own["value"], own["low"], own["high"]), form).replace("-", "−")


def tally(project: Path, names: str) -> str:
    """For a study and a claim's key, on how many markets it holds."""
    study, key = names.split()
    tested = [set(votes) for votes in map(_votes, _claims(project, study)[key].values()) if votes]
    always, sometimes = tested.count({True}), tested.count({True, False})
    text = f"{always or 'none'} of {len(tested)} markets"
    if sometimes:
        text += f" ({sometimes} more with some seeds)" if always else f" ({sometimes} with some seeds)"
    return text
