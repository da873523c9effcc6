"""What the tests of the Python package share. Each takes the build folder as its first argument."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(sys.argv.pop(1), "accelscope").resolve()
os.environ["ACCELSCOPE"] = str(PROGRAM)
sys.path.insert(0, str(ROOT / "app/python"))


class InAFolder(unittest.TestCase):
    """Each test has an empty working directory, which also holds the default database."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        os.environ["XDG_DATA_HOME"] = folder.name

    def call(self, *words, status=0, db="a.db"):
        """The program's output, or its message if it is expected to fail."""
        outcome = subprocess.run([PROGRAM, *words, "--db", db], capture_output=True, text=True, check=False)
        self.assertEqual(outcome.returncode, status, outcome.stderr)
        return outcome.stderr if status else outcome.stdout
