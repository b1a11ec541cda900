"""Running folds and sweeps side by side, on threads or on a Dask cluster."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import joblib
from joblib.parallel import SequentialBackend, get_active_backend
from threadpoolctl import ThreadpoolController, threadpool_limits

from analysis_lib.errors import SchedulerError


def use_workers(n_jobs: int = -1, scheduler: str | None = None) -> None:
    """Set the cores to use, and the Dask scheduler to send folds and sweeps to.

    It sets joblib's configuration, so scikit-learn's own parallel calls follow it too.

    Parameters
    ----------
    n_jobs : int
        The cores to use. -1 is all, or as many as ``OMP_NUM_THREADS`` allows.
    scheduler : str, optional
        The address of a Dask scheduler.

    Examples
    --------
    >>> use_workers(1)
    """
    if earlier := _client():
        earlier.close()
    joblib.parallel_config("threading", n_jobs=_cores(n_jobs))
    threadpool_limits(threads())
    if scheduler:
        joblib.parallel_config("dask", client=_connect(scheduler))


def _client() -> Any:
    return getattr(get_active_backend()[0], "client", None)


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise SchedulerError("scheduler needs Dask. Install it with `pip install distributed`.") from error
    try:
        client = Client(scheduler, timeout=4)
        client.wait_for_workers(1, timeout=4)
    except (OSError, ValueError) as error:
        raise SchedulerError(
            f"No Dask scheduler with a worker answers at {scheduler}. Start `dask scheduler` and "
            "`dask worker`, or leave scheduler unset to run on this machine."
        ) from error
    return client


def _cores(n_jobs: int) -> int:
    """`n_jobs` as a number of cores. A negative one counts back from all that this process is allowed."""
    if n_jobs > 0:
        return n_jobs
    # joblib sets this variable in its worker processes. Its worker threads only have a nesting level.
    stated = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    if stated.isdigit():
        allowed = min(int(stated), joblib.cpu_count())
    else:
        allowed = 1 if get_active_backend()[0].nesting_level else joblib.cpu_count()
    return max(1, allowed + 1 + n_jobs)


def threads() -> int:
    """The threads that a library call may use here: one, inside a parallel task."""
    return _cores(get_active_backend()[1] or -1)


@contextmanager
def on_cores(n_jobs: int | None) -> Iterator[None]:
    """Within this block, `threads` gives `n_jobs` unless that is None, and BLAS keeps to one thread."""
    with joblib.parallel_config(n_jobs=_cores(n_jobs or threads())), _blas().limit(limits=1):
        yield


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def parallel_map[Result](
    function: Callable[[Any], Result], items: Iterable[Any], *, local: bool = False
) -> list[Result]:
    """Apply `function` to each item, in order. `local` keeps small tasks off the cluster."""
    items = list(items)
    if len(items) < 2 or isinstance(get_active_backend()[0], SequentialBackend):
        return [function(item) for item in items]
    if _client() and not local:
        return joblib.Parallel(-1)(joblib.delayed(_task)(function, item) for item in items)
    pools = ThreadpoolController()
    with pools.limit(limits=1):
        run = joblib.Parallel(threads(), backend="threading")
        return run(joblib.delayed(_task)(function, item, pools) for item in items)


def _task[Result](function: Callable[[Any], Result], item: Any, pools: Any = None) -> Result:
    # OpenMP's limit is per thread, so each task sets its own.
    with joblib.parallel_config("sequential", n_jobs=1), (pools or ThreadpoolController()).limit(limits={"openmp": 1}):
        return function(item)
