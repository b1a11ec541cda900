"""Each study on many markets and seeds. Only the results are kept."""

import json
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import pydantic
import yaml

from analysis_lib.errors import InputError, MissingColumnError, did_you_mean
from analysis_lib.listings import registry
from analysis_lib.listings.cleaning import unwanted
from analysis_lib.listings.columns import COLUMNS, RULINGS
from analysis_lib.listings.reading import read_source
from analysis_lib.plain_yaml import load_yaml
from analysis_lib.project import NOTEBOOKS
from analysis_lib.running.execute import execute, side_by_side
from analysis_lib.sampling import sample_rows

PLAN, STORED = Path("book/replications.yml"), Path("book/replications")


class Replication(NamedTuple):
    """`most_rows` is None for a study's own market, which is run whole."""

    study: str
    market: str
    seed: int
    parameters: dict[str, Any]
    most_rows: int | None

    @property
    def path(self) -> Path:
        return STORED / f"{self.study}-{self.market}-{self.seed}.json"

    def execute(self, scheduler: str | None, n_jobs: int) -> str:
        """Run the notebook and store its results. Returns a line of progress."""
        start = time.perf_counter()
        with tempfile.TemporaryDirectory() as scratch:
            settings = {"seed": self.seed, "n_jobs": n_jobs, "scheduler": scheduler}
            parameters = self._data(Path(scratch)) | self.parameters | settings
            try:
                results = json.loads(execute(Path(NOTEBOOKS[self.study]), parameters).files["results.json"])
            except MissingColumnError as error:
                if self.most_rows is None:
                    raise
                # A market that lacks what the study needs tests none of its claims.
                results = {"format": 1, "study": self.study, "answer": str(error), "headline": {}, "claims": []}
        source = {"data": self.market, "sha256": registry.fingerprint(self.market)}
        results |= source | {"seed": self.seed, "most_rows": self.most_rows}
        # A file that exists counts as done, so it must never be there in part.
        unfinished = self.path.with_suffix(".partial")
        unfinished.write_text(json.dumps(results, indent=1, ensure_ascii=False) + "\n", "utf-8")
        unfinished.replace(self.path)
        return f"{self.path.stem}: executed in {time.perf_counter() - start:.0f} s"

    def _data(self, scratch: Path) -> dict[str, Any]:
        """The parameters that give the notebook this market, or a sample of it with its columns as they were read."""
        if self.most_rows is None:
            return {"data": self.market}
        reading = read_source(self.market)
        listings, path = reading.listings, scratch / "sample.parquet"
        sample = sample_rows(listings[unwanted(listings) == ""], self.most_rows, self.seed)
        sample.drop(columns=RULINGS, errors="ignore").to_parquet(path, index=False)
        columns = {name: name if name in sample else None for name in COLUMNS}
        return {"data": str(path), "columns": columns, "area_unit": reading.units["area_unit"]}


class Plan(pydantic.BaseModel, extra="forbid"):
    """``book/replications.yml``."""

    seeds: list[int]
    most_rows: pydantic.PositiveInt
    markets: list[str]
    own_markets: dict[str, dict[str, dict[str, Any]]]

    def replications(self, study: str) -> Iterator[Replication]:
        """The study's replications, on its own markets first."""
        own = self.own_markets[study]
        for market, seed in product(dict.fromkeys([*own, *self.markets]), self.seeds):
            yield Replication(study, market, seed, own.get(market, {}), None if market in own else self.most_rows)


def read_plan(project: Path = Path()) -> Plan:
    try:
        plan = Plan(**load_yaml((project / PLAN).read_text("utf-8")))
    except FileNotFoundError:
        raise InputError(f"There is no {PLAN} here. Go to the project's folder.") from None
    except (yaml.YAMLError, pydantic.ValidationError, TypeError) as error:
        raise InputError(f"{PLAN} cannot be read. {error}") from error
    for study in plan.own_markets.keys() - NOTEBOOKS:
        raise InputError(f"{PLAN}: there is no study {study!r}. {did_you_mean(study, NOTEBOOKS)}")
    return plan


def replicate(scheduler: str | None, say: Callable[[str], None]) -> None:
    """Execute every replication that has no stored result, and whose data is here."""
    plan = read_plan()
    every = [each for study in plan.own_markets for each in plan.replications(study)]
    due = [each for each in every if not each.path.is_file()]
    absent = sorted({each.market for each in due if not registry.data_set(each.market).is_fetched})
    say(f"{len(every) - len(due)} of {len(every)} replications are stored. To redo one, delete its file.")
    if absent:
        say(f"Skipping the markets that are not here: `compendium fetch {' '.join(absent)}` gets them.")
    STORED.mkdir(exist_ok=True)
    side_by_side({each.path.stem: partial(each.execute, scheduler) for each in due if each.market not in absent}, say)
