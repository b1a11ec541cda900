"""A study's claim, and what one run found of it."""

import math
from collections.abc import Hashable
from typing import Any, NamedTuple

import pandas as pd

from analysis_lib.models.validation import Estimate, bootstrap

VERDICTS = {True: "holds", False: "does not hold", None: "cannot be tested on this data"}


class Effect(NamedTuple):
    """The figure behind a verdict, on a scale that markets share, and where the rule draws its line."""

    measure: str
    estimate: Estimate
    threshold: float = 0

    def as_record(self) -> dict[str, Any] | None:
        figures = {name: round(float(figure), 6) for name, figure in self.estimate._asdict().items()}
        if not all(map(math.isfinite, figures.values())):
            return None
        return {"measure": self.measure, **figures, "threshold": self.threshold}


class Claim(NamedTuple):
    """What was claimed and published, and our `rule` for it. `holds` is None where the data cannot test it."""

    key: str
    claim: str
    published: str
    rule: str
    holds: bool | None = None
    ours: str = "a model that it needs was not run"
    effect: Effect | None = None

    def judged(self, holds: bool | None, ours: str, effect: Effect | None = None) -> Claim:
        """The claim with its verdict, and with what we found in words."""
        return self._replace(holds=holds, ours=ours, effect=effect)

    def as_record(self) -> dict[str, Any]:
        """The claim as ``results.json`` has it."""
        return {
            "key": self.key,
            "claim": self.claim,
            "published": self.published,
            "ours": self.ours,
            "verdict": VERDICTS[None if self.holds is None else bool(self.holds)],
            "rule": self.rule,
            "effect": self.effect and self.effect.as_record(),
        }


def with_silhouette_lead(
    claim: Claim, silhouettes: pd.DataFrame, name: Hashable, groups: pd.Series, seed: int
) -> Claim:
    """The claim, with how far one clustering's mean silhouette is above its best rival's."""
    if name not in silhouettes or silhouettes.shape[1] < 2:
        return claim
    rival = silhouettes.drop(columns=name).mean().idxmax()
    leads = (silhouettes[name] - silhouettes[rival]).to_numpy()
    (lead,) = bootstrap(lambda rows: leads[rows].mean(), groups[silhouettes.index], seed)
    own, other = (each.title() if isinstance(each, str) else f"k = {each}" for each in (name, rival))
    ours = f"{claim.ours}; silhouette of {own} against {other}: {lead:+.3f}"
    return claim.judged(claim.holds, ours, Effect(f"Silhouette of {own}, less that of its best rival", lead))
