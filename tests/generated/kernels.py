"""Chooses a whole kernel: which statement comes next, and how often each kind does."""

from collections.abc import Callable
from dataclasses import replace

import loops
import regions
import serial
import values
from scope import Dice, Scope
from tree import (
    ZERO, Alias, Binary, Block, Clause, Construct, Declare, Group, Kernel, Place, Privatized, Report, Storage,
    Variable,
)

Choices = dict[Callable[[Scope], Block], float]

NOWAIT = (Clause("nowait"),)
TEAMS_LOOPS: dict[str, float] = {
    "distribute": 4, "distribute parallel for": 4, "distribute parallel for simd": 1, "distribute simd": 1,
    "loop": 2,
}
THREADS_LOOPS = {"for": 6, "for simd": 1.5, "loop": 1.5}


def leaves(scope: Scope, weights: dict[str, float], prefix: str = "") -> tuple[str, ...]:
    return (*prefix.split(), *scope.dice.weighted(weights).split())


def then_barrier(phase: Callable[[Scope], Block]) -> Callable[[Scope], Block]:
    """For a phase that ends with no barrier of its own."""
    return lambda scope: (*phase(scope), *serial.assignment(scope), regions.BARRIER)


def teams_phases() -> Choices:
    return {
        lambda scope: loops.loop(scope, leaves(scope, TEAMS_LOOPS), True): 22,
        loops.strided_loop: 3,
        regions.leader: 3,
    }


def threads_phases() -> Choices:
    return {
        lambda scope: loops.loop(scope, leaves(scope, THREADS_LOOPS), True): 14,
        lambda scope: loops.scan(scope, leaves(scope, {"for": 3, "for simd": 1}), True): 1.5,
        lambda scope: regions.sections(scope, ("sections",), True): 2,
        regions.single: 4,
        regions.snapshot: 3,
        then_barrier(lambda scope: loops.loop(scope, ("for",), True, NOWAIT)): 4,
        then_barrier(lambda scope: regions.sections(scope, ("sections",), True, NOWAIT)): 0.7,
        then_barrier(lambda scope: regions.single(scope, NOWAIT)): 1.5,
        then_barrier(lambda scope: regions.masked(scope, ("masked",), True)): 2,
        then_barrier(loops.strided_loop): 3,
        then_barrier(regions.leader): 1.5,
    }


def parallel_constructs(scope: Scope) -> Choices:
    choices: Choices = {lambda scope: loops.loop(scope, leaves(scope, THREADS_LOOPS, "parallel")): 9}
    if not scope.is_concurrent:
        choices |= {
            lambda scope: regions.group(scope, ("parallel",)): 11,
            lambda scope: loops.scan(scope, leaves(scope, {"for": 3, "for simd": 1}, "parallel")): 0.8,
            lambda scope: regions.sections(scope, ("parallel", "sections"), False): 0.8,
            lambda scope: regions.masked(scope, ("parallel", "masked"), False): 0.4,
        }
    return {choice: weight / (8 if scope.is_per_thread else 1) for choice, weight in choices.items()}


def constructs(scope: Scope) -> Choices:
    shared = (Clause("default", word="shared"),)
    offers: dict[str, Choices] = {
        "parallel": parallel_constructs(scope),
        "simd": {lambda scope: loops.loop(scope, ("simd",)): 1.5, lambda scope: loops.scan(scope, ("simd",)): 0.3},
        "loop": {lambda scope: loops.loop(scope, ("loop",)): 0.7},
        "task": {regions.tasks: 0.8, lambda scope: loops.loop(scope, ("taskloop",), False, shared): 0.6},
        "atomic": {serial.capture: 1.5},
    }
    choices = teams_phases() if scope.group == Group.TEAMS else threads_phases() if scope.group else {}
    for construct, offer in offers.items():
        if construct in scope.permits:
            choices |= offer
    return choices


def statement(scope: Scope) -> Block:
    dice = scope.dice
    if dice.fuel <= 0 or dice.chance(0.15):
        return serial.assignment(scope)
    dice.fuel -= 1
    return dice.weighted({
        serial.branch: 2, serial.loop: 2, serial.alias: 2.5, serial.call: 2.5, serial.recursion: 1,
        serial.closure: 2 * dice.has_references, **constructs(scope),
    })(scope)


def outermost(scope: Scope) -> Block:
    """A construct whose first leaf is `target`."""
    dice = scope.dice
    choices: Choices = {
        lambda scope: regions.group(scope, ("teams",)): 7,
        lambda scope: loops.loop(scope, leaves(scope, TEAMS_LOOPS, "teams")): 8,
        lambda scope: regions.group(scope, ("parallel",)): 1.5,
        lambda scope: loops.loop(scope, leaves(scope, THREADS_LOOPS, "parallel")): 1.5,
        lambda scope: loops.loop(scope, ("simd",)): 0.3,
    }
    if dice.chance(0.1):
        return (Construct(("target",), (), serial.block(scope, outputs=5)),)
    inner = dice.weighted(choices)(scope)
    if dice.chance(0.3):
        return (Construct(("target",), (), inner),)
    return change_construct(inner, lambda construct: replace(construct, leaves=("target", *construct.leaves)))


def change_construct(block: Block, change: Callable[[Construct], Construct]) -> Block:
    (only,) = block
    if isinstance(only, Privatized):
        return (replace(only, body=change_construct(only.body, change)),)
    assert isinstance(only, Construct)
    return (change(only),)


def with_maps(target: Construct, variables: list[Variable]) -> Construct:
    private = [
        place for clause in target.clauses if clause.name in ("private", "firstprivate") for place in clause.places
    ]
    mapped = tuple(variable for variable in variables if variable not in private)
    return replace(target, clauses=(Clause("map", "tofrom", places=mapped),) * bool(mapped) + target.clauses)


def generate(seed: int, index: int, has_references: bool) -> Kernel:
    dice = Dice(seed, index, has_references, statement)
    shapes = [(40, 130, 333, 700), (0,), *[(0, 0, 0, 3, 5, 64)] * dice.randint(1, 4)]
    originals = [values.new_variable(dice, lengths) for lengths in shapes]
    setup: Block = tuple(Declare(each, Binary("+", ZERO, dice.randrange(1000))) for each in originals)
    variables = list(originals)
    if dice.chance(0.6):
        variables[0] = replace(originals[0], name=dice.name("p"), storage=Storage.POINTER)
        setup += (Alias(variables[0], (originals[0],)),)
    places: tuple[Place, ...] = tuple(variables)
    target = change_construct(outermost(Scope(dice, writable=places)), lambda each: with_maps(each, variables))
    return Kernel(index, tuple(dice.functions), setup + target + tuple(map(Report, originals)))
