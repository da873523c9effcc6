#!/usr/bin/env python3
"""Loads every layer file of Timeloop's exercises as it is, and compares its MACs with a count made here.

Usage: check_layer_shapes.py ACCELSCOPE EXERCISES/workspace/example_designs/layer_shapes
"""

import json
import math
import re
import subprocess
import sys
from pathlib import Path


def count_macs(file: Path) -> int:
    """Multiplies the sizes of the shape's dimensions. A layer's own sizes come last, and replace the included ones."""
    text = re.sub(r"\{\{include_text\('(.*)'\)\}\}", lambda tag: (file.parent / tag[1]).read_text(), file.read_text())
    sizes = {name: int(size) for name, size in re.findall(r"\b([A-Z]): *(\d+)", text)}
    dimensions = re.findall(r"dimensions:((?:\s+- \w+)+)", text)[0]
    return math.prod(sizes.get(name, 1) for name in re.findall(r"\w+", dimensions))


def main(program: str, folder: str) -> int:
    files = sorted(Path(folder).glob("*/**/*.yaml"))
    lines = "".join(json.dumps({"workload": str(file)}) + "\n" for file in files)
    command = [program, "evaluate", "spatial", "scheduler=greedy"]
    answers = subprocess.run(command, input=lines, capture_output=True, text=True).stdout.splitlines()
    equal = 0
    for file, answer in zip(files, map(json.loads, answers), strict=True):
        if answer.get("metrics", {}).get("macs") == count_macs(file):
            equal += 1
        else:
            print(f"{file}: {answer.get('metrics', answer)}")
    print(f"{equal} of {len(files)} files load, with equal MACs")
    return 0 if equal >= 0.95 * len(files) > 0 else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
