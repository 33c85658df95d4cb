"""Writes docs/offload-api-reference.md."""

from collections.abc import Iterator
from textwrap import fill

import api
from model import Enumeration, Function

INTRODUCTION = """\
# Offload API reference

Generated from `src/offload_api/table/api.py`. [offload-api.md](offload-api.md) shows how to use the API.

Each function has a second form, whose name ends in `WithCodeLoc` and which takes an
`ol_code_location_t *` last, for the trace. Beside the failures listed, which are named without their
`OL_ERRC_`, all but `olInit` give `UNINITIALIZED` before `olInit`, one that takes a queue or event
gives `INVALID_QUEUE` or `INVALID_EVENT` for one just destroyed, and one that reaches a driver can
give `BACKEND_FAILURE` or `OUT_OF_RESOURCES`.
"""


def table(heads: list[str], rows: list[list[str]]) -> Iterator[str]:
    if rows:
        yield f"| {' | '.join(heads)} |\n|{'---|' * len(heads)}"
        yield from (f"| {' | '.join(row)} |" for row in rows)
        yield ""


def function_lines(function: Function) -> Iterator[str]:
    yield f"### {function.name}\n\n{fill(function.meaning, 100)}\n"
    yield from table(["Parameter", "Meaning"],
                     [[f"`{each.declaration}`", each.meaning] for each in function.parameters])
    reasons: dict[str, list[str]] = {}
    for check in function.all_checks(api.ENUMERATIONS):
        reasons.setdefault(check.code, []).append(f"`{check.condition}`")
    for code, reason in function.failures.items():
        reasons.setdefault(code, []).append(reason)
    yield from table(["Failure", "When"],
                     [[f"`{code}`", "; ".join(each)] for code, each in reasons.items()])


def enumeration_lines(enumeration: Enumeration) -> Iterator[str]:
    yield f"### {enumeration.name}\n"
    yield f"{enumeration.meaning} Each name starts with `{enumeration.constant('')}`.\n"
    yield from table(["Name", "Value", "Meaning"], [
        [f"`{member.name}`", str(enumeration.value(index)),
         f"`{member.c_type}`: {member.meaning}" if member.c_type else member.meaning]
        for index, member in enumerate(enumeration.members)])


def reference() -> Iterator[str]:
    yield INTRODUCTION
    for title, functions in api.SECTIONS.items():
        yield f"## {title}\n"
        for function in functions:
            yield from function_lines(function)
    yield "## Types\n"
    yield from table(["Type", "Meaning"], [
        *([f"`ol_{kind}_handle_t`", meaning] for kind, meaning in api.HANDLES.items()),
        *([f"`{alias.definition.format(alias.name)}`", alias.meaning] for alias in api.ALIASES)])
    for struct in api.STRUCTS:
        yield f"### {struct.name}\n\n{struct.meaning}\n"
        yield from table(["Field", "Meaning"],
                         [[f"`{each.declaration}`", each.meaning] for each in struct.fields])
    for enumeration in api.ENUMERATIONS:
        yield from enumeration_lines(enumeration)
