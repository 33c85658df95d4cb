"""Chooses a whole kernel: which statement comes next, and how often each kind does."""

from collections.abc import Callable
from dataclasses import replace

import loops
import regions
import serial
import streaming
import values
from languages import Feature, Language
from scope import IN_TEAMS, Dice, Scope
from tree import (
    ZERO, Alias, Binary, Block, Call, Clause, Construct, Declare, Function, Group, Kernel, Privatized, Report,
    Storage, Variable,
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
    weights = THREADS_LOOPS if scope.dice.language.has(Feature.PARALLEL_LOOP) else THREADS_LOOPS | {"loop": 0}
    choices: Choices = {lambda scope: loops.loop(scope, leaves(scope, weights, "parallel")): 9}
    nests_anywhere = scope.dice.language.has(Feature.ANY_NESTING)
    of_sections = 0.8 if nests_anywhere or not scope.is_per_thread else 0
    of_masked = 0.4 if nests_anywhere or scope.permits != IN_TEAMS else 0
    if not scope.is_concurrent:
        choices |= {
            lambda scope: regions.group(scope, ("parallel",)): 11,
            lambda scope: loops.scan(scope, leaves(scope, {"for": 3, "for simd": 1}, "parallel")): 0.8,
            lambda scope: regions.sections(scope, ("parallel", "sections"), False): of_sections,
            lambda scope: regions.masked(scope, ("parallel", "masked"), False): of_masked,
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
        serial.closure: 2 * dice.language.has(Feature.CLOSURE), **constructs(scope),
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
    if dice.chance(0.3) and stands_alone(dice, inner):
        return (Construct(("target",), (), inner),)
    return change_construct(inner, lambda construct: replace(construct, leaves=("target", *construct.leaves)))


def stands_alone(dice: Dice, block: Block) -> bool:
    """Whether the compiler accepts the block's construct when `target` is not a part of it."""
    (only,) = block
    if isinstance(only, Privatized):
        return stands_alone(dice, only.body)
    assert isinstance(only, Construct)
    return only.leaves != ("parallel", "loop") or dice.language.has(Feature.PARALLEL_LOOP)


def change_construct(block: Block, change: Callable[[Construct], Construct]) -> Block:
    (only,) = block
    if isinstance(only, Privatized):
        return (replace(only, body=change_construct(only.body, change)),)
    assert isinstance(only, Construct)
    return (change(only),)


def with_maps(dice: Dice, target: Construct, variables: list[Variable]) -> Construct:
    exempting = ["private", "firstprivate"]
    if target.leaves == ("target", "simd") and not dice.language.has(Feature.MAPPED_LAST_VALUE):
        exempting += ["linear", "lastprivate"]
    exempt = [place for clause in target.clauses if clause.name in exempting for place in clause.places]
    mapped = tuple(variable for variable in variables if variable not in exempt)
    return replace(target, clauses=(Clause("map", "tofrom", places=mapped),) * bool(mapped) + target.clauses)


def new_original(dice: Dice, lengths: tuple[int, ...]) -> Variable:
    """A variable of the host's."""
    variable = values.new_variable(dice, lengths)
    if variable.length and dice.language.allocated and dice.chance(0.4):
        return replace(variable, storage=dice.choice((*dice.language.allocated, Storage.MEMBER)))
    return variable


def target_over(dice: Dice, variables: list[Variable]) -> Block:
    target = outermost(Scope(dice, writable=tuple(variables)))
    return change_construct(target, lambda construct: with_maps(dice, construct, variables))


def target_in_procedure(dice: Dice, variables: list[Variable]) -> Block:
    """Calls a function of the host's, whose parameters the target construct maps."""
    scope = Scope(dice)
    name, parameters = serial.function_name(scope), [serial.parameter_for(scope, each) for each in variables]
    body = target_over(dice, parameters)
    dice.functions.append(Function(name, (ZERO, *parameters), body, is_inlined=True, is_on_device=False))
    return (Call((name,), (ZERO, *parameters), (ZERO, *variables)),)


def generate(seed: int, index: int, language: Language) -> Kernel:
    dice = Dice(seed, index, language, statement)
    if language.has(Feature.OVERLAPPING_POINTERS) and index % 5 == 2:
        return Kernel(index, (), streaming.host_code(dice))
    shapes = [(40, 130, 333, 700), (0,), *[(0, 0, 0, 3, 5, 64)] * dice.randint(1, 4)]
    originals = [new_original(dice, lengths) for lengths in shapes]
    setup: Block = tuple(Declare(each, Binary("+", ZERO, dice.randrange(1000))) for each in originals)
    variables = list(originals)
    if dice.chance(0.6):
        variables[0] = replace(originals[0], name=dice.name("p"), storage=Storage.POINTER)
        setup += (Alias(variables[0], (originals[0],)),)
    is_in_procedure = language.passes_to_kernel and dice.chance(0.35)
    target = target_in_procedure(dice, variables) if is_in_procedure else target_over(dice, variables)
    return Kernel(index, tuple(dice.functions), setup + target + tuple(map(Report, originals)))
