#!/usr/bin/env python3
"""Installs the build into a temporary prefix, makes the Debian package, and uses both from outside the checkout.

    tests/packaging/install_test.py BUILD_FOLDER
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD: Path = Path(sys.argv[1]).resolve()
HAS_WINDOW: bool = "ACCELSCOPE_GUI:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text("utf-8")
SCRATCH = tempfile.TemporaryDirectory()
HOME: Path = Path(SCRATCH.name)
PREFIX: Path = HOME / "any prefix"


def run(*command: str | Path) -> str:
    environment = {"HOME": str(HOME), "PATH": f"{PREFIX / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(command, cwd=HOME, env=environment, text=True, stdout=subprocess.PIPE, check=True).stdout


def commands_of(program: str) -> dict[str, list[str]]:
    """The options of each command, from the program's help."""
    names = re.findall(r"(?m)^  ([a-z-]+) ", run(program, "--help"))
    return {name: re.findall(r"(?m)^ +(?:-\w, *)?(--[a-z-]+)", run(program, name, "--help")) for name in names}


def complete(line: str) -> list[str]:
    """What bash offers at the end of the line. It gives a function the part of the last word after = or :"""
    script = f"""source {shlex.quote(str(PREFIX / 'share/bash-completion/completions/accelscope'))}
        COMP_LINE=$1 COMP_POINT=${{#1}}
        _accelscope accelscope "$2"
        printf '%s\\n' "${{COMPREPLY[@]}}" """
    return run("bash", "-c", script, "bash", line, re.split("[ =:]", line)[-1]).split()


def setUpModule() -> None:
    run("cmake", "--install", BUILD, "--prefix", PREFIX)


def tearDownModule() -> None:
    SCRATCH.cleanup()


class Installed(unittest.TestCase):
    def need(self, tool: str) -> None:
        if not shutil.which(tool):
            self.assertFalse(os.environ.get("CI"), f"CI needs {tool}")
            self.skipTest(f"{tool} is not installed")

    def check_study_runs(self, program: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            database = ["--db", f"{folder}/work.db"]
            runs = json.loads(run(program, "run", "systolic-dataflows", "--format", "json", *database))["runs"]
            self.assertEqual({one["status"] for one in runs}, {"ok"})
            run(program, "replay", "--all", "--figures", folder, *database)
            self.assertTrue(list(Path(folder).glob("*speedup.pdf" if HAS_WINDOW else "*speedup.csv")))

    def test_a_bundled_study_runs(self) -> None:
        self.check_study_runs(PREFIX / "bin/accelscope")

    def test_commands_work_without_the_module_that_needs_qt(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            program = shutil.copy(PREFIX / "bin/accelscope", folder)
            self.assertNotIn("libQt", run("ldd", program))
            run(program, "run", "systolic-dataflows", "--figures", folder, "--db", f"{folder}/work.db")
            self.assertTrue(list(Path(folder).glob("*speedup.csv")))

    def test_docs_and_licence_are_there(self) -> None:
        for name in "LICENSE", "docs/tutorial.md", "docs/examples/trace.csv":
            self.assertTrue((PREFIX / "share/doc/accelscope" / name).is_file(), name)

    def test_the_desktop_entry_is_valid_and_has_its_icon(self) -> None:
        entry = PREFIX / "share/applications/accelscope.desktop"
        self.assertEqual(entry.exists(), HAS_WINDOW)
        if HAS_WINDOW:
            icon = re.search(r"(?m)^Icon=(.*)", entry.read_text("utf-8"))[1]
            self.assertTrue((PREFIX / f"share/icons/hicolor/scalable/apps/{icon}.svg").is_file())
            self.need("desktop-file-validate")
            self.assertEqual(run("desktop-file-validate", entry), "")

    def test_manual_pages_have_every_command_and_option(self) -> None:
        self.need("groff")
        for program in "accelscope", "accelscope-measure":
            page = subprocess.run(["groff", "-Kutf8", "-man", "-ww", "-Tutf8", "-P-cbou",  # as man calls it
                                   PREFIX / f"share/man/man1/{program}.1"],
                                  encoding="utf-8", capture_output=True, check=True)
            self.assertEqual(page.stderr, "")
            sections = dict(re.findall(r"(?m)^   (\S+)\n((?:(?: {4}.*)?\n)*)", page.stdout))
            commands = commands_of(program)
            self.assertTrue(commands)
            self.assertEqual(list(sections), list(commands))
            for name, options in commands.items():
                self.assertEqual(re.findall(r"(?m)^ {7}(?:-\w, *)?(--[a-z-]+)", sections[name]), options)

    def test_bash_completes_commands_and_options(self) -> None:
        commands = commands_of("accelscope")
        self.assertEqual(complete("accelscope "), sorted(commands))
        for name, options in commands.items():
            self.assertEqual(complete(f"accelscope {name} --"), sorted([*options, "--help"]))

    def test_bash_completes_arguments(self) -> None:
        run("accelscope", "run", "systolic-shapes", "workload=resnet18", "--db", "my runs.db")
        for line, offered in {
            "run systolic-da": "systolic-dataflows",
            "describe mob": "mobile-gpu",
            "--format json evaluate sy": "systolic",
            "run --jobs 2 ebatch-epur polic": "policy=",
            "run systolic dataflow=": "best is os ws",
            "run batching policy=padding,e": "padding,ebatch",
            "run systolic overlap_weights=t": "true",
            "run systolic bin": "bind.",
            "workload vg": "vgg16",
            "workload gpt2 kv_l": "kv_length=",
            "list --format ": "csv json table",
            "export 1 --size acm": "acm-column acm-page",
            r"export 1 --db my\ runs.db --figure eq": "equal-area",
            r"show 1 --db my\ runs.db --table lay": "layers",
            r"run --db my\ runs.db --from 1 row": "rows=",
            "run systolic workload=my": "",  # bash then offers files
            "run absent.yaml ro": "",
            "export 1 --db absent.db --figure ": "",
            "nonsense ": "",
        }.items():
            self.assertEqual(complete("accelscope " + line), offered.split(), line)
        self.assertFalse((HOME / "absent.db").exists())

    def test_the_package_runs_and_names_its_dependencies(self) -> None:
        self.need("dpkg-shlibdeps")
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", HOME / "package")
        package = next(HOME.glob("package/accelscope_*.deb"))
        depends = re.findall(r"(?:^|, )([^ ,\n]+)", run("dpkg-deb", "--field", package, "Depends"))
        self.assertIn("libsqlite3-0", depends)
        self.assertEqual(any(name.startswith("libqt6svg") for name in depends), HAS_WINDOW)
        run("dpkg-deb", "--extract", package, HOME / "root")
        for name in "doc/accelscope/copyright", "man/man1/accelscope.1.gz", "zsh/vendor-completions/_accelscope":
            self.assertTrue((HOME / "root/usr/share" / name).is_file(), name)
        for program in "accelscope", "accelscope-measure":
            path = HOME / "root/usr/bin" / program
            self.assertNotRegex(run("readelf", "--dynamic", path), r"R(UN)?PATH.*[\[:](?!\$ORIGIN)[^ ]")
            self.assertIsNone(re.search(rb"/libonnxruntime", path.read_bytes()))
        self.check_study_runs(HOME / "root/usr/bin/accelscope")
        self.assertIn("python3-pandas", run("dpkg-deb", "--field", package, "Recommends"))
        modules = "PYTHONPATH=root/usr/lib/python3/dist-packages"
        script = "import accelscope; print(accelscope.Evaluator('batching')(requests=7)['completed'])"
        self.assertEqual(run("env", modules, sys.executable, "-c", script), "7\n")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
