"""The backend and the threads of a call."""

from functools import lru_cache

from . import _native
from ._integers import integer

MAX_THREADS = 1024


@lru_cache(maxsize=16, typed=True)
def sieve(backend: str | None, threads: int) -> _native.Sieve:
    if not 1 <= integer(threads, "threads") <= MAX_THREADS:
        raise ValueError(f"threads must be from 1 to {MAX_THREADS}, not {threads}")
    return _native.Sieve(backend, threads)


def available_backends() -> list[str]:
    """The values that `backend=` takes on this CPU. All of them give the same results."""
    return _native.available_backends()


def selected_backend() -> str:
    """The backend of a call that names none."""
    return sieve(None, 1).backend()
