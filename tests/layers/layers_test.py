#!/usr/bin/env python3
"""Holds every include to the order of the layers. The build's include paths fence only whole libraries."""

import re
import unittest
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parents[2]

# Inside each of these folders, a subfolder includes only those before it. The folder's own files come last, or at ".".
ORDERS: dict[str, list[str]] = {
    "core": ["base", "io", "model", "formats", "workload", "figure", "study", "run", "compare", "search", "plot"],
    "simulators/spatial": ["model", "sparsity", "search", "schedulers", "timeloop", "setup", "design", "report",
                           "fusion"],
}
USES: dict[str, list[str]] = {
    "core": [],
    "simulators": ["core"],
    "database": ["core"],
    "views": ["core"],
    "app": ["core", "simulators", "database", "views"],
}
WITH_QT: tuple[str, ...] = ("views/", "app/window/")


def subfolder(path: str, folder: str) -> str:
    name, slash, _ = path.removeprefix(folder + "/").partition("/")
    return name if slash else "."


def fault(source: str, included: str) -> str | None:
    """What is wrong with the include, which is a path from the root or a library's header."""
    if re.match(r"Q[A-Zt]|qcustomplot", included) or included.startswith(WITH_QT):
        return None if source.startswith(WITH_QT) else "only views/ and app/window use Qt"
    layer, target = source.split("/")[0], included.split("/")[0]
    if target == "tests" or (target in USES and target not in [layer, *USES[layer]]):
        return f"{layer} does not use {target}"
    if layer == target == "simulators":
        own = subfolder(source, layer)
        if own != "." and subfolder(included, layer) not in (own, "shared"):
            return "a simulator includes only itself and shared/"
    for folder, listed in ORDERS.items():
        if source.startswith(folder + "/") and included.startswith(folder + "/"):
            order = listed if "." in listed else [*listed, "."]
            inner, outer = subfolder(included, folder), subfolder(source, folder)
            if inner not in order or outer not in order:
                return f"a folder of {folder} has no place in ORDERS"
            if order.index(inner) > order.index(outer):
                return f"in {folder}, {inner} comes after {outer}"
    return None


class Layers(unittest.TestCase):
    def test_includes_point_inward(self) -> None:
        files = [file for layer in USES for file in (ROOT / layer).rglob("*") if file.suffix in (".cpp", ".h")]
        self.assertGreater(len(files), 100)
        faults = [
            f"{source} includes {included}: {reason}"
            for file in files
            for source in [file.relative_to(ROOT).as_posix()]
            for included in re.findall(r'(?m)^#\s*include ["<]([^">]+)', file.read_text("utf-8"))
            if (reason := "a path starts at the root" if ".." in included else fault(source, included))
        ]
        self.assertFalse(faults, "\n" + "\n".join(faults))

    def test_faults_are_noticed(self) -> None:
        for source, included in [
            ("core/compare/a.cpp", "core/plot/plot.h"),
            ("core/study/a.h", "core/run/run.h"),
            ("core/new/a.cpp", "core/base/text.h"),
            ("core/base/a.cpp", "database/database.h"),
            ("views/a.cpp", "simulators/simulators.h"),
            ("simulators/batching/a.cpp", "simulators/systolic/a.h"),
            ("simulators/shared/a.cpp", "simulators/batching/a.h"),
            ("app/commands/a.cpp", "QString"),
            ("app/commands/a.cpp", "views/look.h"),
        ]:
            with self.subTest(source=source, included=included):
                self.assertIsNotNone(fault(source, included))


if __name__ == "__main__":
    unittest.main()
