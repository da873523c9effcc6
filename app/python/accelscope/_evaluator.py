"""One process of `accelscope evaluate`, kept open for an optimiser."""

from __future__ import annotations

import contextlib
import json
import re
import subprocess
import tempfile
import threading
import weakref
from dataclasses import dataclass
from typing import IO, Any

from ._program import Error, InputError, call, failure, pass_on_warnings, start
from ._spelling import spell_value


@dataclass(frozen=True)
class Result:
    """A run that is not stored. `result["latency_ms"]` is one of its metrics."""

    status: str  # "ok", or "infeasible" with a reason
    reason: str
    parameters: dict[str, Any]
    metrics: dict[str, Any]
    tables: dict[str, list[dict[str, Any]]]
    warnings: list[str]
    digest: str

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    def __getitem__(self, metric: str) -> Any:
        if metric not in self.metrics and self.reason:
            raise KeyError(f"{metric}: the run is {self.status}: {self.reason}")
        return self.metrics[metric]


def _end(process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
    """It stores nothing, so nothing is lost."""
    process.kill()
    with contextlib.suppress(BrokenPipeError), log, process:  # which closes the pipes, and waits
        pass


class _Connection:
    """The process ends with this object, at the latest."""

    def __init__(self, arguments: list[str]) -> None:
        self._log = tempfile.TemporaryFile()  # a pipe that nobody reads would fill, and block the program
        self.process = start(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log)
        self.close = weakref.finalize(self, _end, self.process, self._log)
        self._has_answered = False

    def _messages(self) -> str:
        self._log.seek(0)
        return self._log.read().decode("utf-8", "replace")

    def ask(self, line: str) -> dict[str, Any]:
        assert self.process.stdin is not None and self.process.stdout is not None
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(line.encode("utf-8", "surrogateescape") + b"\n")
            self.process.stdin.flush()
        reply = self.process.stdout.readline()
        if not reply.endswith(b"\n"):
            raise failure(self.process.wait(), self._messages())
        answer = json.loads(reply)
        if not self._has_answered and answer["status"] != "error":
            self._has_answered = True
            pass_on_warnings(self._messages())  # the program warns of idle parameters once
        return answer


class Evaluator:
    """Computes one run at each call, and stores nothing.

        with accelscope.Evaluator("systolic", workload="resnet18") as model:
            model(rows=64)["latency_ms"]

    Results have their tables only with `tables=True`. Threads take turns, but a fork gets a process of its own.
    """

    def __init__(self, simulator: str, *, tables: bool = False, **parameters: Any) -> None:
        fixed = [f"{name}={spell_value(value)}" for name, value in parameters.items() if value is not None]
        self._arguments = ["evaluate", simulator, *fixed, *([] if tables else ["--no-tables"])]
        call(self._arguments)  # so that a bad parameter is refused here, and not at the first call
        self._lock = threading.Lock()
        self._connection: _Connection | None = _Connection(self._arguments)

    def __call__(self, **parameters: Any) -> Result:
        """Raises InputError for a bad parameter. An infeasible design is a result."""
        line = json.dumps({name: spell_value(value) for name, value in parameters.items() if value is not None},
                          ensure_ascii=False)
        with self._lock:
            if self._connection is None:
                raise Error("the evaluator is closed")
            if self._connection.process.poll() is not None:  # after Ctrl-C, or in a fork, which is not its parent
                self._connection = _Connection(self._arguments)
            try:
                answer = self._connection.ask(line)
            except BaseException:
                self._connection.close()  # or its late answer would be taken for the next call's
                raise
        if answer["status"] == "error":
            raise InputError(re.sub(r"^line \d+: ", "", answer["reason"]))
        return Result(answer["status"], answer.get("reason", ""), answer["parameters"], answer["metrics"],
                      {**answer["tables"], **answer.get("timings", {})}, answer["warnings"], answer["digest"])

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    def __enter__(self) -> Evaluator:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
