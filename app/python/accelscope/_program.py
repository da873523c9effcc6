"""Starts the program, stops it, and turns what it says into exceptions and warnings."""

from __future__ import annotations

import errno
import inspect
import os
import signal
import subprocess
import warnings
from collections.abc import Sequence
from typing import Any

# The program ends within a second of Ctrl-C, unless it has a cluster's tasks to cancel.
_PATIENCE_SECONDS = 60


class Error(Exception):
    """The program failed, or could not be started. The message is its own."""


class InputError(Error, ValueError):
    """The program refused a parameter, a file or a name."""


class AccelscopeWarning(UserWarning):
    """One of the program's warnings."""


def start(arguments: Sequence[str], **streams: Any) -> subprocess.Popen[bytes]:
    program = os.environ.get("ACCELSCOPE") or "accelscope"
    try:
        return subprocess.Popen([program, *arguments], **streams)
    except OSError as error:
        if error.errno == errno.E2BIG:
            raise InputError("too many values for a command line. Give a range, or put them in a study file") from None
        raise Error(f"cannot start '{program}': {error.strerror}. Install the program on the path, or name it in the "
                    "variable ACCELSCOPE") from None


def call(arguments: Sequence[str], *, wants_output: bool = True) -> tuple[bytes, str]:
    """Returns what the program wrote to standard output and to standard error."""
    with start(arguments, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE if wants_output else subprocess.DEVNULL,
               stderr=subprocess.PIPE) as process:
        try:
            output, log = process.communicate()
        except BaseException:
            _interrupt(process)
            raise
    messages = log.decode("utf-8", "replace")
    if process.returncode != 0:
        raise failure(process.returncode, messages)
    pass_on_warnings(messages)
    return output, messages


def _interrupt(process: subprocess.Popen[bytes]) -> None:
    """Lets the program store what it has. The signal may have reached Python alone."""
    try:
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=_PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        pass
    finally:
        process.kill()
        process.wait()


def failure(status: int, messages: str) -> Error:
    _, found, message = ("\n" + messages).rpartition("\naccelscope: ")
    if not found and status < 0:
        message = f"the program was ended by signal {-status}\n{messages}"
    return (InputError if status == 2 else Error)(message.strip() or f"the program ended with status {status}")


def pass_on_warnings(messages: str) -> None:
    """Each is attributed to the user's line that called into the package."""
    level = 1
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    for line in messages.split("\n"):
        if line.startswith("warning: "):
            warnings.warn(line.removeprefix("warning: "), AccelscopeWarning, stacklevel=level)
