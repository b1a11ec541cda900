"""What a reader knows of scikit-learn, shap and seaborn works in the notebooks."""

import numpy as np
import pytest

from tests.running import run_notebook
from tests.simulated import simulate

IMPORTS = """
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.neural_network import MLPRegressor
import warnings
warnings.filterwarnings("ignore", "Stochastic Optimizer")
plots.use_style()"""
FOREST = r"\bForest\(", "RandomForestRegressor("
# scikit-learn has no class for k-means under another distance, nor for predicting a cluster's mean.
KMEANS = r"OrderedKMeans\((?!2, distance)", "KMeans("
SWAPS = {
    "spain": [FOREST, KMEANS],
    "victoria": [
        FOREST,
        (r"KerasMLP\([^)]+\)", "MLPRegressor(hidden_layer_sizes=[8] * n_layers, activation=activation, max_iter=5)"),
    ],
    "malaysia": [(r"ForestClassifier\(", "RandomForestClassifier("), KMEANS],
}


@pytest.mark.parametrize("study", SWAPS)
def test_scikit_learns_own_classes_work_in_every_cell(study, tmp_path):
    table = simulate(300).assign(is_fake=np.resize(["yes"] + ["no"] * 9, 300))
    ours = run_notebook(study, table, tmp_path / "a")
    theirs = run_notebook(study, table, tmp_path / "b", replace=[*SWAPS[study], (r"\nplots.use_style\(\)", IMPORTS)])
    assert theirs.results["headline"].keys() == ours.results["headline"].keys()
    figure = {"spain": "log_rmse_with", "victoria": "r2: Random forest", "malaysia": "accuracy on cluster labels"}[
        study
    ]
    assert theirs.results["headline"][figure] == pytest.approx(ours.results["headline"][figure], abs=0.05)


def test_a_linear_model_gets_a_column_for_each_cluster_even_in_a_pipeline(tmp_path):
    added = 'models["Piped"] = make_pipeline(StandardScaler(), LinearRegression())'
    # With two clusters, a number and a column for each would be the same.
    outcome = run_notebook("spain", simulate(300), tmp_path, ("models = {", added), replace=[(r"k = int.+", "k = 4")])
    errors = outcome.csv("tables/cluster_as_feature.csv").set_index("model")["with"]
    assert errors["Piped"] == pytest.approx(errors["Linear"])


def test_victorias_objects_take_adaboost_a_grid_search_a_pair_plot_and_shap(tmp_path):
    added = """
import shap
from sklearn.ensemble import AdaBoostRegressor
models["AdaBoost"] = AdaBoostRegressor(random_state=0)
search = GridSearchCV(make_encoded(forest), {"model__max_depth": [1, 6]}, cv=2).fit(train, train["price"])
page.say(f"The search chose {search.best_params_['model__max_depth']}.")
page.figure("mine", sns.pairplot(X.iloc[:, :2]), "Mine.")
explanation = shap.TreeExplainer(clone(forest).fit(X, y))(X.head())
page.table("shap", pd.DataFrame(explanation.values, columns=explanation.feature_names), "SHAP values.")
"""
    outcome = run_notebook("victoria", simulate(300), tmp_path, ("models = {", added))
    assert outcome.csv("tables/models.csv").set_index("model")["r2"]["AdaBoost"] > 0.3
    assert "The search chose 6" in outcome.html
    assert (outcome.folder / "figures/mine.png").exists()
    assert {"bedrooms", "property_type_house"} < set(outcome.csv("tables/shap.csv"))


def test_malaysias_explanation_draws_a_waterfall_that_adds_up_in_a_new_last_cell(tmp_path):
    added = """
one = explanations[source][0]
page.figure("waterfall", shap.plots.waterfall(one, show=False), "One listing.", alt="A waterfall.")
sums = {"shap": one.base_values + one.values.sum(), "forest": forest.predict_proba(X_test)[0, 1]}
page.table("sums", pd.Series(sums), "Sums.")
"""
    outcome = run_notebook("malaysia", simulate(300), tmp_path, ("page.finish(", added))
    by_shap, by_forest = outcome.csv("tables/sums.csv")["value"]
    assert by_shap == pytest.approx(by_forest)
    assert (outcome.folder / "figures/waterfall.png").exists()
