"""A figure, drawn by the program."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ._program import call
from ._spelling import spell_options


class Figure:
    """Shows itself in Jupyter. Looking at it leaves no record; `save` is an export, which a replay writes again."""

    def __init__(self, export: Sequence[str]) -> None:
        self._export = list(export)
        self.svg: str = self._draw("svg").decode("utf-8")

    def _draw(self, form: str) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"figure.{form}")
            call([*self._export, "--preview", f"--output={path}"])
            return path.read_bytes()

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """The extension gives the form. `force` replaces a file that is no earlier export."""
        call([*self._export, *spell_options({"output": path, "force": force})])

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<accelscope.Figure>"
