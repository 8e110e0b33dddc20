"""One submission's cells, run in a sandbox of its own, which is replaced if a cell ends it."""

import time
from typing import NamedTuple, Self

from classroom.sandbox import runtime
from classroom.watch import Ended, Limits, TooLarge, Watched

_TO_START = Limits(seconds=120, megabytes=4_000)


class Outcome(NamedTuple):
    fault: str = ""
    finished: bool = True  # by itself, if only with an error
    seconds: float = 0  # without the time to start a process


class Kernel:
    def __init__(self, setup: str, limits: Limits) -> None:
        self._setup, self._limits = setup, limits
        self._history: list[tuple[str, float]] = []  # finished cells, and the megabytes they kept
        self._process: Watched | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def run(self, code: str) -> Outcome:
        process = self._revive()
        before, began = process.megabytes(), time.monotonic()
        try:
            fault, _ = self._ask(["run", code], self._limits)
        except Ended as cause:
            hoard = max(self._history, key=lambda entry: entry[1], default=("", 0.0))
            if isinstance(cause, TooLarge) and hoard[1] > self._limits.megabytes / 3:
                self._history.remove(hoard)  # that earlier cell left this one no room
                return self.run(code)
            return Outcome(str(cause), False, time.monotonic() - began)
        self._history.append((code, process.megabytes() - before))
        return Outcome(fault, True, time.monotonic() - began)

    def answer(self, variable: str, n: int | None = None) -> tuple[str | None, Outcome]:
        """The variable's value, or what it returns for n, as JSON. None if that is blank."""
        self._revive()
        began = time.monotonic()
        try:
            fault, answer = self._ask(["answer", variable, n], self._limits)
        except Ended as cause:
            return None, Outcome(str(cause), False, time.monotonic() - began)
        return answer, Outcome(fault, True, time.monotonic() - began)

    def _revive(self) -> Watched:
        """A live process, in which every cell that finished so far has run."""
        while not self._process:
            self._start()
            for entry in self._history:
                try:
                    self._ask(["run", entry[0]], self._limits)
                except Ended:
                    self._history.remove(entry)
                    break
        return self._process

    def _start(self) -> None:
        try:
            home = runtime.folder()
            self._process = Watched(runtime.command(), home, runtime.environment(home))
            fault, _ = self._ask(["run", self._setup], _TO_START)
        except OSError as error:
            raise runtime.Unavailable(str(error)) from error
        except Ended as cause:
            fault = str(cause)
        if fault:
            raise runtime.Unavailable(f"the master's set-up cell {fault}")

    def _ask(self, request: object, limits: Limits) -> tuple[str, str | None]:
        """A student can write the reply, so nothing about it is taken on trust."""
        assert self._process
        try:
            match self._process.ask(request, limits):
                case [str(error), str() | None as answer]:
                    error = error[:300].encode(errors="replace").decode()
                    return error and f"raised {error}", answer
            raise Ended("crashed Python")
        except Ended:
            self._stop()
            raise

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()
