#!/usr/bin/env python3
"""Generates valid OpenMP kernels, and compares them on a device with the same code on the host.

A seed stands for one program of 25 kernels, and picks its device, compiler, level and -g from those that
the options allow. For flang the program is Fortran. For clang it is C if the seed is even, and else C++.
"""

import argparse
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True

import programs
import runner
from programs import KERNELS_PER_SEED, Program

Job = tuple[Program, list[int]]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=Path("build"), help="Ferry's build folder")
    add("--for", dest="devices", default="sim,sim64",
        help=f"devices; '{programs.HOST}' is the compiler without Ferry, and '{programs.CHECK}' is `ferry check`")
    add("--compiler", dest="compilers", default="clang-22,clang-22,clang-19", help="compilers; flang-22 gives Fortran")
    add("-O", dest="level", type=int, choices=range(4), help="the optimization level")
    add("--debug", action=argparse.BooleanOptionalAction, help="whether to pass -g")
    add("--seed", type=int, default=0, help="the first seed")
    add("--count", type=int, default=KERNELS_PER_SEED, help="kernels in all")
    add("--kernel", help="only the kernels with these indices (3 or 3,4), whose source is kept")
    add("--jobs", type=int, default=1, help="programs to work on at once")
    add("--folder", type=Path, help="where the sources and programs go (BUILD/generated)")
    add("--pack", action="store_true", help="run nothing, but fill the folder for a machine with no compiler")
    options = parser.parse_args()
    options.build = options.build.resolve()
    options.folder = (options.folder or options.build / "generated").resolve()
    return options


def choose_program(options: argparse.Namespace, seed: int) -> Program:
    """Any eight seeds in a row have each level in both languages, and two devices alternate by level."""
    dice, devices = random.Random(seed), options.devices.split(",")
    compiler, has_debug_info = dice.choice(options.compilers.split(",")), dice.random() < 0.35
    return Program(
        options.build, seed, devices[(seed + seed // 2 + seed // 8) % len(devices)], compiler,
        seed // 2 % 4 if options.level is None else options.level,
        has_debug_info if options.debug is None else options.debug,
    )


def choose_jobs(options: argparse.Namespace) -> list[Job]:
    if options.kernel is not None:
        return [(choose_program(options, options.seed), sorted(map(int, options.kernel.split(","))))]
    sizes = [min(KERNELS_PER_SEED, left) for left in range(options.count, 0, -KERNELS_PER_SEED)]
    return [(choose_program(options, options.seed + k), list(range(size))) for k, size in enumerate(sizes)]


def check(job: Job, folder: Path, keeps_all: bool) -> list[runner.Outcome]:
    """Leaves the files of a program that failed."""
    outcomes = []
    for path in programs.build(*job, folder):
        own = runner.run_program(path)
        outcomes += own
        if keeps_all:
            print(f"The source is {job[0].source(path)}")
        elif not any(outcome.failure for outcome in own):
            for file in (path, *folder.glob(f"{path.name}.*")):
                file.unlink()
    return outcomes


def pack(job: Job, folder: Path) -> None:
    for path in programs.build(*job, folder):
        job[0].source(path).unlink()
        if path.exists():
            subprocess.run(["strip", path], check=True)


def pack_runtime(build: Path, folder: Path) -> None:
    library = build / "lib/libferry.so.1"
    needed = subprocess.run(["ldd", library], stdout=subprocess.PIPE, text=True, check=True).stdout
    libomp = next(Path(line.split()[2]) for line in needed.splitlines() if "libomp" in line)
    (folder / "lib").mkdir(exist_ok=True)
    for each in (library, libomp):
        subprocess.run(["strip", each, "-o", folder / "lib" / each.name], check=True)
    shutil.copy(runner.__file__, folder / "run")


def main() -> int:
    options = parse_options()
    options.folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        if not options.pack:
            keeps_all = options.kernel is not None
            return runner.report(pool.map(lambda job: check(job, options.folder, keeps_all), choose_jobs(options)))
        list(pool.map(lambda job: pack(job, options.folder), choose_jobs(options)))
    pack_runtime(options.build, options.folder)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except programs.BuildError as error:
        sys.exit(str(error))
