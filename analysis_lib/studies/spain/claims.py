"""What the Spain study published and claimed, and the rules by which we judge each claim."""

from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

from analysis_lib.listings.columns import COORDINATES
from analysis_lib.models.validation import Estimate
from analysis_lib.studies.claims import Claim, Effect, with_silhouette_lead
from analysis_lib.studies.spain.areas import REGIONS, SUBMARKETS
from analysis_lib.studies.spain.kinds import describe_clusters, has_remote_part, separate_areas
from analysis_lib.studies.spain.location import BASELINE


@dataclass(kw_only=True)
class Findings:
    """One run's results, from which we judge the study's `claims`, and write the run's `answer` and `headline`.

    `features` are the listings' own, unscaled. `labelings` and `silhouettes` have a column for each k.
    `changes` comes from `paired_changes`, and is None without prices. The class's `PUBLISHED` has the post's
    mean silhouette at each k, read off its chart.
    """

    PUBLISHED: ClassVar = pd.Series({2: 0.418, 3: 0.474, 4: 0.371, 5: 0.304}, name="published")
    features: pd.DataFrame
    labelings: pd.DataFrame
    silhouettes: pd.DataFrame
    changes: pd.DataFrame | None
    groups: pd.Series
    seed: int

    def claims(self) -> list[Claim]:
        """The post's claims with their verdicts. It argues for one kind of forest, and we try two more models."""
        best = None if self.changes is None else self.changes["without"].idxmin()
        forest = "a forest whose trees see only some features"
        return [
            self._three_fit_best(),
            self._three_kinds(),
            self._cluster_helps("forest", forest, "such a forest", "Forest, √ features"),
            self._cluster_helps("best", "the best price model (our reading)", "price models in general", best),
            self._cluster_helps("linear", "a linear price model (our reading)", "price models in general", "Linear"),
        ]

    def _three_fit_best(self) -> Claim:
        claim = Claim(
            "three-clusters",
            "Three clusters have the best silhouette",
            "k = 3, silhouette 0.474, among k = 2 to 5",
            "the mean silhouette is highest at k = 3, of all the k tried",
        )
        means = self.silhouettes.mean()
        ours = f"k = {means.idxmax()} among 2 to {means.index.max()}, silhouette {means.max():.3f}"
        claim = claim.judged(means.idxmax() == 3 if len(means) > 2 else None, ours)
        return with_silhouette_lead(claim, self.silhouettes, 3, self.groups, self.seed)

    def _three_kinds(self) -> Claim:
        claim = Claim(
            "three-kinds",
            "One cluster is a remote territory, and size parts the other two",
            "seen on its map and 3-D plot",
            "at k = 3, one cluster lies apart on the map and one of the others has large homes",
        )
        if not (set(COORDINATES) < set(self.features) and 3 in self.labelings and has_remote_part(self.features)):
            return claim.judged(None, "needs a market with a remote part, a size and k = 3")
        names = describe_clusters(self.features, self.labelings[3])
        apart = separate_areas(self.features, self.labelings[3])
        n_large = names.drop(apart).str.startswith("large").sum()
        return claim.judged(len(apart) == n_large == 1, "; ".join(names))

    def _cluster_helps(self, key: str, text: str, argued_for: str, model: str | None) -> Claim:
        rule = "the 95% interval of the change in error is wholly below zero"
        claim = Claim(f"helps-{key}", f"The cluster helps {text}", f"argued for {argued_for}, not measured", rule)
        if self.changes is None or model not in self.changes.index:
            return claim.judged(None, "needs prices, and that model")
        change = Estimate(*self.changes.loc[model, ["change", "low", "high"]])
        effect = Effect("Change in RMSE of log price (%)", change.over(self.changes["without"][model] / 100))
        return claim.judged(change.high < 0, f"change in RMSE of log price {change:+.4f}", effect)

    def answer(self, profile: pd.DataFrame, areas: pd.DataFrame | None) -> str:
        """The run's answer, given the clusters' profiles and the errors of each way to cut the map."""
        kinds = "; ".join(f"{own.kind} ({own.share:.0%})" for own in profile.itertuples())
        sentences = [f"The {len(self.features):,} listings fall into {len(profile)} clusters: {kinds}."]
        if (changes := self.changes) is None:
            sentences.append("Without 30 prices, the cluster's use as a price feature cannot be tested.")
        else:
            best, helped = changes["without"].idxmin(), changes.index[changes["high"] < 0]
            effect = "helps" if best in helped else "does not measurably help"
            sentences.append(f"Knowing the cluster {effect} the best price model ({best.lower()}).")
            if "Linear" in helped and best not in helped:
                cut = -changes["change"]["Linear"] / changes["without"]["Linear"]
                sentences.append(f"It cuts a linear model's error by {cut:.1%}.")
        if areas is not None:
            sentences.append(_on_submarkets(areas))
        return " ".join(sentences)

    def headline(self, stable: pd.Series, areas: pd.DataFrame | None, locations: pd.DataFrame | None) -> dict[str, Any]:
        """The figures for ``results.json``. `stable` is the share of each kind of trial that gave the same clusters."""
        means = self.silhouettes.mean()
        figures = {"listings": len(self.features), "k": means.idxmax(), "silhouette": means.max()}
        figures |= dict(stable.add_prefix("same clusters: "))
        if self.changes is not None:
            best = self.changes["without"].idxmin()
            figures |= dict(self.changes.loc[best, ["without", "with"]].add_prefix("log_rmse_"))
        if areas is not None:
            figures |= {**areas["log_rmse"].add_prefix("log_rmse by area: "), **areas["areas"].add_prefix("areas: ")}
        if locations is not None:
            figures |= dict(locations["log_rmse"].add_prefix("log_rmse: "))
            figures |= dict((locations["change"] / locations["log_rmse"][BASELINE]).add_prefix("change: "))
        return figures


def _on_submarkets(areas: pd.DataFrame) -> str:
    cuts, counts = 1 - areas["log_rmse"] / areas["log_rmse"].iloc[0], areas["areas"]
    if counts[SUBMARKETS] == 1 or cuts[SUBMARKETS] <= 0:
        return "No submarkets were found that predict prices."
    ours = f"About {counts[SUBMARKETS]:.0f} submarkets cut a linear model's error by {cuts[SUBMARKETS]:.0%}"
    if REGIONS not in cuts:
        return f"{ours}."
    return f"{ours}, and the file's {counts[REGIONS]:,.0f} regions by {cuts[REGIONS]:z.0%}."
