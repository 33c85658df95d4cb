"""Chooses blocks and the statements of the base language."""

from dataclasses import replace

import ranges
import values
from scope import Scope
from tree import (
    U32, ZERO, Alias, Binary, Block, Branch, Call, Capture, Closure, Declare, Digest, Expression,
    Function, Loop, Place, Storage, Variable,
)


def block(scope: Scope, results: tuple[Place, ...] = (), outputs: int = 1) -> Block:
    """Declarations and statements. Then the locals and `results` are passed to the scope's outputs."""
    dice, inner = scope.dice, scope.writing(*results)
    statements: Block = ()
    for _ in range(dice.choice((0, 1, 2, 2) if dice.fuel > 0 else (0, 0, 0, 1))):
        local = values.new_local(inner)
        statements += (Declare(local, values.expression(inner)),)
        inner, results = inner.writing(local), (*results, local)
    for _ in range(dice.choice((1, 2, 2, 3) if dice.fuel > 0 else (0, 0, 1))):
        statements += dice.statement(inner)
    return statements + pass_on(scope, results, outputs)


def pass_on(scope: Scope, results: tuple[Place, ...], outputs: int = 1) -> Block:
    digest = Variable(scope.dice.name("d"), U32)
    value = values.mix(scope.dice, values.expression(scope), scope.constants[-1])
    return Digest(digest, value, results), *values.emit(scope, digest, outputs)


def assignment(scope: Scope) -> Block:
    return values.emit(scope, values.expression(scope))


def capture(scope: Scope) -> Block:
    """An atomic operation with no rival, so that the code after it can use the value."""
    places = [place for place in scope.writable if place.type.can_count]
    if not places:
        return assignment(scope)
    place = values.scalar_of(scope, scope.dice.choice(places))
    old = Variable(scope.dice.name("old"), place.type)
    inner = replace(scope, readable=(*scope.readable[-1:], old))
    return Capture(old, place, scope.dice.randint(1, 9)), *block(inner), *values.emit(scope, old)


def branch(scope: Scope) -> Block:
    return (Branch(values.condition(scope), block(scope), block(scope) if scope.dice.chance(0.4) else ()),)


def loop(scope: Scope) -> Block:
    header = ranges.new_range(scope, ranges.choose_count(scope, 4))
    return (Loop(header, block(scope.repeated(header.count).counting(header.counter))),)


def indirect(scope: Scope, place: Place, *others: Storage) -> Variable:
    """A new variable that can stand for the place."""
    choices = [Storage.POINTER, *others]
    if scope.dice.language.can_refer_to(place):
        choices += [Storage.REFERENCE] * 2
    return Variable(scope.dice.name("p"), place.type, place.length, scope.dice.choice(choices))


def parameter_for(scope: Scope, place: Place) -> Variable:
    return replace(indirect(scope, place), is_parameter=True)


def alias(scope: Scope) -> Block:
    if not scope.writable:
        return assignment(scope)
    first = scope.dice.choice(scope.writable)
    twins = [p for p in scope.writable if p != first and (p.type, p.length) == (first.type, first.length)]
    targets = (first, *scope.dice.some(twins, 1))
    name = indirect(scope, first, Storage.POINTER_MEMBER)
    inner = scope.without(*targets).writing(name)
    use = values.store(inner, name, values.expression(inner))
    return Alias(name, targets, values.condition(scope)), *block(inner), *use


def closure(scope: Scope) -> Block:
    outer = (*scope.readable, *scope.writable, *scope.reserve, *(sink.place for sink in scope.sinks))
    inner = replace(scope, captured=frozenset(outer), shared=frozenset(), is_orphaned=True)
    return (Closure(block(inner), scope.dice.chance(0.5)),)


def pass_arguments(scope: Scope) -> tuple[Scope, dict[Variable, Expression]]:
    """The scope inside a function that is called from here, and the argument for each parameter."""
    dice = scope.dice
    arguments: dict[Variable, Expression] = {ZERO: ZERO}

    def passed(place: Place) -> Variable:
        parameter = parameter_for(scope, place)
        arguments[parameter] = place
        return parameter

    number = Variable(dice.name("n"), U32)
    arguments[number] = values.expression(scope)
    inner = replace(
        scope, constants=(ZERO, number), shared=frozenset(), is_orphaned=True,
        readable=tuple(map(passed, dice.some(scope.readable, 1))),
        writable=tuple(map(passed, dice.some(scope.writable, 2))),
        reserve=list(map(passed, dice.some(scope.take_reserve(), 2))),
        sinks=tuple(replace(sink, place=passed(sink.place)) for sink in dice.some(scope.sinks, 2)),
    )
    return inner, arguments


def define(scope: Scope, name: str, parameters: tuple[Variable, ...], body: Block) -> str:
    scope.dice.functions.append(Function(name, parameters, body, scope.dice.chance(0.4)))
    return name


def function_name(scope: Scope) -> str:
    return scope.dice.name(f"kernel{scope.dice.index}_f")


def call(scope: Scope) -> Block:
    inner, arguments = pass_arguments(scope)
    count = 2 if scope.dice.chance(0.3) else 1
    names = tuple(define(scope, function_name(scope), tuple(arguments), block(inner)) for _ in range(count))
    return (Call(names, tuple(arguments), tuple(arguments.values()), values.condition(scope)),)


def recursion(scope: Scope) -> Block:
    """Each call has a local that is live across the next call, which writes it through a parameter."""
    dice, name, levels = scope.dice, function_name(scope), scope.dice.randint(1, 3)
    inner, arguments = pass_arguments(scope.repeated(levels + 1))
    depth, local = Variable(dice.name("depth"), U32), values.new_variable(dice, (0, 0, 3))
    outer, result = replace(local, name=dice.name("r")), indirect(scope, local)
    parameters = (*arguments, depth, result)
    inner = inner.counting(depth).writing(result, local)
    body = (
        Declare(local, values.mix(dice, depth, values.scalar_of(inner, result))),
        *block(inner),
        Branch(depth, (Call((name,), parameters, (*arguments, Binary("-", depth, 1), local)),)),
        *dice.statement(inner),
        *values.store(inner, result, values.scalar_of(inner, local)),
    )
    define(scope, name, parameters, body)
    return (
        Declare(outer, values.expression(scope)),
        Call((name,), parameters, (*arguments.values(), values.hidden(dice, levels), outer)),
        *pass_on(scope, (outer,)),
    )
