"""Each claim's rule, on results made by hand to pass it and to fail it."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from analysis_lib.studies import malaysia, spain, victoria
from analysis_lib.studies.spain.location import near_repeats

HOMES = pd.Series(range(400))
COMMON = {"groups": HOMES, "seed": 0}


def by_key(findings):
    return {claim.key: claim for claim in findings.claims()}


def silhouettes(means):
    return pd.DataFrame(means, HOMES.index)


def in_spain(**results):
    empty = pd.DataFrame(index=HOMES.index)
    usual = {"features": empty, "labelings": empty, "silhouettes": silhouettes({2: 0}), "changes": None}
    return by_key(spain.Findings(**COMMON | usual | results))


def test_three_clusters_fit_best_and_their_lead_is_over_the_best_rival():
    tables = {2: 0.3, 3: 0.4, 4: 0.2}, {2: 0.5, 3: 0.4, 4: 0.2}, {2: 0, 3: 1}
    claims = [in_spain(silhouettes=silhouettes(means))["three-clusters"] for means in tables]
    assert [claim.holds for claim in claims] == [True, False, None]
    # What the listings share under every k cancels out of a paired interval.
    noisy = silhouettes(tables[0]).add(np.random.default_rng(0).normal(size=400), axis=0)
    assert in_spain(silhouettes=noisy)["three-clusters"].effect.estimate == pytest.approx((0.1, 0.1, 0.1))


def test_the_three_kinds_need_an_island_and_large_homes():
    kind = np.repeat([0, 1, 2], [300, 70, 30])
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 3)), columns=["area", "latitude", "longitude"])
    X = X.assign(area=X["area"] + 9 * (kind == 1), latitude=X["latitude"] + 40 * (kind == 2))
    cases = (X, kind), (X, np.arange(400) % 3), (X[:370], np.arange(370) % 3)
    found = [
        in_spain(features=rows, labelings=pd.DataFrame({3: labels}))["three-kinds"].holds for rows, labels in cases
    ]
    assert found == [True, False, None]


def test_the_cluster_helps_only_if_the_whole_interval_is_below_zero():
    changes = pd.DataFrame(
        {"without": [0.6, 0.4], "change": [-0.02, -0.02], "low": [-0.03, -0.05], "high": [-0.01, 0.01]},
        ["Linear", "Gradient boosting"],
    )
    keys = ["helps-forest", "helps-best", "helps-linear"]
    forest, best, linear = (in_spain(changes=changes)[key].as_record() for key in keys)
    assert [claim["verdict"][:4] for claim in (forest, best, linear)] == ["cann", "does", "hold"]
    assert ["our reading" in claim["claim"] for claim in (forest, best, linear)] == [False, True, True]
    assert [best["effect"][part] for part in ("value", "low", "high")] == [-5, -12.5, 2.5]
    assert [in_spain()[key].holds for key in keys] == [None] * 3


PRICE = pd.Series(np.random.default_rng(1).normal(10, 1, 1_500))
FOREST, TREE = "Random forest", "Decision tree"


def predicted(noise):
    error = np.random.default_rng(2).normal(size=400)
    return pd.DataFrame({name: PRICE[:400] + sd * error for name, sd in noise.items()})


def in_victoria(noise=None, **results):
    usual = {
        "price": PRICE,
        "predictions": predicted(noise or {}).reindex(HOMES.index).assign(Mean=PRICE.mean()),
        "by_shape": pd.DataFrame(),
        "by_place": None,
        "seconds": pd.Series(),
    }
    return by_key(victoria.Findings(**COMMON | usual | results))


@pytest.mark.parametrize(
    ("key", "passes", "fails"),
    [
        ("forest-best", {FOREST: 0.3, TREE: 0.4}, {FOREST: 0.4, TREE: 0.3}),
        ("tree-close", {FOREST: 0.3, TREE: 0.35}, {FOREST: 0.3, TREE: 0.5}),
        ("kmeans-bad", {"K-means": 2}, {"K-means": 0.5}),
    ],
)
def test_victorias_rules(key, passes, fails):
    assert [in_victoria(noise)[key].holds for noise in (passes, fails, {"MLP": 1})] == [True, False, None]


def test_coordinates_add_nothing_unless_the_gain_is_sure():
    found = [in_victoria(by_place=predicted({"without": 0.5, "with": sd}))["coordinates"].holds for sd in (0.5, 0.3)]
    assert found == [True, False]


def test_a_gain_is_the_difference_of_scikit_learns_scores():
    noise = {FOREST: 0.3, TREE: 0.5}
    forest, tree = (metrics.r2_score(PRICE[:400], own) for _, own in predicted(noise).items())
    assert in_victoria(noise)["forest-best"].effect.estimate.value == pytest.approx(forest - tree)


def test_the_tree_is_timed_only_on_enough_rows():
    seconds = pd.Series({TREE: 2, FOREST: 3, "MLP": 1})
    cases = [{"seconds": seconds}, {"seconds": seconds.replace(1, 9)}, {"seconds": seconds, "price": PRICE[:500]}]
    assert [in_victoria(**case)["tree-fast"].holds for case in cases] == [False, True, None]


def test_each_network_is_ranked_only_among_the_authors_rivals():
    noise = {(1, "relu"): 0.2, (2, "relu"): 0.4, (3, "relu"): 0.3, (3, "tanh"): 0.5, (3, "sigmoid"): 0.6}
    keys = ["three-layers", "relu-best", "sigmoid-worst"]
    assert [in_victoria(by_shape=predicted(noise))[key].holds for key in keys] == [False, True, True]
    assert [in_victoria(by_shape=predicted(noise).iloc[:, :4])[key].holds for key in keys] == [False, None, None]


RANKED = ["area", "price", "bathrooms", "region", "tenure", "parking"]


def votes(*ks):
    return pd.Series(ks, ["silhouette", "davies_bouldin", "calinski_harabasz"])


def accuracy(cluster, other, source="True"):
    return pd.concat({"Cluster": pd.Series([cluster] * 3), source: pd.Series([other] * 3)})


def in_malaysia(source="True", **results):
    usual = {
        "votes": votes(2, 2, 2),
        "silhouettes": silhouettes({2: 0.3, 3: 0.2}),
        "distance_silhouettes": silhouettes({"canberra": 0.3}),
        "accuracy": accuracy(0.9, 0.9, source),
        "flags": (HOMES < 80).astype(int),
        "truth": (HOMES < 40).astype(int),
        "balance": None,
        "rankings": {"Cluster": RANKED, source: RANKED},
    }
    return by_key(malaysia.Findings(source=source, **COMMON | usual | results))


def test_the_majority_wins_and_the_silhouette_breaks_a_tie():
    found = [in_malaysia(votes=votes(*ks))["two-clusters"].holds for ks in [(2, 3, 3), (2, 3, 4), (3, 2, 2)]]
    assert found == [False, True, True]


def test_every_index_votes_for_the_true_clusters():
    Z = pd.DataFrame({"x": HOMES // 200 * 9 + np.random.default_rng(0).normal(size=400)})
    labelings = pd.DataFrame({"mixed": HOMES % 2, "true": HOMES // 200})
    _, found = malaysia.cluster_indices(Z, labelings, labelings.apply(lambda own: metrics.silhouette_samples(Z, own)))
    assert found.tolist() == ["true"] * 3


def test_canberra_is_held_against_the_papers_distances_alone():
    tables = (silhouettes({"euclidean": 0.9, "canberra": 0.3, "jaccard": own}) for own in (0.2, 0.4))
    assert [in_malaysia(distance_silhouettes=table)["canberra"].holds for table in tables] == [True, False]


def test_the_forests_accuracy_is_compared_only_on_true_labels():
    assert [in_malaysia(accuracy=accuracy(own, 0.9))["relearns"].holds for own in (0.94, 0.96)] == [False, True]
    sources = ["True", "Planted"]
    assert [in_malaysia(own, accuracy=accuracy(0.94, 0.9, own))["more-accurate"].holds for own in sources] == [
        True,
        None,
    ]


def test_a_flag_must_double_the_share_of_true_fakes():
    cases = [(HOMES < 80, "True"), (HOMES < 300, "True"), (HOMES < 80, "Planted")]
    found = [in_malaysia(source, flags=flags.astype(int))["flag-finds-fakes"].holds for flags, source in cases]
    assert found == [True, False, None]


def test_clusters_that_are_named_the_wrong_way_round_still_hold_the_fakes():
    claims = in_malaysia(flags=(HOMES >= 80).astype(int))
    ours, either = claims["flag-finds-fakes"], claims["either-finds-fakes"]
    assert (ours.holds, either.holds, either.effect.estimate.value) == (False, True, 5)


def test_balance_is_judged_against_the_unbalanced_forest():
    f1 = {"Cluster labels": [0.1, 0.2, 0.1], "True labels": [0.3, 0.4, 0.3], "Oversampling": [0.5, 0.61, 0.5]}
    balance = pd.DataFrame(f1).unstack().rename_axis(["taught by", "fold"]).to_frame("f1")
    keys = ["clustering-balances", "balance-helps"]
    assert [in_malaysia(balance=own)[key].holds for own in (balance, None) for key in keys] == [False, True, None, None]


def test_shap_rankings_may_miss_one_of_the_published_attributes():
    assert [in_malaysia("Planted")[key].holds for key in ("shap-cluster", "shap-true")] == [True, None]
    assert in_malaysia(rankings={"Cluster": RANKED[::-1], "True": RANKED})["shap-cluster"].holds is False


def test_the_papers_rule_flags_the_cheaper_cluster():
    rows, clusters = (pd.DataFrame({"price": [100, 100, 300, 300], "area": [10, 10, 60, 60]}), pd.Series([0, 0, 1, 1]))
    labels, medians = malaysia.paper_labels(rows, clusters)
    assert (labels.tolist(), medians.tolist()) == ([0, 0, 1, 1], [10, 5])
    assert malaysia.paper_labels(rows[["price"]], clusters)[0].tolist() == [1, 1, 0, 0]


def test_near_repeats_share_rooms_and_nearly_their_area_and_position():
    X = pd.DataFrame(
        {
            "bedrooms": [2, 2, 3, 2, 2, 5],
            "area": [80, 82, 80, 90, 80, 200],
            "latitude": [40, 40.0005, 40, 40, 40.01, 41],
        }
    )
    groups = near_repeats(X.assign(longitude=-3.0), pd.Series([0, 1, 2, 3, 4, 4]))
    assert groups.tolist() == [0, 0, 1, 2, 3, 3]
