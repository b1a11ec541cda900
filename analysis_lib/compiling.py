"""Compiling the few loops that NumPy cannot express."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """numba's ``njit``, for functions that threads may share. The machine code is cached where that is possible."""

    def compile_function(function: Callable[..., Any]) -> Any:
        dispatcher = njit(nogil=True, **options)(function)
        # A read-only install with no writable home has nowhere for a cache, and compiles on every run.
        with suppress(RuntimeError):
            dispatcher.enable_caching()
        return dispatcher

    return compile_function
