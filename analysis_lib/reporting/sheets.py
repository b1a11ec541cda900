"""A sheet for one valued home, which prints on one page."""

import base64
from collections.abc import Iterable

import numpy as np
import pandas as pd

from analysis_lib.listings.columns import COLUMNS
from analysis_lib.reporting.formats import for_reading
from analysis_lib.reporting.markup import as_html, table_html
from analysis_lib.wording import Units, decimals_of, label, money

# More lines than these would not fit on one page.
MOST_DETAILS, MOST_PARTS = 16, 8
KM_PER_DEGREE = 111.2
# Coordinates are seldom more exact than this.
LEAST_RING_KM = 0.05
COMPARABLE_COLUMNS = ["rank", "id", "adjusted_price", "price", "date", "km", "area", "bedrooms", "close"]


def sheet_html(
    name: str,
    home: pd.DataFrame,
    value: pd.Series,
    parts: pd.Series,
    similar: pd.DataFrame,
    notes: Iterable[str],
    units: Units,
) -> str:
    """`home` is one row, `parts` begin with the typical home, and `similar` are its comparables."""
    estimate, low, high = (as_html(money(value[end], units)) for end in ("estimate", "low", "high"))
    lines = [
        f'<p class="name">{as_html(name)}</p>',
        f'<p class="value"><strong>{estimate}</strong> from {low} to {high}; {value["confidence"]} confidence</p>',
        *(f"<p>{as_html(note)}</p>" for note in notes),
        f"<p><strong>Warning:</strong> {as_html(value['warning'])}.</p>" if value["warning"] else "",
        f'<div class="beside"><div><p class="title">The home as read</p>{_details(home, parts, units)}</div>',
        f'<div><p class="title">What moves its value</p>{_parts(parts, value["estimate"], units)}</div></div>',
        f'<p class="title">Comparable sales</p><p>{_how_close(similar)}</p>',
        table_html(similar.filter(COMPARABLE_COLUMNS).dropna(axis=1, how="all"), units) if len(similar) else "",
        _map(home, similar),
    ]
    return f'<figure class="result sheet">{"".join(lines)}</figure>'


def _pairs(pairs: Iterable[tuple[str, str]]) -> str:
    rows = "".join(f"<tr><td>{as_html(name)}</td><td>{as_html(text[:60])}</td></tr>" for name, text in pairs)
    return f'<table class="pairs">{rows}</table>'


def _details(home: pd.DataFrame, parts: pd.Series, units: Units) -> str:
    """Our columns, and then the file's own that move the value most."""
    filled = home.dropna(axis=1).drop(columns=["listing_id", "label"], errors="ignore")
    filled = filled[sorted(filled, key=lambda name: -np.inf if name in COLUMNS else -abs(parts[name]))]
    text = for_reading(filled.iloc[:, :MOST_DETAILS], units)[0].iloc[0]
    # A year or a code of the file's own takes no thousands separator.
    pairs = [
        (header, cell if name in COLUMNS else cell.replace(",", ""))
        for name, (header, cell) in zip(filled, text.items(), strict=False)
    ]
    if more := filled.shape[1] - len(pairs):
        pairs.append(("Other columns", f"{more} more"))
    return _pairs(pairs)


def _parts(parts: pd.Series, estimate: float, units: Units) -> str:
    decimals = decimals_of(estimate)
    moves = parts[1:].round(decimals).loc[lambda part: part != 0].sort_values(key=np.abs, ascending=False)
    shown = dict(moves[:MOST_PARTS].rename(label))
    if len(moves) > MOST_PARTS:
        shown["All other details"] = moves[MOST_PARTS:].sum()
    steps = [(name, ("−" if move < 0 else "+") + money(abs(move), units, decimals)) for name, move in shown.items()]
    # The typical home takes up the rounding, so that the column adds up as printed.
    typical = money(round(estimate, decimals) - moves.sum(), units, decimals)
    return _pairs([("A typical home here", typical), *steps, ("This home", money(estimate, units))])


def _how_close(similar: pd.DataFrame) -> str:
    if similar.empty:
        return "No other home in the history had sold by the valuation date."
    limits = {"date": "within a year", "km": "within 2 km", "area": "within 20% of its floor area"}
    met = [text for name, text in limits.items() if name in similar and similar[name].count()]
    if "region" in similar and limits["km"] not in met:
        met.append("in its region")
    if not met:
        return "The history has no dates, places or floor areas, so these cannot be called close."
    n_close, rule = sum(similar["close"]), ", ".join(met)
    if n_close >= 3:
        return f"{n_close} of these are close: sold {rule}."
    return f"<strong>The history lacks three close sales</strong> for this home: {n_close or 'none'} sold {rule}."


def _map(home: pd.DataFrame, similar: pd.DataFrame) -> str:
    """The home and its numbered comparables, as SVG: fifty matplotlib figures would double the wait."""
    points = pd.concat([home, similar.set_index("rank")]).reindex(columns=["longitude", "latitude"]).astype(float)
    degrees = (points.iloc[1:] - points.iloc[0]).dropna()
    if degrees.empty:
        return ""
    km = KM_PER_DEGREE * degrees * [np.cos(np.radians(home["latitude"].item())), -1]
    ring = float(f"{max(*np.linalg.norm(km, axis=1), LEAST_RING_KM):.2g}")
    # The ring is 100 pixels out. Sales within 12 pixels, as in one building, share a dot.
    pixels = (100 * km / ring / 12).round() * 12
    marks = "".join(
        f'<circle cx="{x}" cy="{y}" r="4" fill="#0072B2"/>'
        f'<text x="{x + 6}" y="{y + 4}">{",".join(map(str, ranks))}</text>'
        for (x, y), ranks in pixels.groupby(list(pixels)).groups.items()
    )
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-130 -130 260 260" font-family="sans-serif" font-size="11">'
        '<circle r="100" fill="none" stroke="#999" stroke-dasharray="3"/>'
        f'<rect x="-6" y="-6" width="12" height="12" fill="#E69F00"/>{marks}'
        f'<text y="125" text-anchor="middle" fill="#555">square: the home; ring: {ring:g} km; north is up</text></svg>'
    )
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    alt = f"A map of the home and its comparables, the farthest about {ring:g} km away."
    return f'<img src="{source}" alt="{alt}" width="260" height="260">'
