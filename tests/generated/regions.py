"""Chooses the constructs whose body is a block: groups, their single executors, sections and tasks."""

from dataclasses import replace

import clauses
import serial
from scope import Scope
from sharing import Sharing, share
from tree import Block, Branch, Clause, Construct, Group, Place, Rank, Storage, Variable

BARRIER = Construct(("barrier",))


def prepare(scope: Scope, leaves: tuple[str, ...], is_phase: bool, extra: tuple[Clause, ...] = ()) -> Sharing:
    sharing = Sharing(scope, leaves, is_phase, has_last_iteration="sections" in leaves)
    places = scope.take_reserve() if is_phase else scope.writable
    share(sharing, {place: 12 if place.length else 6 for place in places})
    sharing.clauses += [*clauses.spreading(scope, leaves), *extra]
    return sharing


def group(scope: Scope, leaves: tuple[str, ...]) -> Block:
    """`teams` or `parallel`, with replicated code inside."""
    sharing = prepare(scope, leaves, is_phase=False)
    kind = Group.TEAMS if leaves[-1] == "teams" else Group.THREADS
    private = [place for clause in sharing.clauses if clause.name != "shared" for place in clause.places]
    inner = replace(
        sharing.scope().repeated(2), group=kind, reserve=list(sharing.owned), is_orphaned=False,
        shared=frozenset(sharing.owned + sharing.readable).difference(private),
        sinks=tuple(replace(sink, replications=sink.replications + 1) for sink in sharing.sinks),
    )
    scope.dice.fuel = max(scope.dice.fuel, 1)
    return sharing.finish(sharing.body(inner))


def single(scope: Scope, extra: tuple[Clause, ...] = ()) -> Block:
    own = [place for place in scope.writable if is_plain(scope, place)]
    broadcast = () if extra else scope.dice.some(own, scope.dice.randint(0, 2))
    sharing = prepare(scope.without(*broadcast), ("single",), True, extra)
    sharing.clauses += [Clause("copyprivate", places=broadcast)] if broadcast else []
    return sharing.finish(sharing.body(sharing.scope().writing(*sharing.owned, *broadcast)))


def is_plain(scope: Scope, place: Place) -> bool:
    return isinstance(place, Variable) and place.storage == Storage.PLAIN and place not in scope.captured


def masked(scope: Scope, leaves: tuple[str, ...], is_phase: bool) -> Block:
    sharing = prepare(scope, leaves, is_phase)
    return sharing.finish(sharing.body(sharing.scope().writing(*sharing.owned)))


def leader(scope: Scope) -> Block:
    """`masked`, written by hand, which teams can do too."""
    assert scope.group
    sharing = prepare(scope, (), is_phase=True)
    return (Branch(Rank(scope.group), (), sharing.body(sharing.scope().writing(*sharing.owned))),)


def sections(scope: Scope, leaves: tuple[str, ...], is_phase: bool, extra: tuple[Clause, ...] = ()) -> Block:
    sharing, count = prepare(scope, leaves, is_phase, extra), scope.dice.randint(1, 3)
    inner = sharing.scope().repeated(count)
    bodies = (sharing.body(inner.writing(*sharing.owned[k::count])) for k in range(count))
    return sharing.finish(tuple(Construct(("section",), (), body) for body in bodies))


def task(scope: Scope, extra: tuple[Clause, ...]) -> Block:
    sharing = prepare(scope, ("task",), False, (Clause("default", word="shared"), *extra))
    return sharing.finish(sharing.body(sharing.scope().writing(*sharing.owned)))


def tasks(scope: Scope) -> Block:
    """Two tasks, which either write different places or depend on each other."""
    dice = scope.dice
    keys = [place for place in scope.writable if is_plain(scope, place)]
    if keys and dice.chance(0.5):
        order = (Clause("depend", "inout", places=(keys[0],)),)
        # A task takes its firstprivate copies when it is made, which is before the other has run.
        inner = replace(scope, captured=scope.captured.union(scope.writable))
        body = task(inner, order) + task(inner, order)
    else:
        body = task(replace(scope, writable=scope.writable[::2]), ())
        body += task(replace(scope, writable=scope.writable[1::2]), ())
    return (Construct(("taskgroup",), (), body),) if dice.chance(0.4) else (*body, Construct(("taskwait",)))


def snapshot(scope: Scope) -> Block:
    """All threads read what the phases before have written, and wait before another may write it."""
    return *serial.block(replace(scope, readable=tuple(scope.reserve), reserve=[])), BARRIER
