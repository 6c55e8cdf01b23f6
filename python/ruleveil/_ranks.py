"""The processes that share a call: this one alone, or those of an mpi4py communicator."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from . import _native
from .errors import Error, InputError, MachineError

Value = TypeVar("Value")


class Ranks:
    """Every method is collective."""

    def __init__(self, comm: Any = None) -> None:
        if comm is not None and not hasattr(comm, "py2f"):
            raise InputError("comm takes an mpi4py communicator, such as MPI.COMM_WORLD")
        self.native = _native.Communicator() if comm is None else _native.Communicator(comm.py2f())
        self.rank: int = 0 if comm is None else comm.rank
        self.size: int = 1 if comm is None else comm.size
        self.is_root = self.rank == 0
        self._comm = comm

    def gather(self, value: Value) -> list[Value]:
        """Every rank's value, on all ranks."""
        return [value] if self.size == 1 else list(self._comm.allgather(value))

    def any(self, condition: bool) -> bool:
        return any(self.gather(condition))

    def union(self, values: Iterable[Value]) -> set[Value]:
        return set().union(*self.gather(set(values)))

    def require_same(self, value: object, what: str) -> None:
        if len(set(self.gather(repr(value)))) > 1:
            raise InputError(f"the ranks differ in {what}; each may have its own rows, and nothing else")

    @contextmanager
    def agreed(self) -> Iterator[None]:
        """For work without collectives: if it fails on any rank, it fails on all."""
        failure = None
        try:
            yield
        except Exception as error:
            failure = error
        sent = failure if failure is None or isinstance(failure, Error) else MachineError(repr(failure))
        failures = [error for error in self.gather(sent) if error is not None]
        if failures:
            raise failure or failures[0]

    def on_root(self, work: Callable[[], Value]) -> Value:
        """What the work gives on rank 0, on all ranks."""
        with self.agreed():
            result = work() if self.is_root else None
        shared: Any = result if self.size == 1 else self._comm.bcast(result)
        return shared  # type: ignore[no-any-return]

    def look_up(self, known: Mapping[str, Value], wanted: Iterable[str]) -> Mapping[str, Value]:
        """Finds keys in all the ranks' mappings. A key's hash names the rank to ask, so that none holds them all."""
        if self.size == 1:
            return known

        def dealt(keys: Iterable[str]) -> list[list[str]]:
            parts: list[list[str]] = [[] for _ in range(self.size)]
            for key in keys:
                parts[zlib.crc32(key.encode()) % self.size].append(key)
            return parts

        def exchanged(source: Mapping[str, Value], parts: list[list[str]]) -> dict[str, Value]:
            sent = [{key: source[key] for key in part if key in source} for part in parts]
            return {key: value for part in self._comm.alltoall(sent) for key, value in part.items()}

        directory = exchanged(known, dealt(known))
        return exchanged(directory, self._comm.alltoall(dealt(wanted)))
