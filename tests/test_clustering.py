import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score, silhouette_samples, silhouette_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from analysis_lib import InputError, silhouette_scores
from analysis_lib.models import distances
from analysis_lib.models.kmeans import OrderedKMeans
from analysis_lib.models.silhouette import silhouette_values
from analysis_lib.studies.spain import kinds

BLOBS, BLOB = make_blobs([500, 300, 100], centers=[[1, 1], [9, 2], [2, 9]], cluster_std=0.3, random_state=0)


@given(arrays(int, (12, 2), elements=st.integers(0, 3)), arrays(int, 12, elements=st.integers(0, 3)))
def test_silhouettes_equal_scikit_learns_with_repeats_and_lone_rows(X, labels):
    assume(len(set(labels)) > 1)
    np.testing.assert_allclose(silhouette_values(X, [labels])[0], silhouette_samples(X, labels), atol=1e-9)


def test_silhouettes_across_tiles_and_threads(two_threads):
    labelings = [BLOB, BLOB.astype(str), np.arange(900) % 7]
    expected = [silhouette_score(BLOBS, labels) for labels in labelings]
    np.testing.assert_allclose(silhouette_scores(BLOBS, labelings), expected, atol=1e-9)
    with pytest.raises(InputError, match="2 to n - 1"):
        silhouette_scores(BLOBS, [np.zeros(900)])


@pytest.mark.parametrize("seed", range(3))
def test_clusters_are_numbered_by_size_whatever_the_seed(seed):
    assert (OrderedKMeans(3, random_state=seed).fit_predict(BLOBS) == BLOB).all()


def test_merging_equal_rows_keeps_scikit_learns_inertia():
    X = BLOBS.round()
    assert OrderedKMeans(3, random_state=0).fit(X).inertia_ == pytest.approx(
        KMeans(3, n_init=10, random_state=0).fit(X).inertia_
    )


@given(st.integers(0, 999), st.integers(1, 12), st.integers(1, 4), st.sampled_from([1, 3, 300]))
def test_k_means_takes_scikit_learns_steps(seed, k, n_starts, max_iter):
    X = np.random.default_rng(seed).lognormal(size=(150, 3))
    settings = {"n_init": n_starts, "max_iter": max_iter, "random_state": seed}
    ours, theirs = OrderedKMeans(k, **settings).fit(X), KMeans(k, **settings).fit(X)
    assert (ours.inertia_, ours.n_iter_) == (pytest.approx(theirs.inertia_), theirs.n_iter_)
    assert adjusted_rand_score(ours.labels_, theirs.labels_) == 1
    np.testing.assert_allclose(np.sort(ours.transform(X)), np.sort(theirs.transform(X)), atol=1e-6)
    assert ours.score(X) == pytest.approx(theirs.score(X))


def test_distances_worked_by_hand():
    a, b = np.array([[1.0, 0.0, 0.5]]), np.array([[0.5, 0.0, 0.75]])
    assert distances.canberra(a, b) == pytest.approx(0.5 / 1.5 + 0.25 / 1.25)
    assert distances.jaccard(a, b) == pytest.approx(1 - 1 / 1.75)
    assert distances.overlap(a, b) == pytest.approx(1 - 1 / 1.25)
    assert distances.jaccard(0 * a, 0 * b) == 0


@pytest.mark.parametrize("name", ["canberra", "jaccard"])
def test_other_distances_find_clear_clusters(name):
    model = OrderedKMeans(3, distance=distances.DISTANCES[name].measure, random_state=0).fit(BLOBS.clip(0))
    assert model.converged_
    assert adjusted_rand_score(BLOB, model.labels_) > 0.98


def test_a_cycle_is_stopped_and_reported():
    farthest = OrderedKMeans(2, distance=lambda rows, centres: -np.abs(rows - centres.T), random_state=0)
    model = farthest.fit(np.array([[0.0], [1], [10], [11]]))
    assert (model.converged_, model.n_iter_ < 10, len(set(model.labels_))) == (False, True, 2)


@given(arrays(float, (15, 3), elements=st.sampled_from([0, 0.25, 1])), st.sampled_from(list(distances.DISTANCES)))
def test_any_distance_ends_with_finite_centres_that_give_its_labels(X, name):
    model = OrderedKMeans(3, distance=distances.DISTANCES[name].measure, n_init=2, random_state=0).fit(X)
    assert np.isfinite(model.cluster_centers_).all()
    assert (np.diff(np.bincount(model.labels_)) <= 0).all() or name == "overlap"
    assert (model.predict(X) == model.labels_).all()


def test_new_listings_are_placed_on_the_features_that_they_have():
    history = pd.DataFrame(BLOBS, columns=["bedrooms", "bathrooms"])
    model = make_pipeline(StandardScaler(), OrderedKMeans(3, random_state=0)).fit(history)
    placed = kinds.assign_clusters(model, pd.DataFrame({"bedrooms": [9, None]}), history)
    assert placed["cluster"].tolist() == [1, pd.NA]
    assert placed["missing_features"][0] == "bathrooms"


def test_an_island_is_a_remote_part_and_one_stray_listing_is_not(listings):
    def moved(n):
        return listings.assign(longitude=listings["longitude"] + (listings.index < n))

    assert (kinds.has_remote_part(moved(20)), kinds.has_remote_part(moved(1))) == (True, False)
