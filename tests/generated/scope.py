"""What code may do at one point of a kernel. Keeping to it is what makes a kernel free of races.

Code directly inside `teams` or `parallel` is *replicated*: each member of the group runs it, with the
same values. It stays away from the group's *reserve*, which only a *phase* may write: a worksharing
construct, or the same thing written by hand. So every value is the one that a serial run gives.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TypeVar

from languages import Language
from tree import IDEMPOTENT, ZERO, Block, Function, Group, Place, Variable

T = TypeVar("T")

MOST_REPEATS = 1500


class Dice(random.Random):
    """The state of one kernel's making."""

    def __init__(self, seed: int, index: int, language: Language, statement: Callable[[Scope], Block]):
        super().__init__(f"{seed}/{index}")
        self.index = index
        self.language = language
        self.statement = statement
        self.functions: list[Function] = []
        self.fuel = self.choice((2, 3, 4, 6, 8))  # compound statements still to come
        self.names = 0

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, weights: dict[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def some(self, items: Sequence[T], most: int) -> tuple[T, ...]:
        return tuple(self.sample(items, min(most, len(items))))


class Guard(Enum):
    NONE = auto()  # the copy is this thread's own
    ATOMIC = auto()
    CRITICAL = auto()


@dataclass(frozen=True)
class Sink:
    """A place that may be updated with one operator, and not read."""

    place: Place
    operator: str  # or "ticket": each update adds 1, and observes the old value
    guard: Guard
    label: int  # names its critical section, and marks its tickets
    is_reduction: bool = False
    replications: int = 0  # the groups between its owner and here whose members all run this code


# The constructs that may be nested in a region, beside the phases of its group.
ANYTHING = frozenset({"parallel", "simd", "loop", "atomic", "critical", "task"})
IN_TEAMS = frozenset({"parallel", "atomic"})
IN_DISTRIBUTE = frozenset({"parallel", "simd", "loop", "atomic"})
IN_SIMD = frozenset({"simd", "atomic"})
IN_LOOP = frozenset({"parallel", "simd", "loop"})


@dataclass(frozen=True)
class Scope:
    dice: Dice
    constants: tuple[Variable, ...] = (ZERO,)  # fit for bounds and clauses: no construct privatizes them
    readable: tuple[Place, ...] = ()  # nobody writes these meanwhile
    writable: tuple[Place, ...] = ()  # nobody else touches these, and they have no other name here
    sinks: tuple[Sink, ...] = ()
    group: Group | None = None  # set where a phase may start
    reserve: list[Place] = field(default_factory=list)
    shared: frozenset[Place] = frozenset()  # what the group's construct did not privatize
    captured: frozenset[Place] = frozenset()  # by a closure, so that no clause may name them
    permits: frozenset[str] = ANYTHING
    is_orphaned: bool = False
    is_concurrent: bool = False  # inside a `loop` construct, at any depth
    is_per_thread: bool = False
    repeats: int = 1  # a measure of how often this code runs

    def most_iterations(self) -> int:
        return max(2, MOST_REPEATS // self.repeats)

    def repeated(self, count: int) -> Scope:
        """Teams have no barrier, so a phase of theirs that repeats would race with itself."""
        reserve = [] if self.group == Group.TEAMS else self.reserve
        return replace(self, repeats=self.repeats * max(count, 1), reserve=reserve)

    def take_reserve(self) -> tuple[Place, ...]:
        """Gives the places for one phase. For want of a barrier, teams can use each only once."""
        if self.group == Group.THREADS:
            return tuple(self.reserve)
        taken = self.dice.some(self.reserve, self.dice.randint(2, 5))
        for place in taken:
            self.reserve.remove(place)
        return taken

    def usable_sinks(self) -> tuple[Sink, ...]:
        return tuple(
            sink for sink in self.sinks
            if (sink.replications == 0 or sink.operator in IDEMPOTENT)
            and (sink.guard == Guard.NONE or sink.guard.name.lower() in self.permits)
        )

    def reading(self, *places: Place) -> Scope:
        return replace(self, readable=self.readable + places)

    def writing(self, *places: Place) -> Scope:
        return replace(self, writable=self.writable + places)

    def counting(self, *counters: Variable) -> Scope:
        return replace(self, constants=self.constants + counters)

    def without(self, *places: Place) -> Scope:
        return replace(self, writable=tuple(place for place in self.writable if place not in places))
