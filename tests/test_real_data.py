"""Checks on the fetched data sets and the extra files, where those are at hand."""

import pandas as pd
import pytest
from sklearn.preprocessing import StandardScaler

from analysis_lib import OrderedKMeans, clean, ratio_study, read_listings, sample_rows, silhouette_table
from analysis_lib.listings.reading import read_source
from analysis_lib.studies import spain
from analysis_lib.studies.features import choose_features
from analysis_lib.valuation.leaks import label_leaks, price_leaks


@pytest.mark.parametrize(("table", "cod", "prd", "prb"), [("1_1", 29.8, 0.98, 0.232), ("1_4", 14.5, 0.98, 0.135)])
def test_the_ratio_study_gives_the_iaaos_figures(real_data, table, cod, prd, prb):
    sales = pd.read_csv(real_data / f"extra/iaao_table_{table}.csv")
    study = ratio_study(sales["estimate"], sales["sale_price"])
    assert (round(study["cod"], 1), round(study["prd"], 2), round(study["prb"], 3)) == (cod, prd, prb)


@pytest.mark.parametrize(
    ("path", "n_rows", "features"),
    [
        ("spain", 276_092, "bedrooms bathrooms"),
        ("melbourne/melbourne-housing-market.zip", 34_857, "bedrooms bathrooms parking region property_type"),
        ("kuala-lumpur/data_kaggle.csv.zip", 53_883, "bedrooms bathrooms parking region property_type"),
        ("rental-scams/train.csv", 16_762, "region property_type"),
    ],
)
def test_each_file_is_read_from_its_path_alone(real_data, path, n_rows, features):
    reading = read_source(real_data / path)
    listings = reading.listings
    assert (len(listings), reading.unsettled) == (n_rows, {})
    assert choose_features("victoria", listings) == features.split()


@pytest.mark.parametrize(
    ("path", "name", "chosen"),
    [
        ("singapore", "singapore", {"price": "resale_price", "date": "month", "property_type": "flat_type"}),
        ("singapore-index", "singapore-index", {"date": "quarter", "price": None}),
        ("ames", "ames", {"area": "Gr_Liv_Area", "year": "Year_Sold", "month": "Mo_Sold", "address": None}),
        ("extra/SydneyHousePrices.csv.zip", "sydney", {"price": "sellPrice", "parking": "car", "region": "suburb"}),
        ("extra/es_home_sale_Valencia_2018.csv.gz", "valencia", {"price": "PRICE", "area": "CONSTRUCTEDAREA"}),
        ("extra/lucas_county.csv.gz", None, {"area": "TLA", "date": "sdate", "parking": None, "latitude": None}),
        ("extra/gurgaon_flats.csv.gz", None, {"area": "areaWithType", "price": "price", "region": None}),
    ],
)
def test_a_bare_path_reads_as_the_registered_name(real_data, path, name, chosen):
    reading = read_source(real_data / path)
    assert ({role: reading.chosen.get(role) for role in chosen}, reading.unsettled) == (chosen, {})
    assert name is None or read_source(name).chosen == reading.chosen


def test_the_known_leaks_are_found_under_other_names(real_data):
    valencia = read_listings(real_data / "extra/es_home_sale_Valencia_2018.csv.gz").rename(columns={"UNITPRICE": "x"})
    assert set(price_leaks(valencia, valencia["price"].to_numpy())) == {"listing_id", "x", "PARKINGSPACEPRICE"}
    scams = read_listings("rental-scams")
    assert set(label_leaks(scams, scams["label"])) == {"ARCHIVE_REASON", "IS_ARCHIVED"}


def test_five_seeds_find_three_clusters_and_the_canary_islands(real_data):
    listings = read_listings("spain")
    features = choose_features("spain", listings)
    homes = clean(listings, features, outliers=features).homes
    X = StandardScaler().set_output(transform="pandas").fit_transform(homes[features])
    for seed in range(5):
        labels = {k: OrderedKMeans(k, n_init=20, random_state=seed).fit_predict(X) for k in range(2, 6)}
        labelings = pd.DataFrame(labels, X.index)
        assert silhouette_table(sample_rows(X, 10_000, seed), labelings).mean().idxmax() == 3
        names = spain.describe_clusters(homes[features], labelings[3])
        assert names.tolist() == ["ordinary homes", "large homes", "the Canary Islands"]
