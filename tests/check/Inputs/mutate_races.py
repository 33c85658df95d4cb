"""Drops each private or reduction variable, atomic and barrier of a correct program, one at a time.

Usage: mutate_races.py SOURCE FOLDER COMPILER... The program needs every one of them, so
`ferry check` must find a race or a lost write in each mutant, and nothing in the program itself.
"""

import re
import subprocess
import sys
from pathlib import Path

DIRECTIVE = re.compile(r"\s*(#pragma omp|!\$omp) (.*)")
CLAUSE = re.compile(r"\b(private\(|reduction\(\S+ ?: )([^()]*)\)")


def changed_lines(line):
    directive = DIRECTIVE.match(line)
    if not directive:
        return
    if directive[2].startswith(("atomic", "barrier")):
        yield ""
    for clause in CLAUSE.finditer(line):
        items = clause[2].split(", ")
        for item in items:
            rest = ", ".join(other for other in items if other != item)
            yield line[: clause.start()] + (f"{clause[1]}{rest})" if rest else "") + line[clause.end() :]


def check(lines):
    mutant = folder / f"mutant{source.suffix}"
    mutant.write_text("\n".join(lines) + "\n")
    subprocess.run([*compiler, "--check", mutant, "-o", folder / "mutant"], check=True, cwd=folder)
    return subprocess.run(["ferry", "check", folder / "mutant"], capture_output=True, text=True, timeout=60)


source, folder, compiler = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]
folder.mkdir(exist_ok=True)
original = source.read_text().splitlines()
right = check(original)
assert right.returncode == 0 and not right.stderr, f"the program itself is not correct: {right.stderr}"

count = missed = 0
for number, line in enumerate(original):
    for changed in changed_lines(line):
        count += 1
        findings = check([*original[:number], changed, *original[number + 1 :]]).stderr
        if not re.search(r"error\[(data-race|lost-write)\]", findings):
            missed += 1
            print(f"{source.name}:{number + 1}: missed: {changed!r}")
print(f"{missed} of {count} mutants went unnoticed")
sys.exit(missed or not count)
