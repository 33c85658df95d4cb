"""Builds a seed's kernels twice: for a device, and without OpenMP to learn the right results."""

import functools
import os
import shlex
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import c_writer
import fortran_writer
import kernels
from languages import C, CXX, FORTRAN, Language
from runner import Manifest, read_lines

HERE = Path(__file__).resolve().parent
KERNELS_PER_SEED = 25
SECONDS_TO_BUILD = 600
HOST = "host"  # in place of a device: clang's or gcc's own OpenMP with no offloading, to check the generator
CHECK = "check"  # in place of a device: the CPU device under `ferry check`, which must find no error
SUFFIXES = {C: ".c", CXX: ".cpp", FORTRAN: ".F90"}
FERRY_COMMANDS = {C: "cc", CXX: "c++", FORTRAN: "fc"}
GFORTRAN = ["gfortran", "-ffree-line-length-none"]


class BuildError(Exception):
    """A failure that is no single kernel's."""


@dataclass(frozen=True)
class Program:
    build: Path
    seed: int
    device: str
    compiler: str
    level: int
    has_debug_info: bool

    @property
    def language(self) -> Language:
        if "flang" in self.compiler or "gfortran" in self.compiler:
            return FORTRAN
        return CXX if self.seed % 2 else C

    @property
    def name(self) -> str:
        return f"{self.seed}-{self.device}-{self.compiler}-O{self.level}{'g' * self.has_debug_info}"

    def command(self) -> str:
        return shlex.join([
            "tests/generated/generate.py", "--build", os.path.relpath(self.build, HERE.parents[1]),
            "--for", self.device, "--compiler", self.compiler, f"-O{self.level}",
            "--debug" if self.has_debug_info else "--no-debug", "--seed", str(self.seed), "--kernel",
        ])

    def source(self, path: Path) -> Path:
        return path.with_suffix(SUFFIXES[self.language])

    def write(self, indices: list[int], path: Path) -> Path:
        write = fortran_writer.write if self.language == FORTRAN else c_writer.write
        self.source(path).write_text(write([kernels.generate(self.seed, index, self.language) for index in indices]))
        return self.source(path)

    def host_compiler(self) -> list[str]:
        if self.language == CXX:
            return [self.compiler.replace("clang", "clang++").replace("gcc", "g++")]
        return GFORTRAN if self.compiler == "gfortran" else [self.compiler]

    def checking_compiler(self) -> list[str]:
        """Makes undefined behaviour the generator's failure, and not the device's. flang has no such checks."""
        compiler = [*GFORTRAN, "-fcheck=bounds,do,pointer"] if self.language == FORTRAN else self.host_compiler()
        return [*compiler, "-fsanitize=undefined,float-cast-overflow", "-fsanitize-undefined-trap-on-error"]

    def device_compiler(self) -> list[str]:
        flags = [f"-O{self.level}", *["-g"] * self.has_debug_info]
        if self.device == HOST:
            return [*self.host_compiler(), "-fopenmp", *flags, "-Wl,--no-as-needed", "-latomic"]
        flags += ["-DFOR_NVIDIA"] * (self.device == "sim" or self.device.startswith("sm_"))
        flags += ["-DUNDER_CHECKER"] * (self.device == CHECK)  # which would report a copy that is stale on purpose
        flags += ["-fopenmp-offload-mandatory"] * (self.language != FORTRAN)
        return [
            str(self.build / "bin/ferry"), FERRY_COMMANDS[self.language],
            "--check" if self.device == CHECK else f"--for={self.device}",
            f"--compiler={self.compiler}", *flags, "-DEXPECTS_DEVICE",
        ]

    def launcher(self) -> list[str]:
        return [str(self.build / "bin/ferry"), "check"] if self.device == CHECK else []


def compile_source(compiler: list[str], source: Path, output: Path) -> str:
    """Gives the compiler's complaint, if it fails."""
    command = [*compiler, "-w", f"-I{HERE / 'Inputs'}", str(source), "-lm", "-o", str(output)]
    with tempfile.TemporaryDirectory() as for_module_files, subprocess.Popen(
        command, cwd=for_module_files, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace",
        start_new_session=True,
    ) as process:
        try:
            lines = process.communicate(timeout=SECONDS_TO_BUILD)[0].splitlines()
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            os.killpg(process.pid, signal.SIGKILL)
            return "the compiler hangs"
    errors = [line for line in lines if "error" in line.lower()] + lines + ["no message"]
    return errors[0][-300:] if process.returncode else ""


def expected_lines(program: Program, source: Path) -> dict[str, str]:
    oracle = source.with_suffix(".oracle")
    complaint = compile_source(program.checking_compiler(), source, oracle)
    if complaint:
        raise BuildError(f"{source} does not build without OpenMP: {complaint}")
    ended = subprocess.run([oracle], stdout=subprocess.PIPE, text=True, check=False)
    if ended.returncode:
        raise BuildError(f"{source} is not valid: without OpenMP it ends with status {ended.returncode}")
    oracle.unlink()
    return read_lines(ended.stdout)


@functools.cache
def check_toolchain(program: Program, folder: Path) -> None:
    """Spares the search for the kernels at fault, if not even a program with none builds."""
    path = folder / f"{program.name}-empty"
    source = program.write([], path)
    if complaint := compile_source(program.device_compiler(), source, path):
        raise BuildError(f"{source} does not build: {complaint}")
    source.unlink()
    path.unlink()


def build_parts(program: Program, indices: list[int], expected: dict[str, str], folder: Path) -> list[Path]:
    """What does not build is halved, until the kernels at fault stand alone or both halves build."""
    path = folder / f"{program.name}-{indices[0]}-{indices[-1]}"
    source = program.write(indices, path)
    complaint = compile_source(program.device_compiler(), source, path)
    parts = []
    if complaint and len(indices) > 1:
        check_toolchain(program, folder)
        halves = indices[: len(indices) // 2], indices[len(indices) // 2 :]
        parts = [part for half in halves for part in build_parts(program, half, expected, folder)]
        if not all(part.exists() for part in parts):
            source.unlink()
            return parts
    built = {} if complaint else {str(index): expected[str(index)] for index in indices}
    unbuilt = {",".join(map(str, indices)): complaint} if complaint else {}
    Manifest(program.device, f"-O{program.level}", program.command(), built, unbuilt, program.launcher()).save(path)
    return [*parts, path]


def build(program: Program, indices: list[int], folder: Path) -> list[Path]:
    """Gives the programs that runner.py can run, each with its source and manifest beside it."""
    source = program.write(indices, folder / f"{program.name}-serial")
    expected = expected_lines(program, source)
    source.unlink()
    return build_parts(program, indices, expected, folder)
