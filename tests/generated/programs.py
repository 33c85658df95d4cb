"""Builds a seed's kernels twice: for a device, and without OpenMP to learn the right results."""

import functools
import os
import shlex
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import c_writer
import kernels
from runner import Manifest, read_lines

HERE = Path(__file__).resolve().parent
KERNELS_PER_SEED = 25
SECONDS_TO_BUILD = 600
HOST = "host"  # in place of a device: clang's or gcc's own OpenMP with no offloading, to check the generator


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
    def language(self) -> str:
        return "c++" if self.seed % 2 else "c"

    @property
    def name(self) -> str:
        return f"{self.seed}-{self.device}-{self.compiler}-O{self.level}{'g' * self.has_debug_info}"

    def command(self) -> str:
        return shlex.join([
            "tests/generated/generate.py", "--build", os.path.relpath(self.build, HERE.parents[1]),
            "--for", self.device, "--compiler", self.compiler, f"-O{self.level}",
            "--debug" if self.has_debug_info else "--no-debug", "--seed", str(self.seed), "--kernel",
        ])

    def write(self, indices: list[int], path: Path) -> Path:
        is_cxx = self.language == "c++"
        source = path.with_suffix(".cpp" if is_cxx else ".c")
        source.write_text(c_writer.write([kernels.generate(self.seed, index, is_cxx) for index in indices]))
        return source

    def host_compiler(self) -> str:
        return self.compiler.replace("clang", "clang++").replace("gcc", "g++") if self.language == "c++" else self.compiler

    def device_compiler(self) -> list[str]:
        flags = [f"-O{self.level}", *["-g"] * self.has_debug_info]
        if self.device == HOST:
            return [self.host_compiler(), "-fopenmp", *flags, "-Wl,--no-as-needed", "-latomic"]
        flags += ["-DFOR_NVIDIA"] * (self.device == "sim" or self.device.startswith("sm_"))
        return [
            str(self.build / "bin/ferry"), "c++" if self.language == "c++" else "cc", f"--for={self.device}",
            f"--compiler={self.compiler}", *flags, "-fopenmp-offload-mandatory", "-DEXPECTS_DEVICE",
        ]


def compile_source(compiler: list[str], source: Path, output: Path) -> str:
    """Gives the compiler's complaint, if it fails."""
    command = [*compiler, "-w", f"-I{HERE / 'Inputs'}", str(source), "-lm", "-o", str(output)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace", start_new_session=True
    ) as process:
        try:
            lines = process.communicate(timeout=SECONDS_TO_BUILD)[0].splitlines()
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            os.killpg(process.pid, signal.SIGKILL)
            return "the compiler hangs"
    errors = [line for line in lines if "error" in line.lower()] + lines + ["no message"]
    return errors[0][-300:] if process.returncode else ""


def expected_lines(program: Program, source: Path) -> dict[str, str]:
    """The sanitizer makes undefined behaviour the generator's failure, and not the device's."""
    oracle = source.with_suffix(".oracle")
    checks = ["-fsanitize=undefined,float-cast-overflow", "-fsanitize-undefined-trap-on-error"]
    complaint = compile_source([program.host_compiler(), *checks], source, oracle)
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
    Manifest(program.device, f"-O{program.level}", program.command(), built, unbuilt).save(path)
    return [*parts, path]


def build(program: Program, indices: list[int], folder: Path) -> list[Path]:
    """Gives the programs that runner.py can run, each with its source and manifest beside it."""
    source = program.write(indices, folder / f"{program.name}-serial")
    expected = expected_lines(program, source)
    source.unlink()
    return build_parts(program, indices, expected, folder)
