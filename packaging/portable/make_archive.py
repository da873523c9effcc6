#!/usr/bin/env python3
"""Makes the archive that runs anywhere: an installation with every library, and their licences.

    packaging/portable/make_archive.py BUILD_FOLDER OUTPUT_FOLDER

It takes the libraries from this system's Debian packages, and keeps glibc apart, for systems whose own is older.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE: Path = Path(__file__).resolve().parent
PLUGINS: tuple[str, ...] = (
    "platforms/libqxcb.so", "platforms/libqwayland-generic.so", "platforms/libqoffscreen.so",
    "platforminputcontexts/libcomposeplatforminputcontextplugin.so", "iconengines/libqsvgicon.so",
    "imageformats/libqsvg.so", "wayland-shell-integration/libxdg-shell.so")
FONTS: tuple[str, ...] = ("Inter-Regular", "Inter-Medium", "Inter-SemiBold", "Inter-Bold", "LiberationMono-Regular")
COMPILED_IN: str = r'set\(CPACK_ACCELSCOPE_COMPILED_IN "(.*)"\)'


def output(*command: str | Path) -> str:
    return subprocess.run(command, text=True, stdout=subprocess.PIPE, check=True).stdout


def packages_of(files: list[Path]) -> set[str]:
    """Debian 12 records some files under /lib and others under /usr/lib, so this asks for either."""
    patterns = ["*" + str(file).removeprefix("/usr") for file in files]
    return {line.split(":")[0] for line in output("dpkg-query", "--search", *patterns).splitlines()}


def libraries_of(binaries: list[Path]) -> dict[str, Path]:
    """By the names that they are loaded under."""
    listed = re.findall(r"(\S+) => (/\S+)", output("ldd", *binaries))
    return {name: Path(path).resolve() for name, path in listed}


def copy(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(source, target))


def add_libraries(root: Path) -> set[str]:
    """Returns the packages that they come from."""
    private = next(root.glob("lib*/**/accelscope-gui.so")).parent
    plugins = Path(output("qtpaths6", "--query", "QT_INSTALL_PLUGINS").strip())
    binaries = [*root.glob("bin/*"), private / "accelscope-gui.so"]
    binaries += [copy(plugins / name, private / "plugins" / name) for name in PLUGINS]
    glibc = {Path(path).name for path in output("dpkg-query", "--listfiles", "libc6").splitlines()}
    libraries = libraries_of(binaries)
    for name, file in libraries.items():
        if name in glibc:
            copy(file, root / "lib/glibc" / name)
        else:
            binaries.append(copy(file, private / name))
    copy(Path(output("patchelf", "--print-interpreter", root / "bin/accelscope").strip()), root / "bin/ld.so")
    for binary in binaries:
        output("patchelf", "--set-rpath", "$ORIGIN/" + os.path.relpath(private, binary.parent), binary)
    (root / "bin/qt.conf").write_text(f"[Paths]\nPlugins = ../{private.relative_to(root)}/plugins\n", "utf-8")
    return packages_of([*libraries.values(), *(plugins / name for name in PLUGINS)])


def add_fonts(root: Path) -> set[str]:
    files = [next(Path("/usr/share/fonts").glob(f"**/{name}.?tf")) for name in FONTS]
    for file in files:
        copy(file, root / "share/accelscope/fonts" / file.name)
    copy(HERE / "fonts.conf", root / "share/accelscope/fonts.conf")
    return packages_of(files)


def add_licences(root: Path, packages: set[str]) -> None:
    folder = root / "licences"
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    for package in packages:
        copy(Path("/usr/share/doc") / package / "copyright", folder / package)
    row = "${Package}: ${source:Package} ${source:Version}\n"
    sources = output("dpkg-query", "--show", f"--showformat={row}", *packages)
    (folder / "SOURCES").write_text("Each package's source is at snapshot.debian.org, under this name and version.\n\n"
                                    + sources, "utf-8")


def main(build: Path, folder: Path) -> None:
    version = output(build / "accelscope", "--version").split()[1]
    name = f"accelscope-{version}-linux-{platform.machine()}"
    archive = folder / f"{name}.tar.xz"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / name
        output("cmake", "--install", build, "--prefix", root, "--strip")
        compiled_in = re.findall(COMPILED_IN, (build / "CPackConfig.cmake").read_text("utf-8"))[0].split(";")
        add_licences(root, add_libraries(root) | add_fonts(root) | set(compiled_in))
        launcher = copy(HERE / "accelscope", root / "accelscope")
        launcher.write_text(launcher.read_text("utf-8").replace("@GLIBC_MINOR@", platform.libc_ver()[1].split(".")[1]),
                            "utf-8")
        output("tar", "--create", "--use-compress-program=xz -T0 -3", "--owner=0", "--group=0", "--sort=name",
               "--file", archive, "--directory", scratch, name)
    print(archive)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
