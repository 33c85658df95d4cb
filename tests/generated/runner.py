#!/usr/bin/env python3
"""Runs the generated programs in a folder, and compares each kernel with what the host computed.

Usage: run [JOBS]. The folder is the one that holds this file. It needs no compiler, and nothing else
of the generator. PROGRAM.json says what PROGRAM must print.
"""

import json
import os
import signal
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

SECONDS_PER_PROGRAM = 600  # each kernel also has an alarm of its own


@dataclass
class Manifest:
    device: str
    level: str
    command: str  # builds and runs one kernel, given its index
    expected: dict[str, str]  # each kernel's line, by index
    unbuilt: dict[str, str]  # the compiler's complaint, by index or list of indices
    launcher: list[str]  # the command that runs the program, if any

    def save(self, program: Path) -> None:
        program.with_suffix(".json").write_text(json.dumps(asdict(self), indent=1))


@dataclass
class Outcome:
    manifest: Manifest
    index: str
    failure: str  # empty if the kernel agrees with the host


def read_lines(output: str) -> dict[str, str]:
    """The lines of the kernels that finished, by index."""
    lines = [line for line in output.splitlines() if line.startswith("kernel ") and " observed=" in line]
    return {line.split()[1]: line for line in lines}


def start_at(launcher: list[str], program: Path, index: str) -> tuple[dict[str, str], str]:
    """Gives the kernels' lines, and how the program ended if that was not well."""
    libraries = [str(program.parent / "lib"), *os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)]
    settings = {"OMP_TARGET_OFFLOAD": "mandatory", "LD_LIBRARY_PATH": os.pathsep.join(filter(None, libraries))}
    try:
        ended = subprocess.run(
            [*launcher, program, index], env=os.environ | settings, stdin=subprocess.DEVNULL, capture_output=True,
            text=True, errors="replace", timeout=SECONDS_PER_PROGRAM, check=False,
        )
    except subprocess.TimeoutExpired:
        return {}, "the program hangs"
    how = "hangs" if ended.returncode == -signal.SIGALRM else f"ends with status {ended.returncode}"
    messages = [line for line in ended.stderr.splitlines() if line and not line.startswith("OMP: ")]
    return read_lines(ended.stdout), " ".join([how, *messages[:2]])[:400] if ended.returncode else ""


def compare(got: str, expected: str) -> str:
    wrong = [word.split("=")[0] for word in expected.split() if word not in got.split()]
    return f"differs in {', '.join(wrong)}" if wrong else ""


def run_program(program: Path) -> list[Outcome]:
    """After a kernel that crashes or hangs, the program is started again at the next one."""
    manifest = Manifest(**json.loads(program.with_suffix(".json").read_text()))
    failures = {index: f"does not build: {complaint}" for index, complaint in manifest.unbuilt.items()}
    waiting = list(manifest.expected)
    while waiting:
        lines, ending = start_at(manifest.launcher, program, waiting[0])
        while waiting and waiting[0] in lines:
            index = waiting.pop(0)
            failures[index] = compare(lines[index], manifest.expected[index])
        if waiting:
            failures[waiting.pop(0)] = ending or "prints nothing"
        elif ending:
            failures[index] = f"the program {ending}"
    return [Outcome(manifest, index, failure) for index, failure in failures.items()]


def report(programs: Iterable[list[Outcome]]) -> int:
    """Prints each failure as it comes, and then the totals. Gives the exit status."""
    kernels: Counter[tuple[str, str]] = Counter()
    failed: Counter[tuple[str, str]] = Counter()
    for outcome in (outcome for outcomes in programs for outcome in outcomes):
        row = outcome.manifest.device, outcome.manifest.level
        kernels[row] += "," not in outcome.index  # a list's kernels have also run apart
        if outcome.failure:
            failed[row] += 1
            print(f"FAIL {outcome.manifest.command} {outcome.index}\n     {outcome.failure}", flush=True)
    print(f"{'device':8}{'level':6}{'kernels':>8}{'failed':>8}")
    for row in sorted(kernels):
        print(f"{row[0]:8}{row[1]:6}{kernels[row]:8}{failed[row]:8}")
    total, wrong = sum(kernels.values()), sum(failed.values())
    print(f"{total - wrong} of {total} kernels agree with the host")
    return 1 if wrong or not total else 0


def main() -> int:
    programs = [path.with_suffix("") for path in sorted(Path(__file__).resolve().parent.glob("*.json"))]
    with ThreadPoolExecutor(int(sys.argv[1]) if len(sys.argv) > 1 else 4) as pool:
        return report(pool.map(run_program, programs))


if __name__ == "__main__":
    sys.exit(main())
