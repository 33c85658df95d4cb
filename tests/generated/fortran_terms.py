"""Spells places, expressions and clauses in Fortran. A number is an integer(8) below 2**32."""

import zlib
from dataclasses import replace
from typing import assert_never

from tree import (
    U32, ZERO, Binary, Bound, Clause, Expression, Extreme, Group, Ordinal, Place, Range, Rank, Slice, Storage,
    Type, Variable,
)

RANK = {Group.TEAMS: "omp_get_team_num()", Group.THREADS: "omp_get_thread_num()"}
SIZE = {Group.TEAMS: "omp_get_num_teams()", Group.THREADS: "omp_get_num_threads()"}
MEMBERS = (Storage.MEMBER, Storage.POINTER_MEMBER, Storage.ALLOCATABLE_MEMBER)
TYPE_NAMES = {
    "u32": "integer(8)", "i8": "integer(1)", "i16": "integer(2)", "i32": "integer", "i64": "integer(8)",
    "i128": "integer(16)", "flag": "logical(1)", "flag32": "logical", "f32": "real", "f64": "real(8)",
    "c32": "complex", "c64": "complex(8)",
}
OPERATORS = {
    "^": "ieor", "&": "iand", "|": "ior", "&&": ".and.", "||": ".or.", "==": ".eqv.", "!=": ".neqv.",
    "merge": "merged",
}


def type_name(kind: Type) -> str:
    return TYPE_NAMES.get(kind.name, f"type({kind.name})")


def lower_bound(array: Variable) -> int:
    """It differs from name to name, so that a pointer or dummy argument rarely shares its target's."""
    return (1, 1, 0, -3, 7, -1000)[zlib.crc32(array.name.encode()) % 6]


def bounds(array: Variable) -> str:
    upper = plus(ZERO.name if array.storage == Storage.RUNTIME_LENGTH else 0, lower_bound(array) + array.length - 1)
    return f"({lower_bound(array)}:{upper})"


def base_of(it: Place) -> Variable:
    return base_of(it.array) if isinstance(it, Slice) else it


def plus(term: int | str, constant: int) -> str:
    return str(term + constant) if isinstance(term, int) else f"{term}{constant:+}"


def element(array: Place, offset: int | str) -> str:
    """The element that is `offset` from the first."""
    if isinstance(array, Slice):
        return element(array.array, f"{expression(array.start)} + {offset}")
    return f"{place(array)}({plus(offset, lower_bound(array))})"


def place(it: Place) -> str:
    if isinstance(it, Variable):
        return it.name + "%value" * (it.storage in MEMBERS)
    start: int | str = it.start if isinstance(it.start, int) else expression(it.start)
    if not it.length:
        return element(it.array, start)
    assert isinstance(it.array, Variable)
    first = lower_bound(it.array)
    return f"{place(it.array)}({plus(start, first)}:{plus(start, first + it.length - 1)})"


def number_to(kind: Type, text: str) -> str:
    return text if kind == U32 else f"to_{kind.name}({text})"


def wrapped(text: str) -> str:
    return f"iand({text}, wrap)"


def expression(it: Expression) -> str:
    match it:
        case int():
            return f"{it}_8"
        case Variable() | Slice():
            return place(it) if it.type == U32 else f"number({place(it)})"
        case Binary(operator, left, right):
            if operator in ("^", "%"):
                return f"{OPERATORS.get(operator, 'mod')}({expression(left)}, {expression(right)})"
            return wrapped(f"{expression(left)} {operator} {expression(right)}")
        case Extreme(operator, left, right):
            rival = number_to(left.type, expression(right)) if isinstance(right, int) else place(right)
            return f"number({operator}({place(left)}, {rival}))"
        case Rank(group):
            return f"int({RANK[group]}, 8)"
        case Ordinal(Range(counter, first, step=step)):
            return f"((int({counter.name}, 8) - ({first.constant}_8)) / ({step.constant}_8))"
    assert_never(it)


def bound(kind: Type, it: Bound, shift: int = 0) -> str:
    constant = f"{it.constant + shift}_{kind.size}"
    if not it.scale:
        return constant
    return f"{constant} {it.scale:+}_{kind.size} * int({expression(it.value)}, {kind.size})"


def loop_header(it: Range) -> str:
    kind = it.counter.type
    shift = {"<": -1, ">": 1, "!=": -it.step.constant}.get(it.test, 0)
    step = [] if it.step == Bound(1) else [bound(kind, it.step)]
    return f"do {it.counter.name} = " + ", ".join([bound(kind, it.first), bound(kind, it.bound, shift), *step])


def clause_value(name: str, value: Expression) -> str:
    if name == "if":
        return f"{expression(value)} /= 0"
    return str(value) if isinstance(value, int) else f"int({expression(value)})"


def list_item(it: Place) -> str:
    """flang takes a section of one element for an empty one."""
    return place(replace(it, length=0) if isinstance(it, Slice) and it.length == 1 else it)


def clause(it: Clause) -> str:
    items = ", ".join([it.word] * bool(it.word) + [list_item(each) for each in it.places])
    value = "" if it.value is None else clause_value(it.name, it.value)
    text = (": " if it.name == "linear" else ", ").join(filter(None, (items, value)))
    modifier = f"{it.places[0].type.name}_merge" if it.modifier == "merge" else OPERATORS.get(it.modifier, it.modifier)
    return f"{it.name}({f'{modifier}: ' * bool(modifier)}{text})" if text else it.name
