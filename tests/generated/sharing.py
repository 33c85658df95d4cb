"""Gives each place a role in a construct, and so chooses the construct's data-sharing clauses."""

from dataclasses import dataclass, field, replace

import serial
import values
from languages import Feature
from scope import ANYTHING, IN_DISTRIBUTE, IN_LOOP, IN_SIMD, IN_TEAMS, Guard, Scope, Sink
from tree import (
    Advance, Assign, Block, Branch, Clause, Construct, Place, Privatized, Range, Slice, Update, Variable,
)

LONGEST_COPY = 8  # elements of an array that each thread gets a copy of

TAKEN_BY = {
    "private": {"teams", "distribute", "parallel", "for", "simd", "loop", "sections", "single", "task", "taskloop"},
    "firstprivate": {"teams", "distribute", "parallel", "for", "sections", "single", "task", "taskloop"},
    "lastprivate": {"distribute", "for", "simd", "sections", "taskloop"},
    "linear": {"for", "simd"},
    "reduction": {"teams", "parallel", "for", "simd", "loop", "sections", "taskloop"},
    "shared": {"teams", "parallel", "task", "taskloop"},
}


@dataclass
class Sharing:
    """One construct in the making."""

    outer: Scope
    leaves: tuple[str, ...]  # none for a phase that is written by hand
    is_phase: bool = False
    is_loop: bool = False
    has_last_iteration: bool = False
    clauses: list[Clause] = field(default_factory=list)
    readable: list[Place] = field(default_factory=list)
    sinks: list[Sink] = field(default_factory=list)
    owned: list[Place] = field(default_factory=list)  # the caller divides these among the executors
    undefined: list[Variable] = field(default_factory=list)  # copies that each executor must set first
    copied: list[Variable] = field(default_factory=list)  # copies that start with the original's value
    conditional: list[Variable] = field(default_factory=list)  # copies that only some executors set
    restored: list[Variable] = field(default_factory=list)
    opening: Block = ()
    closing: Block = ()

    def has(self, *leaves: str) -> bool:
        return any(leaf in self.leaves for leaf in leaves)

    def spans_teams(self) -> bool:
        return self.has("teams") or self.is_phase and self.outer.permits == IN_TEAMS

    def can_name(self, place: Place) -> bool:
        base = place.array if isinstance(place, Slice) else place
        if not isinstance(base, Variable) or place in self.outer.captured or base in self.outer.captured:
            return False
        return not self.is_phase or base in self.outer.shared

    def is_refused(self, clause: str) -> bool:
        """Whether the compiler refuses a clause that OpenMP allows on this construct."""
        needs = {
            "lastprivate": (self.has("distribute", "loop") and not self.has("simd"), Feature.ANY_LASTPRIVATE),
            "linear": (not self.has("simd"), Feature.WORKSHARING_LINEAR),
            "reduction": (self.has("taskloop"), Feature.TASKLOOP_REDUCTION),
        }
        return clause in needs and needs[clause][0] and not self.outer.dice.language.has(needs[clause][1])

    def takes(self, clause: str, place: Place) -> bool:
        if not isinstance(place, Variable) or not self.has(*TAKEN_BY[clause]) or not self.can_name(place):
            return False
        can_copy = self.outer.dice.language.can_copy(clause, place) and place.length <= LONGEST_COPY
        return can_copy and not self.is_refused(clause)

    def add(self, name: str, place: Place, modifier: str = "", value: int | None = None) -> None:
        self.clauses.append(Clause(name, modifier, places=(place,), value=value))

    def permits(self) -> frozenset[str]:
        if self.has("simd"):
            return IN_SIMD & IN_LOOP if self.outer.is_concurrent else IN_SIMD
        if self.has("loop") or self.outer.is_concurrent:
            return IN_LOOP
        if self.has("parallel"):
            return ANYTHING
        if self.has("distribute"):
            return IN_DISTRIBUTE
        return IN_TEAMS if self.has("teams") else self.outer.permits

    def scope(self) -> Scope:
        """The scope of the body, apart from the places that are owned, undefined or copied."""
        return replace(
            self.outer, readable=tuple(self.readable), writable=(), sinks=tuple(self.sinks), group=None,
            reserve=[], permits=self.permits(), is_concurrent=self.outer.is_concurrent or self.has("loop"),
            is_per_thread=self.outer.is_per_thread or self.has("parallel", "simd", "task", "taskloop"),
        )

    def body(self, scope: Scope) -> Block:
        """The work of one executor: an iteration, a section, or a member of the group."""
        start = tuple(Assign(variable, values.expression(scope)) for variable in self.undefined)
        work = serial.block(scope, (*self.undefined, *self.copied), outputs=5)
        end = tuple(
            Branch(values.condition(scope), (Assign(variable, values.expression(scope)),))
            for variable in self.conditional
        )
        return self.opening + start + work + end + self.closing

    def finish(self, body: Block, nest: tuple[Range, ...] = ()) -> Block:
        construct = Construct(self.leaves, tuple(self.clauses), body, nest)
        return (Privatized(tuple(self.restored), (construct,)) if self.restored else construct,)


def reducible_part(sharing: Sharing, place: Place) -> Place | None:
    """What a reduction clause could name of a place that the construct may write."""
    if not sharing.has(*TAKEN_BY["reduction"]) or not sharing.can_name(place):
        return None
    if sharing.is_phase and sharing.spans_teams() or sharing.is_refused("reduction"):
        return None
    dice = sharing.outer.dice
    if sharing.takes("reduction", place) and (not place.length or dice.chance(0.6)):
        return place
    if not isinstance(place, Variable) or not place.length or not dice.language.can_reduce_section(place):
        return None
    length = dice.randint(1, min(place.length, 5))
    return Slice(place, dice.randint(0, place.length - length), place.type, length)


def possible_guards(sharing: Sharing, place: Place, operator: str) -> list[Guard]:
    guards = []
    # C's atomic comparison is left to integers, whose equal values have equal bits.
    has_any_operator = place.type.is_integer or sharing.outer.dice.language.has(Feature.ATOMIC_ANY_OPERATOR)
    if "atomic" in sharing.permits() and place.type.is_atomic and (has_any_operator or operator in "+*"):
        guards += [Guard.ATOMIC] * 2
    if "critical" in sharing.permits() and not sharing.spans_teams():
        guards.append(Guard.CRITICAL)
    return guards


def freeze(sharing: Sharing, place: Place) -> None:
    sharing.readable.append(place)
    clause = sharing.outer.dice.choice(("firstprivate", "shared", "", ""))
    if clause and sharing.takes(clause, place):
        sharing.add(clause, place)


def make_firstprivate(sharing: Sharing, variable: Variable) -> None:
    """An executor that runs several pieces of work must leave its copy as it found it."""
    sharing.add("firstprivate", variable)
    if not sharing.is_loop and not sharing.has("sections"):
        sharing.copied.append(variable)
        sharing.restored.append(variable)
        return
    sharing.readable.append(variable)
    if variable.type.is_integer and not variable.length and not sharing.has("simd", "loop"):
        flip = Update(variable, "^", sharing.outer.dice.randint(1, 99))
        sharing.opening += (flip,)
        sharing.closing += (flip,)


def privatize(sharing: Sharing, variable: Variable, role: str) -> None:
    dice = sharing.outer.dice
    if role == "firstprivate":
        make_firstprivate(sharing, variable)
    elif role == "linear":
        step = dice.randint(1, 5)
        sharing.add("linear", variable, value=step)
        sharing.readable.append(variable)
        sharing.closing += (Advance(variable, step),)
    elif role == "conditional":
        sharing.add("lastprivate", variable, "conditional")
        sharing.conditional.append(variable)
    else:
        sharing.add(role, variable)
        sharing.undefined.append(variable)
        sharing.restored += [variable] if role == "private" else []


def privatizing_roles(sharing: Sharing, place: Place) -> dict[str, float]:
    roles: dict[str, float] = {role: 1 for role in ("private", "firstprivate") if sharing.takes(role, place)}
    if sharing.has_last_iteration and sharing.takes("lastprivate", place):
        roles["lastprivate"] = 2
        is_counter = place.type.can_count and not place.length and not sharing.has("distribute", "taskloop")
        if is_counter and sharing.takes("linear", place):
            has_conditional = sharing.outer.dice.language.has(Feature.CONDITIONAL_LASTPRIVATE)
            roles |= {"linear": 3, "conditional": 0.4 * has_conditional}
    return roles


def assign_role(sharing: Sharing, place: Place, ownership: float) -> None:
    dice = sharing.outer.dice
    operator = dice.choice(place.type.operators)
    part, guards = reducible_part(sharing, place), possible_guards(sharing, place, operator)
    role = dice.weighted({
        "frozen": 1, "owned": ownership, "reduction": 4 if part else 0, "guarded": 1.5 if guards else 0,
        **privatizing_roles(sharing, place),
    })
    if role == "frozen":
        freeze(sharing, place)
    elif role == "owned":
        sharing.owned.append(place)
    elif role == "reduction" and part:
        sharing.add("reduction", part, operator)
        sharing.sinks.append(Sink(part, operator, Guard.NONE, dice.randrange(1000), is_reduction=True))
    elif role == "guarded":
        guard = dice.choice(guards)
        if guard == Guard.ATOMIC and place.type.can_count and dice.chance(0.25):
            operator = "ticket"
        sharing.sinks.append(Sink(place, operator, guard, dice.randrange(1000)))
    else:
        assert isinstance(place, Variable)
        privatize(sharing, place, role)


def inherit_sink(sharing: Sharing, sink: Sink) -> None:
    """A thread's own copy needs a reduction or a guard again once other threads or lanes share it."""
    dice, place = sharing.outer.dice, sink.place
    if sink.is_reduction and sharing.has("task", "taskloop"):
        return  # OpenMP keeps a reduction's variables out of tasks
    sink = replace(sink, replications=sink.replications - sharing.is_phase)
    if sink.guard != Guard.NONE or not sharing.has("parallel", "simd", "loop"):
        sharing.sinks.append(sink)
        return
    as_serial = replace(sharing, is_phase=False)
    is_section = isinstance(place, Slice) and as_serial.can_name(place) and sharing.has(*TAKEN_BY["reduction"])
    can_reduce = (is_section or as_serial.takes("reduction", place)) and not (
        sharing.is_phase and sharing.leaves[0] in ("for", "loop")
    )
    guards = possible_guards(as_serial, place, sink.operator)
    if can_reduce and (not guards or dice.chance(0.8)):
        sharing.add("reduction", place, sink.operator)
        sharing.sinks.append(sink)
    elif guards:
        sharing.sinks.append(replace(sink, guard=dice.choice(guards)))


def share(sharing: Sharing, places: dict[Place, float]) -> None:
    """Shares out the places, each with its weight for being owned. The rest of the scope is only read."""
    outer = sharing.outer
    for place in outer.readable + (outer.writable if sharing.is_phase else ()):
        freeze(sharing, place)
    for sink in outer.sinks:
        inherit_sink(sharing, sink)
    for place, ownership in places.items():
        assign_role(sharing, place, ownership)
