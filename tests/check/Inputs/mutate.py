"""Drops or weakens each map clause and update of a correct program, one at a time.

Usage: mutate.py [--only-drop] SOURCE FOLDER COMPILER... Fails if a mutant's output changes and
`ferry check` reports no error for it, or if it reports one for the program itself. With the option,
no clause is weakened.
"""

import re
import subprocess
import sys
from pathlib import Path

WEAKER_TYPES = {"tofrom": ["to", "from"], "to": ["alloc"], "from": ["alloc"]}
CLAUSE = re.compile(r"\b(map|to|from)\((?:(\w+) : )?([^()]*)\)")


def changed_clauses(line, clause):
    name, map_type, items = clause.groups()
    if name == "map":
        if len(CLAUSE.findall(line)) > 1 or " data " not in line:
            yield ""
        if only_drops:
            return
        for weaker in WEAKER_TYPES.get(map_type, []):
            yield f"map({'release' if 'exit data' in line else weaker} : {items})"
    if items.endswith("]"):
        yield f"{clause[0][:-2]} - 1])"


def changed_lines(line):
    if not line.lstrip().startswith(("#pragma omp", "!$omp")):
        return
    if re.search("target (update|enter data|exit data)", line):
        yield ""
    for clause in CLAUSE.finditer(line):
        for replacement in changed_clauses(line, clause):
            yield line[: clause.start()] + replacement + line[clause.end() :]


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=60)


def judge(lines):
    """Returns the program's result when it runs by itself, and whether the check objects."""
    mutant = folder / f"mutant{source.suffix}"
    mutant.write_text("\n".join(lines))
    subprocess.run([*compiler, "--check", mutant, "-o", folder / "mutant"], check=True)
    alone, checked = run(folder / "mutant"), run("ferry", "check", folder / "mutant")
    return (alone.returncode, alone.stdout), "ferry: error[" in checked.stderr


only_drops = sys.argv[1] == "--only-drop"
arguments = sys.argv[1 + only_drops :]
source, folder, compiler = Path(arguments[0]), Path(arguments[1]), arguments[2:]
folder.mkdir(exist_ok=True)
original = source.read_text().splitlines()
right, objects = judge(original)
assert right[0] == 0 and not objects, "the program itself is not correct"

harmful = missed = 0
for number, line in enumerate(original):
    for changed in changed_lines(line):
        result, is_caught = judge([*original[:number], changed, *original[number + 1 :]])
        harmful += result != right
        if result != right and not is_caught:
            missed += 1
            print(f"{source.name}:{number + 1}: missed: {changed!r}")
print(f"{harmful} mutants changed the output, and {missed} of them went unnoticed")
sys.exit(missed or not harmful)
