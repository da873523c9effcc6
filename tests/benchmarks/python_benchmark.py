#!/usr/bin/env python3
"""How long 100,000 runs take to reach pandas, and what the evaluator adds to a simulation.

    tests/benchmarks/python_benchmark.py BUILD_FOLDER [RUNS]
"""

import os
import sqlite3
import statistics
import sys
import tempfile
import time
import warnings
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "app/python"))
import pandas  # noqa: E402, F401 (a notebook has imported it already)

import accelscope  # noqa: E402


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def read_runs(folder, count):
    db = Path(folder, "sweep.db")
    accelscope.run("batching", db, requests=2, load_rps=range(1, 1001), seed=range(1, count // 1000 + 1))
    times = [seconds(lambda: accelscope.open(db)[1].runs) for _ in range(3)]
    rows, columns = accelscope.open(db)[1].runs.shape
    print(f"{rows:,} runs of {columns} columns reach pandas in {statistics.median(times):.2f} s (target: 100,000 in 3)")


def evaluate(folder, simulator, swept, **fixed):
    """The time of the simulations is what the program records for the same runs."""
    db = Path(folder, simulator + ".db")
    values = range(1, 1001)
    accelscope.run(simulator, db, options={"jobs": 1}, **fixed, **{swept: values})
    with closing(sqlite3.connect(db)) as connection:
        simulation_ms = 1000 * connection.execute("SELECT avg(seconds) FROM runs").fetchone()[0]
    with accelscope.Evaluator(simulator, **fixed) as model:
        model()
        call_ms = 1000 * statistics.mean(seconds(lambda: model(**{swept: value})) for value in values)
    print(f"{simulator}: {call_ms:.3f} ms a call, {call_ms - simulation_ms:.3f} beyond the simulation (target: 1)")


if __name__ == "__main__":
    os.environ["ACCELSCOPE"] = str(Path(sys.argv[1], "accelscope").resolve())
    warnings.simplefilter("ignore", accelscope.AccelscopeWarning)
    with tempfile.TemporaryDirectory() as scratch:
        evaluate(scratch, "batching", "seed", requests=1)
        evaluate(scratch, "systolic", "rows", workload="resnet50")
        read_runs(scratch, int(sys.argv[2]) if len(sys.argv) > 2 else 100_000)
