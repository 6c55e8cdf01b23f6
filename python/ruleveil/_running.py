"""Running a command in a thread of its own, so that this one can show its progress and hear Ctrl-C."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from . import _native
from ._options import Values
from ._ranks import Ranks

_SECONDS_BETWEEN_LOOKS = 0.1
_SECONDS_BEFORE_BAR = 1
_SECONDS_BETWEEN_LOG_LINES = 15
_BAR_WIDTH = 30


class Display:
    """Progress on standard error: a bar in a terminal or a notebook, and a line now and then in a log."""

    def __init__(self, is_silent: bool) -> None:
        self._stream = None if is_silent else sys.stderr
        self._is_live = self._stream is not None and (self._stream.isatty() or "ipykernel" in sys.modules)
        self._started = self._logged = time.monotonic()
        self._bar = ""

    def _write(self, text: str) -> None:
        if self._stream is not None:
            print(text, end="", file=self._stream, flush=True)

    def clear(self) -> None:
        if self._bar:
            self._write("\r" + " " * len(self._bar) + "\r")
        self._bar = ""

    def note(self, text: str) -> None:
        self.clear()
        self._write(text + "\n")

    def show(self, phase: str, share_done: float | None) -> None:
        now = time.monotonic()
        line = f"[{now - self._started:6.1f} s] {phase}"
        if share_done is not None:
            bar = f" [{'#' * int(share_done * _BAR_WIDTH):<{_BAR_WIDTH}}]" if self._is_live else ""
            line += f"{bar} {share_done:.0%}"
        if self._is_live and now - self._started >= _SECONDS_BEFORE_BAR:
            self._bar = line.ljust(len(self._bar))
            self._write("\r" + self._bar)
        elif not self._is_live and now - self._logged >= _SECONDS_BETWEEN_LOG_LINES:
            self._logged = now
            self._write(line + "\n")


def run(ranks: Ranks, command: str, values: Values, reword: Callable[[str], str]) -> tuple[str, list[str]]:
    """Gives what the program would print, and its notes, on rank 0. Collective."""
    job = _native.Job()
    display = Display(is_silent=bool(values.get("quiet")) or not ranks.is_root)
    notes = []

    def pass_on_news() -> None:
        phase, share_done, new_notes = job.take_news()
        for note in map(reword, new_notes):
            notes.append(note)
            display.note(note)
        display.show(phase, share_done)

    # As in the program, a summary names the secrets only to a person. A log gets their line numbers.
    on_terminal = ranks.size == 1 and sys.stdout is not None and sys.stdout.isatty()
    encoded = {name: list(map(os.fsencode, texts)) for name, texts in values.items()}
    with ThreadPoolExecutor(1, "ruleveil") as thread:
        try:
            work = thread.submit(job.run, ranks.native, command, encoded, on_terminal)
            while not wait([work], _SECONDS_BETWEEN_LOOKS).done:
                pass_on_news()
            pass_on_news()
        finally:
            job.interrupt()  # after an exception; leaving the pool then waits for the job
            display.clear()
    return work.result(), notes
