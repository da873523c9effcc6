#!/usr/bin/env python3
"""Holds README.md and docs/ to the program: their commands run, their code compiles, and their links lead somewhere.

    tests/docs/docs_test.py BUILD_FOLDER [PAGE...]

The `sh` blocks of a page run in order, in a folder that starts with docs/examples/ and model.onnx, on an empty
database. A comment on the line above a block changes that: `<!-- not run: REASON -->`, or `<!-- file: NAME -->` to
save it.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from dataclasses import dataclass
from pathlib import Path

from small_onnx import convolution_model

ROOT: Path = Path(__file__).resolve().parents[2]
BUILD: Path = Path(sys.argv[1]).resolve()
PAGES: list[Path] = [Path(name).resolve() for name in sys.argv[2:]] or sorted(
    [*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")]
)
FENCE = re.compile(r"^(?:[ ]*<!-- (not run|file): (\S.*?) -->\n)?([ ]*)```(\w*)\n((?s:.*?))^\3```$", re.MULTILINE)


@dataclass
class Block:
    line: int
    language: str
    text: str
    mark: str | None
    remark: str | None


def blocks_of(text: str) -> list[Block]:
    return [
        Block(text.count("\n", 0, found.start(4)) + 1, found[4], re.sub(f"(?m)^{found[3]}", "", found[5]),
              found[1], found[2])
        for found in FENCE.finditer(text)
    ]


def run_page(text: str) -> subprocess.CompletedProcess:
    """One shell runs all of a page, so that a variable or a `cd` lasts. Its error output names each block."""
    script = ""
    for block in blocks_of(text):
        if block.mark == "file":
            script += f"printf %s {shlex.quote(block.text)} > {shlex.quote(block.remark)}\n"
        elif block.language in ("sh", "bash") and not block.mark:
            script += f"echo 'The block at line {block.line}:' >&2\n{block.text}"
    with tempfile.TemporaryDirectory() as home:
        folder = Path(shutil.copytree(ROOT / "docs/examples", Path(home, "work")))
        (folder / "docs").symlink_to(ROOT / "docs")
        (folder / "model.onnx").write_bytes(convolution_model(32, 32))
        (folder / "detector.onnx").write_bytes(convolution_model("height", "width"))
        environment = {"HOME": home, "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}
        return subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=folder, env=environment, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)


def headings_of(text: str) -> list[str]:
    return re.findall(r"(?m)^#+ .*", FENCE.sub("", text))


def broken_links(text: str, page: Path) -> list[str]:
    broken = []
    for link in re.findall(r"\]\(([^)\s:]+)\)", re.sub(r"`[^`\n]*`", "", FENCE.sub("", text))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists():
            broken.append(link)
        elif anchor:
            titles = [heading.lstrip("#").strip().lower() for heading in headings_of(target.read_text("utf-8"))]
            if anchor not in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]:
                broken.append(link)
    return broken


class Docs(unittest.TestCase):
    def test_commands_run(self) -> None:
        for page in PAGES:
            with self.subTest(page=str(page.relative_to(ROOT))):
                start = time.monotonic()
                outcome = run_page(page.read_text("utf-8"))
                print(f"{time.monotonic() - start:5.1f} s  {page.relative_to(ROOT)}", flush=True)
                self.assertEqual(outcome.returncode, 0, "\n" + outcome.stderr[-2000:])

    def test_code_compiles(self) -> None:
        """A C++ block that starts with an #include is a whole file of a simulator."""
        entries = json.loads((BUILD / "compile_commands.json").read_text("utf-8"))
        words = shlex.split(next(one for one in entries if one["file"].endswith("/simulators.cpp"))["command"])
        command = [*words[: words.index("-o")], "-fsyntax-only", "-x", "c++", "-"]
        for page in PAGES:
            for block in blocks_of(page.read_text("utf-8")):
                if block.language == "cpp" and block.text.startswith("#include"):
                    with self.subTest(page=page.name, line=block.line):
                        subprocess.run(command, input=block.text, text=True, cwd=BUILD, check=True)

    def test_the_new_figure_compiles(self) -> None:
        """The page's three files and two lines are laid over the sources."""
        entries = json.loads((BUILD / "compile_commands.json").read_text("utf-8"))
        words = shlex.split(next(one for one in entries if "accelscope_views.dir" in one["command"])["command"])
        flags = [word for word in words if word.startswith(("-D", "-std", "-fPIC"))]
        flags += [f"-isystem{folder}" for flag, folder in zip(words, words[1:]) if flag == "-isystem"]
        blocks = blocks_of((ROOT / "docs/new-figure.md").read_text("utf-8"))
        files = {one.text.split()[1]: one.text for one in blocks if one.language == "cpp"}
        for name, before, added in [("core/figure/figure_kind.h", "ENTRY(Line,", "ENTRY(Pie, pie) "),
                                    ("core/plot/plot.h", "struct Chart,", "struct Pie, ")]:
            files[name] = (ROOT / name).read_text("utf-8").replace(before, added + before)
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_text(text, "utf-8")
            unit = "".join(f'#include "{name}"\n' for name in files if name.endswith(".cpp"))
            compiler = words[words.index(flags[0]) - 1]
            subprocess.run([compiler, *flags, f"-I{folder}", f"-I{ROOT}", "-fsyntax-only", "-x", "c++", "-"],
                           input=unit, text=True, cwd=folder, check=True)

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            with self.subTest(page=str(page.relative_to(ROOT))):
                self.assertEqual(broken_links(page.read_text("utf-8"), page), [])

    def test_generated_tables_are_current(self) -> None:
        command = [sys.executable, ROOT / "scripts/update-docs", "--check", BUILD / "accelscope"]
        self.assertEqual(subprocess.run(command, check=False).returncode, 0, "run scripts/update-docs")

    def test_simulators_pages_are_alike(self) -> None:
        wanted = ["## Examples", "## Model", "## Assumptions", "## Limits", "## Parameters", "## Metrics"]
        topics = "schedulers.md", "ceiba.md", "fusion.md", "sparsity.md"  # of spatial, whose own page has these
        for page in PAGES:
            if page.parent.name == "simulators" and page.name not in topics:
                with self.subTest(page=page.name):
                    self.assertEqual([one for one in headings_of(page.read_text("utf-8")) if one in wanted], wanted)

    def test_faults_are_noticed(self) -> None:
        block = "```sh\naccelscope run no-such-study\ntrue\n```\n"
        self.assertEqual(run_page(block).returncode, 2)
        self.assertEqual(run_page("<!-- not run: it fails -->\n" + block).returncode, 0)
        links = "[a](studies.md#expressions) [b](studies.md#absent) [c](absent.md)"
        self.assertEqual(broken_links(links, ROOT / "docs/tutorial.md"), ["studies.md#absent", "absent.md"])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
