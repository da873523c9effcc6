#!/usr/bin/env python3
"""Makes the archive that runs anywhere: an installation with every library but glibc, and their licences.

    packaging/portable/make_archive.py BUILD_FOLDER

It takes the libraries from this system's Debian packages, so the archive needs a glibc no older than this system's.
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
    "imageformats/libqsvg.so", "wayland-shell-integration/libxdg-shell.so", "wayland-decoration-client/libbradient.so")
FONTS: tuple[str, ...] = ("Inter-Regular", "Inter-Medium", "Inter-SemiBold", "Inter-Bold", "LiberationMono-Regular")
COMPILED_IN: str = r'set\(CPACK_ACCELSCOPE_COMPILED_IN "(.*)"\)'


def output(*command: str | Path) -> str:
    return subprocess.run(command, text=True, stdout=subprocess.PIPE, check=True).stdout


def package_of(file: Path) -> str:
    """Debian 12 records some files under /lib and others under /usr/lib, so this asks by the end of the path."""
    return output("dpkg-query", "--search", f"*/{file.parent.name}/{file.name}").split(":")[0]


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
    packages = {package_of(plugins / name) for name in PLUGINS}
    for name, file in libraries_of(binaries).items():
        if (package := package_of(file)) != "libc6":
            packages.add(package)
            binaries.append(copy(file, private / name))
    for binary in binaries:
        output("patchelf", "--set-rpath", "$ORIGIN/" + os.path.relpath(private, binary.parent), binary)
    (root / "bin/qt.conf").write_text(f"[Paths]\nPlugins = ../{private.relative_to(root)}/plugins\n", "utf-8")
    return packages


def add_fonts(root: Path) -> set[str]:
    files = [next(Path("/usr/share/fonts").glob(f"**/{name}.?tf")) for name in FONTS]
    for file in files:
        copy(file, root / "share/accelscope/fonts" / file.name)
    copy(HERE / "fonts.conf", root / "share/accelscope/fonts.conf")
    return {package_of(file) for file in files}


def add_licences(root: Path, packages: set[str]) -> None:
    folder = root / "licences"
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    for package in packages:
        copy(Path("/usr/share/doc") / package / "copyright", folder / package)
    row = "${Package}: ${source:Package} ${source:Version}\n"
    sources = output("dpkg-query", "--show", f"--showformat={row}", *packages)
    (folder / "SOURCES").write_text("Each package's source is at snapshot.debian.org, under this name and version.\n\n"
                                    + sources, "utf-8")


def main(build: Path) -> None:
    version = output(build / "accelscope", "--version").split()[1]
    name = f"accelscope-{version}-linux-{platform.machine()}"
    archive = build / f"{name}.tar.xz"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / name
        output("cmake", "--install", build, "--prefix", root, "--strip")
        compiled_in = re.findall(COMPILED_IN, (build / "CPackConfig.cmake").read_text("utf-8"))[0].split(";")
        add_licences(root, add_libraries(root) | add_fonts(root) | set(compiled_in))
        copy(HERE / "accelscope", root / "accelscope")
        output("tar", "--create", "--use-compress-program=xz -T0 -3", "--owner=0", "--group=0", "--sort=name",
               "--file", archive, "--directory", scratch, name)
    print(archive)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
