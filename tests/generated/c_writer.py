"""Spells kernels in C or C++. Inputs/kernel.h has the types and macros that the text uses."""

from collections.abc import Iterator
from typing import assert_never

from tree import (
    U32, Advance, Alias, Assign, Binary, Block, Bound, Branch, Call, Capture, Clause, Closure, Construct,
    Declare, Digest, Expression, Extreme, Function, Group, Kernel, Loop, Observe, Ordinal, Place, Privatized,
    Range, Rank, Report, Slice, Statement, Storage, StridedLoop, Type, Update, Variable,
)

Lines = Iterator[str]

RANK = {Group.TEAMS: "omp_get_team_num()", Group.THREADS: "omp_get_thread_num()"}
SIZE = {Group.TEAMS: "omp_get_num_teams()", Group.THREADS: "omp_get_num_threads()"}


def place(it: Place) -> str:
    """A scalar as an lvalue, or an array as something that can be indexed."""
    if isinstance(it, Slice):
        array, start = place(it.array), bare(it.start)
        return f"(&{array}[{start}])" if it.length else f"{array}[{start}]"
    name = it.name + {Storage.MEMBER: ".value", Storage.POINTER_MEMBER: ".to"}.get(it.storage, "")
    is_pointer = it.storage in (Storage.POINTER, Storage.POINTER_MEMBER)
    return f"(*{name})" if is_pointer and not it.length else name


def address(it: Place) -> str:
    return place(it) if it.length else f"&{place(it)}"


def number_from(kind: Type, text: str) -> str:
    return text if kind == U32 else f"from_{kind.name}({text})"


def number_to(kind: Type, value: Expression) -> str:
    return bare(value) if kind == U32 else f"to_{kind.name}({bare(value)})"


def expression(it: Expression) -> str:
    match it:
        case int():
            return f"{it}u"
        case Variable() | Slice():
            return number_from(it.type, place(it))
        case Binary():
            return f"({bare(it)})"
        case Extreme(operator, left, right):
            rival = number_to(left.type, right) if isinstance(right, int) else place(right)
            return number_from(left.type, f"{operator.upper()}({place(left)}, {rival})")
        case Rank(group):
            return f"(u32){RANK[group]}"
        case Ordinal(header):
            counter, step = header.counter, header.step.constant
            ends = [counter.name, literal(counter.type, header.first.constant)][:: 1 if step > 0 else -1]
            if step == 1 and header.first.constant == 0:
                return f"(u32){counter.name}"
            return f"(u32)(({ends[0]} - {ends[1]}) / {literal(counter.type, abs(step))})"
    assert_never(it)


def bare(it: Expression) -> str:
    """An expression with no parentheses around it."""
    return f"{expression(it.left)} {it.operator} {expression(it.right)}" if isinstance(it, Binary) else expression(it)


def literal(kind: Type, number: int) -> str:
    return f"{number}{'u' * (kind.size >= 4 and not kind.is_signed)}{'l' * (kind.size == 8)}"


def bound(kind: Type, it: Bound) -> str:
    if not it.scale:
        return literal(kind, it.constant)
    is_of_kind = isinstance(it.value, Variable) and it.value.type == kind
    value = place(it.value) if is_of_kind and isinstance(it.value, Variable) else f"({kind.name}){expression(it.value)}"
    term = value if abs(it.scale) == 1 else f"{literal(kind, abs(it.scale))} * {value}"
    text = f"{literal(kind, it.constant)} {'+' if it.scale > 0 else '-'} {term}"
    return text if kind.size >= 4 else f"({kind.name})({text})"


def loop_header(it: Range) -> str:
    name, kind, step = it.counter.name, it.counter.type, it.step
    sign = "+" if step.constant > 0 else "-"
    size = Bound(abs(step.constant), step.scale, step.value)
    advance = f"{name}{sign}{sign}" if size == Bound(1) else f"{name} {sign}= {bound(kind, size)}"
    start = f"{kind.name} " * it.declares_counter + f"{name} = {bound(kind, it.first)}"
    return f"for ({start}; {name} {it.test} {bound(kind, it.bound)}; {advance})"


def list_item(it: Place) -> str:
    if isinstance(it, Slice):
        return f"{list_name(it.array)}[{it.start}:{it.length}]"
    return f"{it.name}[0:{it.length}]" if it.storage == Storage.POINTER else it.name


def list_name(it: Place) -> str:
    assert isinstance(it, Variable)
    return it.name


def clause(it: Clause) -> str:
    value = [] if it.value is None else [str(it.value) if isinstance(it.value, int) else f"(int){expression(it.value)}"]
    items = [it.word] * bool(it.word) + [list_item(each) for each in it.places]
    text = f"{it.modifier}: " * bool(it.modifier) + (": " if it.name == "linear" else ", ").join(
        [", ".join(items)] * bool(items) + value
    )
    return f"{it.name}({text})" if text else it.name


def braced(head: str, body: Block, tail: str = "") -> Lines:
    yield f"{head} {{".lstrip()
    for each in body:
        for line in statement(each):
            yield line if line.startswith("#") else f"  {line}"
    yield f"}}{tail}"


def declare(variable: Variable, value: Expression) -> Lines:
    kind, name = variable.type.name, variable.name
    extent = f"[{variable.length}]" if variable.length else ""
    if variable.storage == Storage.MEMBER:
        yield f"struct {{ char before; {kind} value{extent}; short after; }} {name};"
    elif variable.storage == Storage.RUNTIME_LENGTH:
        yield f"{kind} {name}[AT_RUN_TIME({variable.length})];"
    elif variable.length:
        yield f"{kind} {name}{extent};"
    else:
        yield f"{kind} {name} = {number_to(variable.type, value)};"
        return
    yield assign(variable, value)


def assign(target: Place, value: Expression) -> str:
    if target.length:
        return f"FILL({target.type.name}, {place(target)}, {target.length}, {bare(value)});"
    return f"{place(target)} = {number_to(target.type, value)};"


def parameter(it: Variable) -> str:
    return f"{it.type.name} {({Storage.POINTER: '*', Storage.REFERENCE: '&'}).get(it.storage, '')}{it.name}"


def argument(receiver: Variable, value: Expression) -> str:
    if receiver.storage == Storage.PLAIN:
        return bare(value)
    assert isinstance(value, (Variable, Slice))
    return place(value) if receiver.storage == Storage.REFERENCE else address(value)


def select(selector: Expression, choices: list[str]) -> str:
    return choices[0] if len(choices) == 1 else f"{expression(selector)} ? {choices[0]} : {choices[1]}"


def alias(it: Alias) -> str:
    target = select(it.selector, [argument(it.variable, each) for each in it.targets])
    if it.variable.storage == Storage.POINTER_MEMBER:
        return f"struct {{ int tag; {it.variable.type.name} *to; }} {it.variable.name} = {{1, {target}}};"
    return f"{parameter(it.variable)} = {target};"


def update(it: Update) -> Lines:
    target, kind, operator = place(it.place), it.place.type, it.operator
    value = number_to(kind, it.value)
    if operator == "*":
        value = f"({kind.name})FACTOR({bare(it.value)})"
    if operator in ("min", "max") and it.is_atomic:
        yield f"{{ {kind.name} rival = {value};"
        yield "#pragma omp atomic compare"
        yield f"if ({target} {'>' if operator == 'min' else '<'} rival) {{ {target} = rival; }} }}"
    elif operator in ("min", "max"):
        yield f"{target} = {operator.upper()}({target}, {value});"
    elif operator == "merge":
        yield f"{target} = merge_{kind.name}({target}, {value});"
    elif operator in ("&&", "||"):
        yield f"{target} = {target} {operator} {'!' * (operator == '&&')}RARELY({bare(it.value)});"
    else:
        yield from ["#pragma omp atomic"] * it.is_atomic
        yield f"{target} {operator}= {value};"


def digest(name: str, value: Expression, places: tuple[Place, ...]) -> Lines:
    yield f"u32 {name} = {bare(value)};"
    for each in places:
        if each.length:
            yield f"DIGEST({each.type.name}, {place(each)}, {each.length}, {name});"
        else:
            yield f"{name} = {name} * 31 + {expression(each)};"


def call(it: Call) -> Lines:
    arguments = ", ".join(map(argument, it.parameters, it.arguments))
    if len(it.functions) == 1:
        yield f"{it.functions[0]}({arguments});"
    else:
        yield f"({select(it.selector, [f'&{name}' for name in it.functions])})({arguments});"


def construct(it: Construct) -> Lines:
    yield " ".join(("#pragma omp", *it.leaves, *map(clause, it.clauses)))
    if it.body is not None:
        yield from braced(" ".join(map(loop_header, it.ranges)), it.body)


def compound(it: Branch | Loop | StridedLoop | Closure | Privatized) -> Lines:
    match it:
        case Branch(condition, (), if_zero):
            yield from braced(f"if ({expression(condition)} == 0)", if_zero)
        case Branch(condition, unless_zero, if_zero):
            yield from braced(f"if ({bare(condition)})", unless_zero)
            yield from braced("else", if_zero) if if_zero else ()
        case Loop(header, body):
            yield from braced(loop_header(header), body)
        case StridedLoop(Variable(name), count, group, body):
            yield from braced(f"for (int {name} = {RANK[group]}; {name} < {count}; {name} += {SIZE[group]})", body)
        case Closure(body, is_inlined):
            yield from braced("[&]", body, "();") if is_inlined else braced("invoke([&]", body, ");")
        case Privatized(variables, body):
            yield " ".join(f"SAVE({each.name})" for each in variables)
            yield from (line for each in body for line in statement(each))
            yield " ".join(f"RESTORE({each.name})" for each in reversed(variables))


def statement(it: Statement) -> Lines:
    match it:
        case Declare(variable, value):
            yield from declare(variable, value)
        case Alias():
            yield alias(it)
        case Assign(target, value):
            yield assign(target, value)
        case Update():
            yield from update(it)
        case Advance(target, step):
            yield f"{place(target)} += {step};"
        case Capture(old, target, step):
            yield f"{parameter(old)};"
            yield "#pragma omp atomic capture"
            yield f"{{ {old.name} = {place(target)}; {place(target)} += {step}; }}"
        case Digest(variable, value, places):
            yield from digest(variable.name, value, places)
        case Observe(value):
            yield f"observe({bare(value)});"
        case Report(variable):
            yield f"REPORT({variable.type.name}, {variable.name}, {address(variable)}, {max(variable.length, 1)});"
        case Call():
            yield from call(it)
        case Construct():
            yield from construct(it)
        case _:
            yield from compound(it)


def function(it: Function) -> Lines:
    attribute = "" if it.is_inlined else "__attribute__((noinline)) "
    yield from braced(f"{attribute}static void {it.name}({', '.join(map(parameter, it.parameters))})", it.body)


def write(kernels: list[Kernel]) -> str:
    lines = ['#include "kernel.h"']
    for kernel in kernels:
        for each in kernel.functions:
            lines += ["", *function(each)]
        lines += ["", *braced(f"static void kernel{kernel.index}(u32 zero)", kernel.body)]
    table = "".join(f"{{{kernel.index}, kernel{kernel.index}}}, " for kernel in kernels)
    lines += ["", "int main(int argc, char **argv) {", f"  static const Kernel kernels[] = {{{table}{{0, 0}}}};"]
    return "\n".join([*lines, "  return run_kernels(kernels, argc, argv);", "}", ""])
