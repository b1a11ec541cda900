"""What the Malaysia paper published and claimed, and the rules by which we judge each claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from analysis_lib.models.validation import Estimate, bootstrap, over_folds
from analysis_lib.studies.claims import Claim, Effect, with_silhouette_lead
from analysis_lib.studies.malaysia.labelling import winner
from analysis_lib.wording import listed

PAPERS_DISTANCES = ["canberra", "jaccard", "overlap"]
CLUSTERED, UNBALANCED = "Cluster labels", "True labels"
# The attributes that lead its SHAP rankings.
PUBLISHED_SHAP = {
    "Cluster": (
        "Bathrooms, price, area and parking drive the cluster label",
        ["bathrooms", "price", "area", "parking"],
    ),
    "True": (
        "Position, price and rooms drive the true label",
        ["longitude", "latitude", "price", "bathrooms", "bedrooms"],
    ),
}


@dataclass(kw_only=True)
class Findings:
    """One run's results, from which we judge the paper's `claims`, and write the run's `answer` and `headline`.

    `votes` has the k that each index prefers. `silhouettes` and `distance_silhouettes` have each listing's value under
    each clustering. `accuracy` is the forest's test accuracy, by set of labels and fold. `flags` are the paper's labels
    for the listings in `truth`, whose `source` is "True" or "Planted". `balance` has the scores of each way to
    balance the classes in each fold. `rankings` has the attributes of each set of labels, strongest first by SHAP.
    """

    votes: pd.Series
    silhouettes: pd.DataFrame
    distance_silhouettes: pd.DataFrame
    accuracy: pd.Series
    flags: pd.Series
    truth: pd.Series
    source: str
    balance: pd.DataFrame | None
    rankings: Mapping[str, Sequence[str]]
    groups: pd.Series
    seed: int

    def claims(self) -> list[Claim]:
        """Each of the paper's claims, with its verdict."""
        richer_cluster = self._fake_shares().idxmax()
        return [
            self._two_fit_best(),
            self._canberra_is_best(),
            self._forest_relearns_label(),
            self._forest_beats_true_labels(),
            *self._balance_helps(),
            self._holds_the_fakes("flag-finds-fakes", "The cheaper cluster holds the fakes", 1),
            self._holds_the_fakes("either-finds-fakes", "One of the two clusters holds the fakes", richer_cluster),
            *map(self._shap_agrees, PUBLISHED_SHAP),
        ]

    @property
    def _fakes(self) -> str:
        return "known fakes" if self.source == "True" else "planted fakes"

    def _fake_shares(self) -> pd.Series:
        """The share of fakes in cluster 0 and in the flagged cluster, 1."""
        return self.truth.groupby(self.flags).mean().reindex([0, 1])

    def _precision(self, cluster: int) -> Estimate:
        """The share of fakes in one cluster, with a bootstrap interval."""
        is_fake = self.truth.where(self.flags[self.truth.index] == cluster)
        return bootstrap(lambda rows: is_fake.iloc[rows].mean(), self.groups[is_fake.index], self.seed)[0]

    def _two_fit_best(self) -> Claim:
        best = winner(self.votes)
        claim = Claim(
            "two-clusters", "Two clusters are best", "k = 2, picked by two indices of three", "k = 2 wins the vote"
        )
        ours = f"k = {best}; the indices pick {listed(self.votes)}"
        claim = claim.judged(best == 2 if self.silhouettes.shape[1] > 1 else None, ours)
        return with_silhouette_lead(claim, self.silhouettes, 2, self.groups, self.seed)

    def _canberra_is_best(self) -> Claim:
        theirs = self.distance_silhouettes.filter(PAPERS_DISTANCES)
        rule = "it has the highest silhouette of the paper's three"
        claim = Claim("canberra", "Canberra separates the clusters best", "judged from PCA plots", rule)
        ours = ", ".join(f"{name.title()} {mean:.3f}" for name, mean in theirs.mean().items())
        claim = claim.judged(theirs.mean().idxmax() == "canberra" if theirs.shape[1] else None, ours)
        return with_silhouette_lead(claim, theirs, "canberra", self.groups, self.seed)

    def _forest_relearns_label(self) -> Claim:
        rule = "its mean test accuracy is at least 0.95"
        claim = Claim("relearns", "A forest predicts the cluster label accurately", "accuracy 0.9618", rule)
        accuracy = over_folds(self.accuracy["Cluster"])
        effect = Effect("Accuracy on the cluster labels", accuracy, 0.95)
        return claim.judged(accuracy.value >= effect.threshold, f"accuracy {accuracy:.3f}", effect)

    def _forest_beats_true_labels(self) -> Claim:
        claim = Claim(
            "more-accurate",
            "The forest is more accurate on cluster labels than on true ones",
            "+0.017, p = 0.0001",
            "the interval of the difference is wholly above zero, on true labels",
        )
        lead = over_folds(self.accuracy["Cluster"] - self.accuracy[self.source])
        if self.source != "True":
            return claim.judged(None, f"{lead:+.3f} against planted labels")
        return claim.judged(
            lead.low > 0, f"{lead:+.3f}", Effect("Accuracy on cluster labels, less that on true ones", lead)
        )

    def _balance_helps(self) -> list[Claim]:
        """The claim for balance by clustering, and for balance by any other means. Both are judged on true labels."""
        by_clustering = Claim(
            "clustering-balances",
            "Clustering overcomes the imbalance, and lifts precision and recall",
            "precision 0.9611 and recall 0.9488 on its own labels, against 0.0435 and 0.0083 on the experts'",
            "against true labels, cluster labels teach a higher F1 than true ones do, by the whole interval",
        )
        in_general = Claim(
            "balance-helps",
            "Balanced classes make the better model",
            "argued, and not tried on the experts' labels",
            "class weights or resampling, whichever does best, lifts F1 on true labels, by the whole interval",
        )
        if self.balance is None:
            return [claim.judged(None, "needs true labels") for claim in (by_clustering, in_general)]
        f1 = self.balance["f1"].unstack("taught by").fillna(0)

        def judged(claim: Claim, way: str) -> Claim:
            gain = over_folds(f1[way] - f1[UNBALANCED])
            ours = f"F1 {f1[way].mean():.3f} from “{way.lower()}”, against {f1[UNBALANCED].mean():.3f}: {gain:+.3f}"
            effect = Effect("F1 against true labels, less that of the unbalanced forest", gain)
            return claim.judged(gain.low > 0, ours, effect)

        others = f1.drop(columns=[CLUSTERED, UNBALANCED]).mean()
        return [judged(by_clustering, CLUSTERED), judged(in_general, others.idxmax()) if len(others) else in_general]

    def _holds_the_fakes(self, key: str, text: str, cluster: int) -> Claim:
        published = "not measured; its counts allow a precision of 10.5% at most"
        rule = "the interval of that cluster's precision is wholly above twice the share of fakes, on true labels"
        claim = Claim(key, f"{text} (our reading)", published, rule)
        share, precision = self.truth.mean(), self._precision(cluster)
        ours = (
            f"precision {precision:.1%}, where {share:.1%} are {self._fakes}; "
            f"from {len(self.rankings['Cluster'])} attributes, where the paper has 13"
        )
        if self.source != "True" or share >= 0.5:
            return claim.judged(None, ours)
        effect = Effect("Precision, over the share of fakes", precision.over(share), 2)
        return claim.judged(precision.low > 2 * share, ours, effect)

    def _shap_agrees(self, labels: str) -> Claim:
        text, theirs = PUBLISHED_SHAP[labels]
        rule = f"all but one of these are in our top {len(theirs)}; all but one must be in the data"
        claim = Claim(f"shap-{labels.lower()}", text, f"by SHAP, {listed(theirs)}", rule)
        if labels not in self.rankings:
            return claim.judged(None, f"{listed(self.rankings['Planted'][: len(theirs)])} (planted labels)")
        ranked = self.rankings[labels]
        leading = ranked[: len(theirs)]
        is_testable = len(set(theirs) - set(ranked)) <= 1 and len(ranked) > len(theirs)
        return claim.judged(len(set(theirs) - set(leading)) <= 1 if is_testable else None, listed(leading))

    def answer(self, labels: pd.Series, average_precisions: pd.Series) -> str:
        """The run's answer, given every listing's cluster label and each ranking's average precision."""
        share, (other, flagged) = self.truth.mean(), self._fake_shares()
        sentences = [
            f"We split {len(labels):,} listings in two on {len(self.rankings['Cluster'])} attributes "
            f"(the paper has 13), and our rule flags the cheaper cluster, {labels.mean():.0%} of them.",
            f"A forest relearns that label with {self.accuracy['Cluster'].mean():.1%} accuracy.",
            f"The flagged cluster is {flagged:.1%} {self._fakes} and the other {other:.1%}, "
            f"against {share:.1%} of all those judged.",
            "Given no labels, our review queue has an average precision of "
            f"{average_precisions['Queue, no labels']:.2f}, where chance is {share:.2f}.",
        ]
        if self.source != "True":
            planted = "With no usable labels, we tested it on planted price cuts, the very thing that our queue seeks."
            sentences.insert(2, planted)
        return " ".join(sentences)

    def headline(self, labels: pd.Series, average_precisions: pd.Series, agreements: pd.DataFrame) -> dict[str, Any]:
        """The figures for ``results.json``."""
        figures = {
            "listings": len(labels),
            "k": winner(self.votes),
            "flagged": labels.mean(),
            "accuracy on cluster labels": self.accuracy["Cluster"].mean(),
            f"kappa with {self.source.lower()} labels": agreements["kappa"].iloc[0],
            **average_precisions.add_prefix(f"average precision on {self.source.lower()} labels: "),
        }
        figures |= {f"precision: {inputs}, {named}": own for (inputs, named), own in agreements["precision"].items()}
        if self.balance is not None:
            means = self.balance.groupby("taught by", sort=False).mean().stack()
            figures |= {f"{score} taught by: {way}": mean for (way, score), mean in means.items()}
        return figures
