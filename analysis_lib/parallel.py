"""Running folds and sweeps side by side, on threads or on a Dask cluster."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import joblib
from joblib.parallel import SequentialBackend, ThreadingBackend, get_active_backend
from threadpoolctl import ThreadpoolController, threadpool_limits

from analysis_lib.errors import InputError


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
    if n_jobs == 0:
        raise InputError("The parameter n_jobs cannot be 0. Use -1 for all cores, or their number.")
    if earlier := _client():
        earlier.close()
    joblib.parallel_config(_OneCoreEach(), n_jobs=_cores(n_jobs))
    threadpool_limits(threads())
    if scheduler:
        joblib.parallel_config(_cluster(scheduler))


def _client() -> Any:
    return getattr(get_active_backend()[0], "client", None)


def _cluster(scheduler: str) -> Any:
    """joblib's backend for the Dask cluster."""
    try:
        from distributed import Client
        from joblib._dask import DaskDistributedBackend
    except ImportError as error:
        raise InputError("scheduler needs Dask. Install it with `pip install distributed`.") from error

    @contextmanager
    def plain_errors() -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler with a worker answers at {scheduler}. Start `dask scheduler` and "
                "`dask worker`, or leave scheduler unset to run on this machine."
            ) from error

    class Cluster(DaskDistributedBackend):
        # joblib counts the workers before each parallel call, and times out if they have gone.
        effective_n_jobs = plain_errors()(DaskDistributedBackend.effective_n_jobs)

        def get_nested_backend(self) -> tuple[SequentialBackend, int]:
            return SequentialBackend(nesting_level=1), 1

    with plain_errors():
        client = Client(scheduler, timeout=4)
        client.wait_for_workers(1, timeout=4)
    return Cluster(client=client)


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


class _OneCoreEach(ThreadingBackend):
    """Threads whose tasks keep to one core each. Otherwise BLAS and OpenMP would start more threads than cores."""

    def retrieval_context(self) -> Any:
        return _blas().limit(limits=1)

    def start_call(self) -> None:
        self.openmp = ThreadpoolController().select(user_api="openmp")

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Any:
        def on_one_core() -> Any:
            # OpenMP's limit is per thread, so each task sets its own.
            with self.openmp.limit(limits=1):
                return func()

        return super().submit(on_one_core, callback)

    def get_nested_backend(self) -> tuple[SequentialBackend, int]:
        return SequentialBackend(nesting_level=1), 1


def parallel_map[Result](
    function: Callable[[Any], Result], items: Iterable[Any], *, local: bool = False
) -> list[Result]:
    """Apply `function` to each item, in order. `local` keeps small tasks off the cluster."""
    items = list(items)
    if len(items) < 2:
        return [function(item) for item in items]
    run = joblib.Parallel(-1) if _client() and not local else joblib.Parallel(threads(), backend=_OneCoreEach())
    return run(joblib.delayed(function)(item) for item in items)
