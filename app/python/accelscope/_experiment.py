"""Stored experiments: running one, finding one, and reading it."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any

from ._figure import Figure
from ._program import Error, InputError, call
from ._spelling import spell_options, spell_sweep

if TYPE_CHECKING:
    import pandas


def _columns(database: Database, reference: str, table: str) -> list[dict[str, Any]]:
    output, _ = call(["tables", reference, *spell_options({"db": database.path}), "--format=json", "--table", table])
    return json.loads(output)[table]


def _about(database: Database, reference: str) -> dict[str, Any]:
    return {column["name"]: column["values"][0] for column in _columns(database, reference, "experiment")}


class Experiment:
    """One execution of a study. `run` and `open` give it; its tables are read when they are first asked for."""

    def __init__(self, database: Database, number: int) -> None:
        self.database = database
        self.id = number
        self._runs: pandas.DataFrame | None = None

    def _arguments(self, command: str, **options: Any) -> list[str]:
        return [command, str(self.id), *spell_options({"db": self.database.path, **options})]

    @property
    def runs(self) -> pandas.DataFrame:
        """A row for each run: its number `run`, its status, its parameters, and its metrics, derived ones included."""
        if self._runs is None:
            self._runs = self.table("runs")
        return self._runs

    def table(self, name: str) -> pandas.DataFrame:
        """The rows of that table of every run. The last column, `run`, joins them to `runs`."""
        from ._frames import frame_of  # pandas is slow to import, and an optimiser does not need it

        return frame_of(_columns(self.database, str(self.id), name))

    @property
    def answer(self) -> str:
        """The study's answer, as a sentence."""
        return _about(self.database, str(self.id))["answer"]

    def figure(self, name: str | None = None, *, size: str | None = None, layer: str | None = None,
               at: float | None = None) -> Figure:
        """By default, the first figure that has data. The other arguments are the options of `accelscope export`."""
        return Figure(self._arguments("export", figure=name, size=size, layer=layer, at=at))

    def to_sql(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the runs and all their tables as a SQLite file."""
        call(self._arguments("tables", output=path, force=force))

    def __repr__(self) -> str:
        return f"<accelscope.Experiment {self.id} in {self.database.path or 'the default database'}>"


class _NoSuchExperiment(InputError, KeyError):
    def __str__(self) -> str:
        return self.args[0]  # which KeyError would put in quotes


class Database:
    """The experiments of one file. Index it by a number, the start of a digest, or the path of an exported figure."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = os.path.abspath(os.path.expanduser(path)) if path else None

    def _list(self) -> list[dict[str, Any]]:
        return json.loads(call(["list", *spell_options({"db": self.path, "format": "json"})])[0])["experiments"]

    @property
    def experiments(self) -> pandas.DataFrame:
        """What `accelscope list` prints."""
        import pandas

        return pandas.DataFrame(self._list())

    def __getitem__(self, reference: int | str | os.PathLike[str]) -> Experiment:
        if isinstance(reference, Integral) and any(row["experiment"] == reference for row in self._list()):
            return Experiment(self, int(reference))  # without reading its runs
        try:
            return Experiment(self, _about(self, str(reference))["experiment"])
        except InputError as error:
            raise _NoSuchExperiment(str(error)) from None

    def __iter__(self) -> Iterator[Experiment]:
        return iter([Experiment(self, row["experiment"]) for row in self._list()])

    def __repr__(self) -> str:
        return f"accelscope.open({self.path!r})"


def open(db: str | os.PathLike[str] | None = None) -> Database:
    """By default, the database that the window and the command line use."""
    return Database(db)


def run(study: str | os.PathLike[str] | Experiment, db: str | os.PathLike[str] | None = None, *,
        options: Mapping[str, Any] | None = None, **parameters: Any) -> Experiment:
    """Runs and stores a simulator, a bundled study, a YAML file, or an experiment's study again.

    A list, a range or an array sweeps its parameter, and None leaves it as it is. `options` are those of
    `accelscope run`, as in {"derive": "edp=energy_pj*latency_ms", "fresh": True}.
    """
    if isinstance(study, Experiment):
        database = study.database
        if db is not None and Database(db).path != database.path:
            raise InputError("db: an experiment runs again in its own database, so leave this out")
        first = f"--from={study.id}"
    else:
        database = Database(db)
        first = os.fspath(study)
    sweeps = [f"{name}={spell_sweep(name, value)}" for name, value in parameters.items() if value is not None]
    _, messages = call(["run", first, *sweeps, *spell_options({**(options or {}), "db": database.path})],
                       wants_output=False)
    stored = re.findall(r"(?m)^Stored (?:shard \S+ )?as experiment (\d+):", messages)
    if not stored:
        raise Error(f"the program stored no experiment: {messages.strip()}")
    return Experiment(database, int(stored[-1]))
