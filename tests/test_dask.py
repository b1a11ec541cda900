import json
import socket
import subprocess

import pandas as pd
import pytest
import yaml

from analysis_lib import InputError
from analysis_lib.parallel import parallel_map, use_workers
from analysis_lib.running.build import init
from tests.running import ENVIRONMENT, run_notebook, shell
from tests.simulated import simulate

distributed = pytest.importorskip("distributed")


@pytest.fixture
def scheduler(tmp_path):
    common = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        "scheduler.json",
    ]
    commands = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    processes = [
        subprocess.Popen(["dask", *c, *common], cwd=tmp_path, env=ENVIRONMENT, stderr=subprocess.DEVNULL)
        for c in commands
    ]
    try:
        with distributed.Client(
            scheduler_file=str(tmp_path / "scheduler.json"), timeout=60, set_as_default=False
        ) as client:
            client.wait_for_workers(2, timeout=60)
            yield client
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.parametrize(
    ("study", "table"),
    [
        ("spain", "cluster_as_feature"),
        ("victoria", "folds"),
        ("malaysia", "classifiers"),
        ("value", "backtest_periods"),
        ("review", "false_alarms"),
    ],
)
def test_a_cluster_gives_the_results_of_a_local_run(study, table, scheduler, tmp_path):
    two = {"backtest_periods": 2} if study == "value" else {}
    local = run_notebook(study, simulate(240), tmp_path / "a", **two)
    remote = run_notebook(study, simulate(240), tmp_path / "b", scheduler=scheduler.scheduler.address, **two)
    assert remote.results == local.results
    pd.testing.assert_frame_equal(remote.rows, local.rows)
    pd.testing.assert_frame_equal(remote.csv(f"tables/{table}.csv"), local.csv(f"tables/{table}.csv"))
    assert all(scheduler.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_replications_go_to_the_scheduler(scheduler, tmp_path):
    init(tmp_path)
    plan = {"seeds": [7], "most_rows": 150, "markets": ["king-county"], "own_markets": {"spain": {}}}
    (tmp_path / "book/replications.yml").write_text(yaml.safe_dump(plan))
    assert shell(f"compendium replicate --scheduler {scheduler.scheduler.address}", tmp_path).returncode == 0
    assert json.loads((tmp_path / "book/replications/spain-king-county-7.json").read_bytes())["claims"]
    assert any(scheduler.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_a_cluster_that_loses_its_workers_gets_a_clear_message(scheduler):
    try:
        use_workers(1, scheduler.scheduler.address)
        scheduler.retire_workers(list(scheduler.ncores()), close_workers=True)
        with pytest.raises(InputError, match="No Dask scheduler with a worker"):
            parallel_map(abs, [1, 2])
    finally:
        use_workers(1)


def test_an_unreachable_scheduler_gets_a_clear_message():
    # The port is ours, and nothing listens on it.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler"):
            use_workers(1, f"tcp://127.0.0.1:{closed.getsockname()[1]}")
