"""Running the notebooks and the command on small inputs."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd

from analysis_lib.project import NOTEBOOKS, ROOT
from analysis_lib.reporting.outputs import publish
from analysis_lib.running.execute import execute
from analysis_lib.running.report import report_html

SMALL = {
    "spain": {"n_starts": 3, "stability_seeds": 2, "n_resamples": 2, "max_k": 4, "n_trees": 5, "n_folds": 2},
    "victoria": {
        "n_trees": 5, "n_folds": 2, "max_leaf": 4, "max_depth": 4, "max_k": 4, "epochs": 2, "n_layers": 1,
        "layer_counts": [1], "activations": ["relu"], "valuation_folds": 2,
    },
    "value": {"backtest_periods": 1, "shap_rows": 3},
    "malaysia": {"n_starts": 2, "max_k": 3, "n_trees": 5, "n_folds": 2, "shap_rows": 30},
    "review": {},
}  # fmt: skip
ENVIRONMENT = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


class Outcome:
    def __init__(self, folder, executed):
        self.folder, self.executed = folder, executed
        self.html = report_html(executed)
        self.results = json.loads((folder / "results.json").read_bytes())
        self.rows = self.csv("listings.csv")
        own = [cell for cell in executed.cells if "solution" not in cell.metadata["tags"]]
        self.solutions = [cell.outputs[0].text for cell in executed.cells if cell not in own]
        outputs = [output for cell in own for output in cell.get("outputs", [])]
        noise = [output for output in outputs if output.output_type != "display_data"]
        assert not noise, noise
        pictures = re.findall(r'alt="([^"]*)"[^>]*></div><figcaption><strong>[^<]*</strong> ([^<]*)', self.html)
        assert all(alt != caption and not re.search(r"\bnan\b", alt) for alt, caption in pictures), pictures
        assert " nan" not in self.results["answer"]

    def csv(self, name):
        return pd.read_csv(self.folder / name)


def run_notebook(study, table, folder, insert=None, solutions=False, replace=(), **parameters):
    """Run a study on a table. `insert` is (the start of a cell, code to put after that cell).

    With `solutions`, those of the exercises run at the end. `replace` has pairs of a pattern and its stand-in.
    """
    folder.mkdir(exist_ok=True)
    table.to_csv(folder / "input.csv", index=False)
    notebook = nbformat.read(ROOT / NOTEBOOKS[study], 4)
    for pattern, text in replace:
        cells = [cell for cell in notebook.cells if cell.cell_type == "code" and re.search(pattern, cell.source)]
        assert cells, pattern
        for cell in cells:
            cell.source = re.sub(pattern, text, cell.source)
    if insert:
        (at,) = [i for i, cell in enumerate(notebook.cells) if cell.source.startswith(insert[0])]
        notebook.cells.insert(at + 1, nbformat.v4.new_code_cell(insert[1]))
    if solutions:
        (exercises,) = [cell.source for cell in notebook.cells if "exercises" in cell.metadata.get("tags", [])]
        code = re.findall(r"```python\n(.+?)```", exercises, re.DOTALL)
        assert len(code) >= 2
        notebook.cells += [nbformat.v4.new_code_cell(source, metadata={"tags": ["solution"]}) for source in code]
    nbformat.write(notebook, folder / "study.ipynb")
    paths = {"data": str(folder / "input.csv")}
    executed = execute(folder / "study.ipynb", {**SMALL[study], "n_jobs": 1, **paths, **parameters})
    publish(folder / "out", executed.files)
    return Outcome(folder / "out", executed.notebook)


def shell(command, folder, **environment):
    return subprocess.run(
        command, shell=True, cwd=folder, env=ENVIRONMENT | environment, capture_output=True, text=True
    )
