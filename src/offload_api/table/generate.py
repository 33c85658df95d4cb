#!/usr/bin/env -S python3 -B
"""Writes files from the table in api.py. Usage: generate.py KIND PATH [KIND PATH...]"""

import sys
from pathlib import Path

import entry_points
import header
import reference

KINDS = {
    "header": header.header,
    "layout-program": header.layout_program,
    "declarations": entry_points.declarations,
    "definitions": entry_points.definitions,
    "reference": reference.reference,
}


def main(words: list[str]) -> None:
    if not words or len(words) % 2 or not set(words[::2]) <= KINDS.keys():
        sys.exit(f"{__doc__}\nThe kinds are {', '.join(KINDS)}.")
    for kind, path in zip(words[::2], map(Path, words[1::2])):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(KINDS[kind]()).rstrip() + "\n")


main(sys.argv[1:])
