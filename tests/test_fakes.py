import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from analysis_lib import InputError, Review, plots, read_listings, review_queue
from analysis_lib.review.evaluation import false_alarms, replay
from analysis_lib.review.planting import KINDS, plant_fakes
from analysis_lib.review.points import rarity
from analysis_lib.valuation.peers import QUANTILES, quantiles_of_others
from tests.simulated import simulate


@pytest.fixture(scope="module")
def scams():
    """Listings whose fakes have ordinary prices but mostly come from new accounts."""
    random = np.random.default_rng(0)
    fake = random.random(1_200) < 0.1
    account = np.where(random.random(1_200) < np.where(fake, 0.7, 0.05), "new", "old")
    return read_listings(
        simulate(1_200).assign(
            account=account, closed=np.where(fake, "scam", None), is_fake=np.where(fake, "yes", "no")
        )
    )


@pytest.mark.parametrize("kind", KINDS)
def test_planted_fakes_are_in_a_copy_and_are_found(kind, listings):
    before = listings.copy()
    copy, planted = plant_fakes(listings, kind)
    pd.testing.assert_frame_equal(listings, before)
    assert planted.sum() == 27
    assert (copy != listings).any(axis=1).tolist() == planted.astype(bool).tolist()
    assert metrics.average_precision_score(planted, review_queue(copy)["score"]) > 0.6


def test_slips_are_told_from_bait(listings):
    listings.loc[0:2, "price"] *= [0.5, 0.1, 1 / 250]
    listings.loc[3, "area"] *= 10.764
    listings.loc[4, "bathrooms"] = 22
    listings.loc[5] = listings.loc[6]
    listings.loc[5, "price"] *= 0.6
    listings.loc[7, "price"] = np.nan
    queue = review_queue(listings.set_axis([f"row {i % 599}" for i in range(600)]))
    assert queue.index[-1] == "row 0"
    assert queue["kind"].tolist()[:4] == ["possible bait", *["likely typing slip"] * 3]
    phrases = [
        "% less than similar homes nearby",
        "lost a zero",
        "a rent",
        "wrong unit",
        "more bathrooms",
        "40% less than another listing of the same home",
    ]
    assert all(phrase in reasons for phrase, reasons in zip(phrases, queue["reasons"], strict=False))
    assert queue["score"].iloc[5] > queue["score"].iloc[2]
    assert set(np.argsort(-queue["score"].to_numpy())[:8]) >= set(range(6))
    assert (queue["reasons"].iloc[7], queue["score"].notna().all()) == ("has no readable price", True)


def test_labels_on_some_rows_give_a_calibrated_score_without_the_leak(scams):
    queue = review_queue(scams, scams["label"].where(scams.index % 3 > 0))
    unlabelled = scams.index % 3 == 0
    assert "closed" in queue.attrs["dropped"]
    assert 0.3 < metrics.average_precision_score(scams["label"][unlabelled], queue["score"][unlabelled]) < 0.8
    assert queue["score"].mean() == pytest.approx(scams["label"].mean(), abs=0.025)
    assert queue.attrs["calibrated"]
    top = queue["score"][unlabelled].idxmax()
    alike = scams["label"][~unlabelled & (scams["account"] == "new")]
    assert f"{alike.sum():.0f} of {len(alike)} checked with the same account proved fake" in queue["reasons"][top]


def test_shuffled_labels_score_at_chance_even_with_repeats(scams):
    shuffled = scams.assign(label=np.random.default_rng(0).permutation(scams["label"]))[:800]
    twice = pd.concat([shuffled, shuffled], ignore_index=True)
    assert (
        metrics.average_precision_score(twice["label"], review_queue(twice, "label")["score"])
        < 1.5 * twice["label"].mean()
    )


def test_labels_are_not_used_unless_asked_for(scams):
    pd.testing.assert_frame_equal(review_queue(scams), review_queue(scams.drop(columns="label")))


@pytest.mark.parametrize("label", [None, "label"])
def test_new_listings_are_scored_against_the_history(scams, label):
    new = scams[1_000:].drop(columns=["label", "date", "closed"])
    new.loc[1_003, "price"] *= 0.4
    queue = review_queue(scams[:1_000], label, new=new)
    assert queue.index.equals(new.index)
    assert "less than similar homes" in queue["reasons"][1_003]
    assert queue["score"].idxmax() == 1_003 if label is None else new["account"][queue["score"].idxmax()] == "new"


def test_bad_input_gets_a_clear_message(listings):
    with pytest.raises(InputError, match="unknown values: 'hm'"):
        review_queue(listings, np.resize(["no", "hm"], 600))
    with pytest.raises(InputError, match="Did you mean 'region'"):
        review_queue(listings, ignore=["regoin"])
    with pytest.raises(InputError, match="cannot name the price"):
        review_queue(listings, ignore="price")


SCRIPT = "Keys by post, as I work abroad on a ship. Wire the deposit of {} first, and the room is yours."


def rooms(n=1_000):
    """A rental portal that knows its advertisers, and nothing of a room but its city."""
    random = np.random.default_rng(0)
    city = random.choice(["Utrecht", "Gent", "Lyon", "Porto"], n)
    country = pd.Series(city).map({"Utrecht": "nl", "Gent": "be", "Lyon": "fr", "Porto": "pt"})
    level = pd.Series(city).map({"Utrecht": 700, "Gent": 500, "Lyon": 600, "Porto": 350})
    return pd.DataFrame(
        {
            "price": (level * random.lognormal(0, 0.15, n)).round(),
            "region": city,
            "home": country,
            "login": country,
            "device": random.choice(["phone", "laptop"], n),
            "photos": random.integers(3, 12, n),
            "mail": [f"user{i}@example.org" for i in range(n)],
            "date": pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(0, 200, n), "D"),
            "description": [" ".join(random.choice(["bright", "quiet", "room", "near", "park"], 20)) for _ in city],
        }
    )


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"login": "us"}, r"its home \(..\) differs from its login \(us\), though they agree in 99% of listings"),
        ({"photos": 0, "device": None}, "leaves out “device” and “photos”, which at least 99% of listings give"),
        (
            {"mail": ["a.b@example.org", "ab+1@example.org"] * 4, "date": pd.Timestamp("2025-02-02")},
            "one of 8 listings with the same mail on one day",
        ),
        ({"description": [SCRIPT.format(i) for i in range(8)]}, "its description is used in [234] different places"),
        (
            rooms().iloc[0].drop(["mail", "date"]).to_dict(),
            "one of 8 listings with the same price and details",
        ),
        (
            {"region": "Gent", "home": ["fr", "pt"] * 4, "login": ["fr", "pt"] * 4},
            r"only 4 of the \d+ listings with its \w+ \(\w+\) also have its",
        ),
    ],
)
def test_odd_details_raise_a_listing_and_are_put_in_words(change, reason):
    honest, odd = rooms(), rooms()
    for name, values in change.items():
        odd.loc[:7, name] = values
    before, after = (Review(table) for table in (honest, odd))
    raised = (after.findings.points - before.findings.points).drop(columns="price").sum(axis=1)
    assert (raised[:8] >= 0.5).all()
    assert (raised[8:] <= 0).all()
    assert after.queue()["reasons"][:8].str.contains(reason).all()


def test_fakes_that_are_half_a_city_cannot_drag_its_level_down():
    listings = rooms()
    is_fake = listings["region"].eq("Utrecht") & (listings.index % 2 == 0)
    honest = listings["price"][listings["region"].eq("Utrecht") & ~is_fake]
    listings.loc[is_fake, "price"] //= 2
    queue = review_queue(listings)
    assert queue["expected_price"][is_fake].median() == pytest.approx(honest.median(), rel=0.1)
    assert metrics.average_precision_score(is_fake, queue["score"]) > 0.9
    said = re.search(r"\((\d+) in Utrecht mostly ask (\d+) to (\d+)\)", queue["reasons"][queue["score"].idxmax()])
    assert list(map(int, said.groups())) == pytest.approx([len(honest), *honest.quantile([0.25, 0.75])], rel=0.1)


@given(st.lists(st.tuples(st.none() | st.integers(1, 5), st.none() | st.integers(0, 2)), min_size=1, max_size=12))
def test_peers_quantiles_equal_pandas_without_the_row_itself(rows):
    values, group = (column for _, column in pd.DataFrame(rows, dtype=float).items())
    for row, found in quantiles_of_others(values, group).iterrows():
        others = values[group == group[row]].drop(row, errors="ignore")
        assert found.tolist() == pytest.approx(
            [others.count(), *others.quantile(list(QUANTILES.values()))], nan_ok=True
        )


@given(st.lists(st.integers(0, 4), min_size=1, max_size=60))
def test_rarity_follows_the_share_that_is_at_least_as_odd(values):
    shares = np.array([np.mean(np.array(values) >= value) for value in values])
    found = rarity(pd.Series(values)).to_numpy()
    assert (found[shares >= 0.5] == 0).all()
    assert found[shares <= 0.05] == pytest.approx(1)
    assert (np.diff(found[np.argsort(values)]) >= 0).all()


def test_the_score_moves_from_the_first_verdict_and_has_no_cliff(scams):
    review = Review(scams.drop(columns="closed"))
    fakes, honest = (scams.index[scams["label"] == value][:12] for value in (1, 0))
    order = np.ravel([fakes, honest], "F")
    scores = [review.scores(scams["label"][order[:n]]).drop(order) for n in (0, 1, 18, 19, 20, 21)]
    steps = [(after - before).abs().mean() for before, after in pairwise(scores)]
    assert steps[0] > 0
    assert scores[1].corr(scores[0], method="spearman") > 0.9
    assert max(steps[2:]) < 0.06
    assert metrics.roc_auc_score(scams["label"].drop(order), scores[-1]) > 0.6


def test_one_verdict_raises_the_listings_of_the_same_contact():
    listings = rooms()
    listings.loc[:5, "mail"] = "gang@example.org"
    before, after = review_queue(listings), review_queue(listings, pd.Series({0: "yes"}))
    assert ((after["score"] / before["score"]).rank(ascending=False)[1:6] <= 10).all()
    assert "1 of 1 checked with the same mail proved fake" in after["reasons"][1]
    assert not after.attrs["calibrated"]


def test_a_checked_listings_score_ignores_its_own_verdict(scams):
    review, labels = Review(scams.drop(columns="closed")), scams["label"][:300]
    assert review.scores(labels)[7] == review.scores(labels.mask(labels.index == 7, 1 - labels))[7]


def test_the_top_of_a_queue_is_no_fair_sample_and_its_gang_is_no_leak(scams):
    gang, strangers = scams.index[scams["label"] == 1], scams.index[scams["label"] == 0]
    listings = scams.assign(price=scams["price"].mask(scams.index.isin([*gang[:30], *strangers[:30]]), 200_000))
    checked = scams["label"][[*gang[:30], *strangers[:30]]]
    queue = review_queue(listings.assign(removed=listings.index.isin(gang[:30])), checked)
    assert not queue.attrs["calibrated"]
    assert ("removed" in queue.attrs["dropped"], "closed" in queue.attrs["used"]) == (True, True)


def test_a_contact_that_gives_the_label_away_is_not_learned(scams):
    removed_by = scams["closed"].replace("scam", "staff@example.org")
    queue = review_queue(scams.assign(closed=removed_by), "label")
    assert "gives the label away" in queue.attrs["dropped"]["closed"]
    assert metrics.average_precision_score(scams["label"], queue["score"]) < 0.8


def test_an_ignored_column_plays_no_part(scams):
    ignoring, lacking = (
        review_queue(scams, "label", ignore=["account"]),
        review_queue(scams.drop(columns="account"), "label"),
    )
    pd.testing.assert_frame_equal(ignoring, lacking)
    assert "account" not in set(false_alarms(Review(scams, ignore=["account"]), ignoring["score"])["column"])


def test_false_alarms_are_counted_among_the_honest_of_each_group(scams):
    review = Review(scams, "label")
    queue = review.queue()
    honest = scams.assign(alarm=scams.index.isin(queue["score"].nlargest(60).index)).query("label == 0")
    rates = false_alarms(review, queue["score"]).query("column == 'account'").set_index("group")["rate"]
    assert rates.to_dict() == pytest.approx(honest.groupby("account")["alarm"].mean().to_dict())
    assert rates["new"] > 10 * rates["old"]


def test_a_moderator_who_feeds_verdicts_back_finds_more(scams):
    review = Review(scams.drop(columns="closed"), "label")
    days = replay(review, 5, 40)
    first = scams["label"][review.scores().nlargest(40).index].sum()
    assert days.loc[1, ["found", "without_learning"]].tolist() == [first, first]
    assert days["found"].sum() > 2 * days["without_learning"].sum()
    with pytest.raises(InputError, match="1,200 have none"):
        replay(Review(scams))


def test_tied_listings_share_their_fakes():
    figure = plots.fakes_found(pd.DataFrame({"ours": [5, 5, 9, 1]}), pd.Series([0, 1, 1, 0]))
    assert np.interp([1, 2, 3, 4], *figure.axes[0].lines[0].get_data()).tolist() == [1, 1.5, 2, 2]


def test_real_scams_are_found_without_labels_and_faster_with_them(real_data):
    review = Review(read_listings("rental-scams"), "label", ignore=["ARCHIVE_REASON", "IS_ARCHIVED"])
    assert metrics.average_precision_score(review.labels, review.scores()) > 0.3
    assert replay(review, 5)["found"].sum() >= 190
