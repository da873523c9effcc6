#!/usr/bin/env python3
"""Makes the portable archive, unpacks it elsewhere, and checks that it needs no library of this system.

    tests/packaging/portable_test.py BUILD_FOLDER
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
MAKE_ARCHIVE = Path(__file__).resolve().parents[2] / "packaging/portable/make_archive.py"
GLIBC = r"lib(c|m|dl|pthread|rt|resolv|util)\.so"


class Portable(unittest.TestCase):
    @classmethod
    def run_there(cls, *command):
        environment = {"HOME": str(cls.home), "PATH": os.environ["PATH"]}
        return subprocess.run(command, cwd=cls.home, env=environment, text=True, stdout=subprocess.PIPE,
                              check=True).stdout

    @classmethod
    def setUpClass(cls):
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        cls.archive = Path(cls.run_there(MAKE_ARCHIVE, BUILD, cls.home).strip())
        cls.root = cls.home / "any folder"
        cls.root.mkdir()
        cls.run_there("tar", "-xf", cls.archive, "--strip-components=1", "-C", cls.root)

    def test_it_is_small(self):
        self.assertLess(self.archive.stat().st_size, 80 << 20)

    def test_every_library_but_glibc_is_its_own(self):
        modules = [*self.root.glob("lib*/**/accelscope-gui.so"), *self.root.glob("lib*/**/plugins/*/*.so")]
        platforms = {"libqxcb.so", "libqwayland-generic.so", "libqoffscreen.so"}
        self.assertLessEqual(platforms, {one.name for one in modules})
        listed = self.run_there("ldd", *self.root.glob("bin/acc*"), *modules)
        found = set(re.findall(r"(\S+) => (.*?)(?: \(0x|\n)", listed))
        self.assertIn("libQt6Widgets.so.6", dict(found))
        foreign = {name for name, path in found if not path.startswith(str(self.root)) and not re.match(GLIBC, name)}
        self.assertEqual(foreign, set())

    def test_it_has_their_licences(self):
        names = [path.name for path in (self.root / "licences").iterdir()]
        for start in "libqt6widgets6", "libqcustomplot", "libsqlite3", "liblua", "fonts-inter", "libeigen3", "SOURCES":
            self.assertTrue(any(name.startswith(start) for name in names), start)

    def test_a_link_to_it_runs_a_study_and_draws_a_figure(self):
        program = self.home / "link"
        program.symlink_to(self.root / "accelscope")
        self.run_there(program, "run", "systolic-dataflows")
        self.run_there(program, "export", "1", "--figure", "speedup", "-o", "figure.pdf")
        self.assertIn("ResNet-50", self.run_there("pdftotext", "figure.pdf", "-"))

    def test_it_brings_glibc_to_an_older_system(self):
        old = self.home / "old"
        old.mkdir()
        (old / "getconf").write_text("#!/bin/sh\necho glibc 2.28\n")
        (old / "getconf").chmod(0o755)
        self.run_there("env", f"PATH={old}:{os.environ['PATH']}", "LD_DEBUG=libs", f"LD_DEBUG_OUTPUT={old}/log",
                       self.root / "accelscope", "run", "systolic-dataflows", "--figures", old)
        self.assertTrue(list(old.glob("*speedup.pdf")))
        logs = "".join(path.read_text() for path in old.glob("log.*"))
        self.assertIn(f"calling init: {self.root}/lib/glibc/libc.so.6", logs)


if __name__ == "__main__":
    if not all(map(shutil.which, ["patchelf", "dpkg-query"])) and not os.environ.get("CI"):
        print("Skipped: the archive is made on Debian, with patchelf.")
        sys.exit(77)
    unittest.main(argv=sys.argv[:1])
