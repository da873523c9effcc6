"""Turns the columns that `accelscope tables --format json` prints into pandas tables."""

from __future__ import annotations

from typing import Any

import numpy
import pandas

# For each of the program's types: the dtype of a full column, and of one with gaps.
_DTYPES = {"flag": ("bool", "boolean"), "integer": ("int64", "Int64"), "real": ("float64", "float64"),
           "empty": ("float64", "float64"), "text": ("object", "object"), "mixed": ("object", "object")}


def _array(column: dict[str, Any]) -> Any:
    values = column["values"]
    full, with_gaps = _DTYPES[column["type"]]
    array: Any
    if with_gaps != full and None in values:
        array = pandas.array(values, dtype=with_gaps)
    else:
        array = numpy.array(values, dtype=full)
    return array.repeat(column["repeats"]) if "repeats" in column else array


def frame_of(columns: list[dict[str, Any]]) -> pandas.DataFrame:
    return pandas.DataFrame({column["name"]: _array(column) for column in columns})
