#!/usr/bin/env python3
"""Installs the Python package with pip, and runs the manual's notebook in IPython, outside the checkout."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import unittest
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

from support import PROGRAM, ROOT, InAFolder

# Prints what Jupyter would show under each cell.
KERNEL = """
import contextlib, json, sys
from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance()
shell.display_formatter.active_types = shell.display_formatter.format_types
shown = []
for cell in json.load(sys.stdin):
    with contextlib.redirect_stdout(sys.stderr):
        outcome = shell.run_cell(cell)
    outcome.raise_error()
    shown.append(shell.display_formatter.format(outcome.result)[0])
print(json.dumps(shown))
"""


class Notebook(InAFolder):
    def install(self, requirement):
        """Nothing is fetched: pandas and setuptools are the system's."""
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps", "--no-cache-dir",
                        "--no-build-isolation", "--target", "site", requirement], check=True)
        shutil.rmtree("checkout")

    def python(self, code, given=""):
        environment = {"HOME": os.getcwd(), "PYTHONPATH": "site", "PATH": str(PROGRAM.parent), "LC_ALL": "C.UTF-8"}
        return subprocess.run([sys.executable, "-c", code], input=given, env=environment, stdout=subprocess.PIPE,
                              text=True, check=True).stdout

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "app/python", "checkout/app/python",
                        ignore=shutil.ignore_patterns("build", "*.egg-info", "__pycache__"))

    def test_the_manuals_notebook_runs(self):
        self.install("./checkout/app/python")
        cells = re.findall(r"(?ms)^```python\n(.*?)^```$", (ROOT / "docs/python.md").read_text("utf-8"))
        answer, best, layers, figure, latency, rows = json.loads(self.python(KERNEL, json.dumps(cells)))
        printed = json.loads(self.call("show", "1", "--format", "json", db="study.db"))
        self.assertIn(printed["answer"], answer["text/plain"])
        self.assertEqual(best["text/html"].count("<tr>"), 5)
        self.assertEqual(layers["text/html"].count("<td>"), 3 * 5)
        self.assertTrue(ElementTree.fromstring(figure["image/svg+xml"]).tag.endswith("svg"))
        self.assertGreater(float(re.search(r"[\d.]+(?=\)?$)", latency["text/plain"])[0]), 0)
        self.assertIn(int(rows["text/plain"]), range(16, 256, 8))
        self.assertTrue(Path("energy.pdf").read_bytes().startswith(b"%PDF"))
        with closing(sqlite3.connect("study.db")) as connection:
            self.assertEqual(connection.execute("SELECT file FROM exports").fetchall(), [("energy.pdf",)])

    def test_it_installs_from_a_git_url_with_its_types_and_the_programs_version(self):
        for words in ["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message", "All"]:
            subprocess.run(["git", "-C", "checkout", "-c", "user.name=test", "-c", "user.email=test@accelscope.invalid",
                            "-c", "commit.gpgsign=false", *words], check=True)
        self.install(f"git+{Path('checkout').resolve().as_uri()}#subdirectory=app/python")
        self.assertTrue(Path("site/accelscope/py.typed").exists())
        version, completed = self.python("import accelscope, importlib.metadata as about\n"
                                         "print(about.version('accelscope'))\n"
                                         "print(accelscope.Evaluator('batching')(requests=7)['completed'])").split()
        self.assertEqual((version, completed), (self.call("--version").split()[1], "7"))


if __name__ == "__main__":
    unittest.main()
