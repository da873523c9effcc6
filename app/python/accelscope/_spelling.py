"""Python's values as the command line spells them. The program alone decides whether they are allowed."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Set
from typing import Any

from ._program import InputError


def _plain(value: Any) -> Any:
    """Turns the numbers and arrays of NumPy and pandas into Python's, and a path into text."""
    if isinstance(value, (os.PathLike, bytes)):
        return os.fsdecode(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, Mapping))


def spell_value(value: Any) -> str:
    """One value. A list or a dictionary is the value of a parameter that takes a list or a tree."""
    value = _plain(value)
    if _is_collection(value):
        value = list(value)
    if isinstance(value, (bool, list, Mapping)):
        return json.dumps(value, ensure_ascii=False, default=_plain)
    return str(value)


def _spell_range(values: range) -> str:
    return f"{values[0]}..{values[-1]}:{values.step}"


def spell_sweep(name: str, value: Any) -> str:
    """Text passes as it is, so that it may be a set or a range. Any other collection gives a run for each item."""
    if isinstance(value, str):
        return value
    value = _plain(value)
    if isinstance(value, range) and len(value) > 2 and value.step > 0:
        return _spell_range(value)
    items = [_plain(item) for item in value] if _is_collection(value) else [value]
    if not items:
        raise InputError(f"{name}: there are no values to sweep")
    if isinstance(value, Set):  # whose order may differ from one process to the next
        items.sort(key=lambda item: (0, item) if isinstance(item, (int, float)) else (1, str(item)))
    if len(items) > 2 and all(type(item) is int for item in items) and items[1] > items[0]:
        steps = range(items[0], items[-1] + 1, items[1] - items[0])  # a long list would not fit a command line
        if len(steps) == len(items) and list(steps) == items:
            return _spell_range(steps)
    return ",".join(spell_value(item).replace(",", "\\,") for item in items)


def spell_options(options: Mapping[str, Any]) -> list[str]:
    """True is a flag, False and None leave an option out, and a list gives it several times."""
    words = []
    for name, given in options.items():
        option = "--" + name.lstrip("-").replace("_", "-")
        given = _plain(given)
        for value in given if _is_collection(given) else [given]:
            if value is True:
                words.append(option)
            elif value is not False and value is not None and value != "":
                words.append(f"{option}={spell_value(value)}")
    return words
