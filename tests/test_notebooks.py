"""Each notebook through papermill, on small and awkward inputs."""

import re

import nbformat
import numpy as np
import pandas as pd
import papermill
import pytest

from analysis_lib import read_listings
from analysis_lib.project import NOTEBOOKS, ROOT
from tests.running import run_notebook
from tests.simulated import simulate

RECIPES = re.findall(
    r"begins\s+`(.+?)`:\n\n```python\n(.+?)```", (ROOT / "book/manual/extend.md").read_text(), re.DOTALL
)


def verdicts(outcome):
    return [claim["verdict"] for claim in outcome.results["claims"]]


@pytest.mark.parametrize("study", NOTEBOOKS)
def test_notebooks_are_committed_without_outputs(study):
    assert not any(cell.get("outputs") for cell in nbformat.read(ROOT / NOTEBOOKS[study], 4).cells)


@pytest.mark.parametrize("study", NOTEBOOKS)
def test_papermill_knows_every_parameter_and_its_meaning(study):
    (cell,) = [c for c in nbformat.read(ROOT / NOTEBOOKS[study], 4).cells if "parameters" in c.metadata.get("tags", [])]
    known = papermill.inspect_notebook(ROOT / NOTEBOOKS[study])
    assert [name for name in known if known[name]["help"]] == [line.split(":")[0] for line in cell.source.splitlines()]


def test_no_price_reaches_the_clusters_and_a_seed_repeats(tmp_path):
    table = simulate(300)
    scrambled = table.assign(price=table["price"].sample(frac=1, random_state=0).to_numpy() * 1.5).mask(
        (table.index.to_numpy()[:, None] < 40) & (table.columns == "price")
    )
    table.head(3).drop(columns=["price", "bathrooms"]).to_csv(tmp_path / "new.csv", index=False)
    more = {"new_listings": str(tmp_path / "new.csv"), "compare_locations": True, "centre_counts": [3, 6]}
    first = run_notebook("spain", table, tmp_path / "a", solutions=True, **more)
    errors = first.csv("tables/location.csv").set_index("location given as")["log_rmse"]
    assert errors["Raw coordinates"] < errors["No location"]
    second = run_notebook("spain", scrambled, tmp_path / "b")
    pd.testing.assert_series_equal(first.rows["cluster"], second.rows["cluster"])
    assert (first.folder / "figures/map_clusters.png").read_bytes() == (
        second.folder / "figures/map_clusters.png"
    ).read_bytes()
    assert first.solutions[0].startswith("Adjusted Rand index")
    assert first.solutions[0].splitlines()[0] in first.html
    assert (first.rows["cluster"].notna() == first.rows["left_out"].isna()).all()
    placed, means = (first.csv("new_clusters.csv"), first.csv("tables/cluster_profiles.csv")["mean_price"])
    assert placed["price_indication"].tolist() == pytest.approx(means[placed["cluster"]].tolist())


def test_victorias_original_file_with_an_added_model_and_new_homes(tmp_path):
    homes = simulate(300)
    table = pd.DataFrame(
        {
            "latitude": homes["latitude"],
            "longitude": homes["longitude"],
            "streetAddress": [f"{i} Secret St" for i in range(300)],
            "suburb": homes["suburb"],
            "postcode": 3000 + homes.index % 9,
            "region": np.where(homes["latitude"] > 45, "melbourne___northern_region", "gippsland"),
            "bedrooms": homes["bedrooms"],
            "bathrooms": homes["bathrooms"],
            "parkingSpaces": homes["parking"],
            "propertyType": homes["property_type"],
            "price": homes["price"].map("${:,}".format).mask(homes.index < 7, "Contact agent"),
            "listingId": homes["id"],
            "title": "Secret garden",
            "dateSold": homes["date"],
            "modifiedDate": "2024-02-01",
        }
    )
    table.tail(4).drop(columns=["price", "dateSold", "parkingSpaces"]).to_csv(tmp_path / "new.csv", index=False)
    outcome = run_notebook(
        "victoria", table, tmp_path, RECIPES[0], solutions=True, new_listings=str(tmp_path / "new.csv")
    )
    models = outcome.csv("tables/models.csv").set_index("model")
    assert list(models.index) == [
        "Random forest",
        "Decision tree",
        "MLP",
        "Ridge",
        "K-means",
        "Mean",
        "Nearest neighbours",
    ]
    assert models["r2"]["Ridge"] > 0.4 > 0 > models["r2"]["Mean"]
    assert outcome.rows["left_out"][:7].eq("no price").all()
    valued = outcome.csv("valuations.csv")
    assert ((valued["low"] < valued["estimate"]) & (valued["estimate"] < valued["high"])).tolist() == [True] * 4
    assert "Chosen" in outcome.solutions[1]
    assert outcome.rows["estimate"][7:].notna().all()
    assert "Secret" not in outcome.html


def malaysian(labels):
    homes = simulate(300)
    towns = np.resize(["Shah Alam, Selangor", "Ipoh, Perak", "Johor Bahru, Johor"], 300)
    return pd.DataFrame(
        {
            "Built_Up_SF": (homes["area_m2"] * 10.764).round().mask(homes.index < 20, -1),
            "Price": homes["price"],
            "Bathroom": homes["bathrooms"].astype(str).mask(homes.index < 30, "NA"),
            "Furnishing": np.resize(["Unfurnished", "NA"], 300),
            "Bedroom": homes["bedrooms"],
            "Tenure": "NA",
            "Car_Park": homes["parking"].mask(homes.index % 5 == 0, -1),
            "Negeri": "NA",
            "Property_Type": homes["property_type"],
            "Latitude": "NA",
            "Longitude": "NA",
            "Occupancy": np.resize(["Vacant"] * 3 + ["Tenanted"], 300),
            "Unit_Type": "Intermediate",
            "Address": [f"No. {i}, Jalan Rahsia, {town}" for i, town in enumerate(towns)],
            "Desc": [
                f"Rahsia {i}: 2 bilik air, 1,200 sq ft, {'freehold' if i % 2 else 'leasehold'}" for i in range(300)
            ],
            "Expert_Label": labels,
        }
    )


def test_malaysias_original_file_and_that_no_label_reaches_the_clusters(tmp_path):
    labels = np.resize(["Fake", "Not Fake"] + [""] * 25, 300)
    new = malaysian("").head(5).drop(columns="Expert_Label").assign(Property_Type=["house"] * 4 + ["Land"])
    new.to_csv(tmp_path / "new.csv", index=False)
    labelled = run_notebook(
        "malaysia",
        malaysian(labels),
        tmp_path / "a",
        RECIPES[1],
        solutions=True,
        new_listings=str(tmp_path / "new.csv"),
    )
    one_class = run_notebook("malaysia", malaysian("no"), tmp_path / "b")
    pd.testing.assert_frame_equal(*(outcome.rows[["cluster", "paper_label"]] for outcome in (labelled, one_class)))

    gaps = labelled.csv("tables/gaps.csv").set_index("attribute")["from text or gazetteer"]
    assert gaps[["area", "bathrooms", "tenure", "region", "latitude"]].tolist() == [20, 30, 300, 300, 300]
    assert len(labelled.csv("tables/balance.csv")) == 5
    assert "Manhattan" in labelled.csv("tables/distances.csv")["distance"].tolist()
    assert (labelled.folder / "figures/shap_true_labels.png").exists()
    assert sorted(labelled.csv("review_queue.csv")["source_row"]) == [1, 2, 3, 4, 5]
    assert labelled.csv("review_queue.csv")["reasons"].iloc[-1] == "not scored: vacant land"
    assert "Rahsia" not in labelled.html

    assert "0 listings fake and 300 genuine. The second set is planted" in one_class.html
    assert (one_class.folder / "figures/shap_planted_labels.png").exists()
    assert one_class.rows["price"].tolist() == simulate(300)["price"].tolist()
    assert (
        one_class.csv("review_queue.csv").sort_values("source_row")["price"].tolist() == simulate(300)["price"].tolist()
    )


@pytest.mark.parametrize("study", NOTEBOOKS)
def test_sixty_awkward_rents_give_a_true_page(study, tmp_path):
    table = simulate(60).drop(columns=["latitude", "longitude", "date"]).assign(property_type="flat", bathrooms=1)
    table["price"] = (table["price"] / 300).map("${:,.0f} pcm".format)
    table["parking"] = table["parking"].where(table.index < 5)
    table["suburb"] = np.resize(["<script>alert(1)</script>", "$5 *and* $6", "=SUM(A1)", "北京", "Málaga"], 60)
    table.loc[59, "suburb"] = "seen once"
    outcome = run_notebook(study, table, tmp_path)
    back, read = (read_listings(path) for path in (outcome.folder / "listings.csv", tmp_path / "input.csv"))
    pd.testing.assert_frame_equal(back, read)
    assert back.attrs == read.attrs
    assert "is skipped" in outcome.html or study in ("malaysia", "review")
    assert "cannot be tested on this data" in verdicts(outcome) or study in ("value", "review")
    assert str(tmp_path) not in outcome.html
    assert not re.search(r"<script|<em>and|Spain|Canar|(src|href)=\"http|\bnan\b", outcome.html)
    assert {"'=SUM(A1)", "北京", "Málaga"} <= set(outcome.rows["region"])


@pytest.mark.parametrize("study", NOTEBOOKS)
def test_other_markets_are_named_at_the_top_and_nothing_personal_shows(study, tmp_path):
    table = simulate(200).astype({"price": "str"})
    table["who"] = np.resize(["Secreta One", "Secreta Two", "secreta@example.org"], 200)
    table["address"] = [f"{i} Secreta St" for i in range(200)]
    table["is_fake"] = np.where(table["who"] == "Secreta One", np.resize(["yes", "no"], 200), "no")
    table.loc[:7, "price"] = ["1", "Ring Secreta 400111222", "Secreta 5", *(f"{p}000" for p in table["price"][3:8])]
    table.loc[150:, "suburb"] = "1 Secreta St"
    features = {"malaysia": ["price", "area", "region", "who"], "victoria": ["area", "region", "who"]}
    outcome = run_notebook(study, table, tmp_path, **({"features": features[study]} if study in features else {}))
    top = next(cell for cell in outcome.executed.cells if cell.get("outputs")).outputs[0].data["text/markdown"]
    assert "price slipped by about 1,000x (5); a token price (1)" in top
    assert "secreta" not in (outcome.html + nbformat.writes(outcome.executed)).lower()
    assert outcome.rows["price"][0] == 1
    if study == "victoria":
        assert outcome.results["headline"]["r2: Ridge"] > 0.5
    if study == "malaysia":
        assert outcome.rows["review_score"][[0, 3]].notna().all()
