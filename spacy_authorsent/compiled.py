"""The one way that kernels are compiled."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core import event


def compile_kernel(*, cached: bool = True, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit` without the GIL, cached on disk wherever a folder is writable."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = njit(**{"nogil": True, "error_model": "numpy", **options})(function)
        if cached:
            # With a read-only installation and home, each process compiles for itself.
            with suppress(RuntimeError):
                dispatcher.enable_caching()
        return dispatcher

    return decorate


class _FirstCompilation(event.Listener):
    """Explains the pause, which happens only while the cache is empty."""

    told = False

    def on_start(self, started: event.Event) -> None:
        if not self.told and started.data["dispatcher"].py_func.__module__.startswith("spacy_authorsent."):
            self.told = True
            logging.getLogger("spacy_authorsent").warning("spacy_authorsent: compiling kernels for first use...")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _FirstCompilation())
