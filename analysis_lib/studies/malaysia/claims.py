"""What the Malaysia paper published and claimed, and the rules by which we judge each claim."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from analysis_lib.models.validation import Estimate, over_folds
from analysis_lib.studies.claims import Claim, Effect, with_silhouette_lead
from analysis_lib.studies.malaysia.balance import CLUSTERED, UNBALANCED
from analysis_lib.studies.malaysia.classifiers import flag_precision
from analysis_lib.studies.malaysia.labelling import vote
from analysis_lib.wording import listed

PAPERS_DISTANCES = ["canberra", "jaccard", "overlap"]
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


class Trial(NamedTuple):
    """The paper's flags, against labels whose `source` is "True" or "Planted"."""

    flags: pd.Series
    truth: pd.Series
    source: str
    n_attributes: int
    groups: pd.Series
    seed: int

    @property
    def fakes(self) -> str:
        return "known fakes" if self.source == "True" else "planted fakes"

    @property
    def fake_shares(self) -> pd.Series:
        """The share of fakes in cluster 0 and in the flagged cluster, 1."""
        return self.truth.groupby(self.flags).mean().reindex([0, 1])

    def precision(self, cluster: int = 1) -> Estimate:
        """The share of fakes among the flagged listings or, for `cluster` 0, among the others."""
        return flag_precision(self.flags == cluster, self.truth, self.groups, self.seed)

    @property
    def best_precision(self) -> Estimate:
        """That of whichever cluster has the larger share of fakes, as if an oracle had named them."""
        return self.precision(self.fake_shares.idxmax())


def two_fit_best(indices: pd.DataFrame, silhouettes: pd.DataFrame, groups: pd.Series, seed: int) -> Claim:
    best, votes = vote(indices)
    claim = Claim(
        "two-clusters",
        "Two clusters are best",
        published="k = 2, picked by two indices of three",
        rule="k = 2 wins the vote",
        holds=best == 2 if len(indices) > 1 else None,
        ours=f"k = {best}; the indices pick {listed(votes.values())}",
    )
    return with_silhouette_lead(claim, silhouettes, 2, groups, seed)


def canberra_is_best(silhouettes: pd.DataFrame, groups: pd.Series, seed: int) -> Claim:
    theirs = silhouettes.filter(PAPERS_DISTANCES)
    claim = Claim(
        "canberra",
        "Canberra separates the clusters best",
        published="judged from PCA plots",
        rule="it has the highest silhouette of the paper's three",
        holds=theirs.mean().idxmax() == "canberra" if theirs.shape[1] else None,
        ours=", ".join(f"{name.title()} {mean:.3f}" for name, mean in theirs.mean().items()),
    )
    return with_silhouette_lead(claim, theirs, "canberra", groups, seed)


def _forest_accuracy(by_fold: pd.DataFrame, labels: str) -> pd.Series:
    """The first model's test accuracy by fold. In the study that is the forest."""
    test = by_fold["accuracy"].xs((labels, "test"), level=("labels", "rows"))
    return test.loc[test.index[0][0]]


def forest_relearns_label(by_fold: pd.DataFrame) -> Claim:
    effect = Effect("Accuracy on the cluster labels", over_folds(_forest_accuracy(by_fold, "Cluster")), 0.95)
    return Claim(
        "relearns",
        "A forest predicts the cluster label accurately",
        published="accuracy 0.9618",
        rule="its mean test accuracy is at least 0.95",
        holds=effect.estimate.value >= effect.threshold,
        ours=f"accuracy {effect.estimate:.3f}",
        effect=effect,
    )


def forest_beats_true_labels(by_fold: pd.DataFrame, source: str) -> Claim:
    lead = over_folds(_forest_accuracy(by_fold, "Cluster") - _forest_accuracy(by_fold, source))
    return Claim(
        "more-accurate",
        "The forest is more accurate on cluster labels than on true ones",
        published="+0.017, p = 0.0001",
        rule="the interval of the difference is wholly above zero, on true labels",
        holds=lead.low > 0 if source == "True" else None,
        ours=f"{lead:+.3f}" + " against planted labels" * (source != "True"),
        effect=Effect("Accuracy on cluster labels, less that on true ones", lead) if source == "True" else None,
    )


def balance_helps(on_truth: pd.DataFrame | None) -> list[Claim]:
    """The claim for balance by clustering, and for balance by any other means. Both are judged on true labels."""
    by_clustering = Claim(
        "clustering-balances",
        "Clustering overcomes the imbalance, and lifts precision and recall",
        published="precision 0.9611 and recall 0.9488 on its own labels, against 0.0435 and 0.0083 on the experts'",
        rule="against true labels, cluster labels teach a higher F1 than true ones do, by the whole interval",
        ours="needs true labels",
    )
    in_general = Claim(
        "balance-helps",
        "Balanced classes make the better model",
        published="argued, and not tried on the experts' labels",
        rule="class weights or resampling, whichever does best, lifts F1 on true labels, by the whole interval",
        ours="needs true labels",
    )
    if on_truth is None:
        return [by_clustering, in_general]
    f1 = on_truth["f1"].unstack("taught by").fillna(0)

    def judged(claim: Claim, way: str) -> Claim:
        gain = over_folds(f1[way] - f1[UNBALANCED])
        return claim._replace(
            holds=gain.low > 0,
            ours=f"F1 {f1[way].mean():.3f} from “{way.lower()}”, against {f1[UNBALANCED].mean():.3f}: {gain:+.3f}",
            effect=Effect("F1 against true labels, less that of the unbalanced forest", gain),
        )

    others = f1.drop(columns=[CLUSTERED, UNBALANCED]).mean()
    return [judged(by_clustering, CLUSTERED), judged(in_general, others.idxmax()) if len(others) else in_general]


def flag_finds_fakes(trial: Trial) -> list[Claim]:
    """The claim under our rule for naming the fake cluster, and under the better of the two namings."""
    share = trial.truth.mean()
    is_testable = trial.source == "True" and share < 0.5
    namings = [
        ("flag-finds-fakes", "The cheaper cluster holds the fakes", trial.precision()),
        ("either-finds-fakes", "One of the two clusters holds the fakes", trial.best_precision),
    ]
    return [
        Claim(
            key,
            text,
            published="not measured; its counts allow a precision of 10.5% at most",
            rule="the interval of that cluster's precision is wholly above twice the share of fakes, on true labels",
            holds=precision.low > 2 * share if is_testable else None,
            ours=f"precision {precision:.1%}, where {share:.1%} are {trial.fakes}; "
            f"from {trial.n_attributes} attributes, where the paper has 13",
            effect=Effect("Precision, over the share of fakes", precision.over(share), 2) if is_testable else None,
            is_our_reading=True,
        )
        for key, text, precision in namings
    ]


def shap_agrees(rankings: Mapping[str, Sequence[str]]) -> list[Claim]:
    """`rankings` has the attributes, strongest first, for "Cluster" and for "True" or "Planted" labels."""
    claims = []
    for labels, (text, theirs) in PUBLISHED_SHAP.items():
        ranked = list(rankings[labels if labels in rankings else "Planted"])
        leading = ranked[: len(theirs)]
        is_testable = labels in rankings and len(set(theirs) - set(ranked)) <= 1 and len(ranked) > len(theirs)
        claims.append(
            Claim(
                f"shap-{labels.lower()}",
                text,
                published=f"by SHAP, {listed(theirs)}",
                rule=f"all but one of these are in our top {len(theirs)}; all but one must be in the data",
                holds=len(set(theirs) - set(leading)) <= 1 if is_testable else None,
                ours=listed(leading) + " (planted labels)" * (labels not in rankings),
            )
        )
    return claims


def answer(flags: pd.Series, by_fold: pd.DataFrame, trial: Trial, average_precisions: pd.Series) -> str:
    share, planted = trial.truth.mean(), trial.source != "True"
    by_cluster = trial.fake_shares
    sentences = [
        f"We split {len(flags):,} listings in two on {trial.n_attributes} attributes (the paper has 13),",
        f"and our rule flags the cheaper cluster, {flags.mean():.0%} of them.",
        f"A forest relearns that label with {_forest_accuracy(by_fold, 'Cluster').mean():.1%} accuracy.",
        "With no usable labels, we tested it on planted price cuts, the very thing that our queue seeks." * planted,
        f"The flagged cluster is {by_cluster[1]:.1%} {trial.fakes}",
        f"and the other {by_cluster[0]:.1%}, against {share:.1%} of all those judged.",
        "Given no labels, our review queue has an average precision of",
        f"{average_precisions['Queue, no labels']:.2f},",
        f"where chance is {share:.2f}.",
    ]
    return " ".join(filter(None, sentences))


def headline(
    flags: pd.Series,
    k: int,
    by_fold: pd.DataFrame,
    agreements: pd.DataFrame,
    on_truth: pd.DataFrame | None,
    trial: Trial,
    average_precisions: pd.Series,
) -> dict[str, Any]:
    figures = {
        "listings": len(flags),
        "k": int(k),
        "flagged": flags.mean(),
        "accuracy on cluster labels": _forest_accuracy(by_fold, "Cluster").mean(),
        f"kappa with {trial.source.lower()} labels": agreements["kappa"].iloc[0],
        **average_precisions.add_prefix(f"average precision on {trial.source.lower()} labels: "),
    }
    figures |= {f"precision: {inputs}, {named}": own for (inputs, named), own in agreements["precision"].items()}
    if on_truth is not None:
        means = on_truth.groupby("taught by", sort=False).mean().stack()
        figures |= {f"{score} taught by: {way}": mean for (way, score), mean in means.items()}
    return figures
