"""Chooses the clauses that say how work is spread, and that cannot change a kernel's result."""

from scope import Scope
from tree import Binary, Clause
from values import hidden, invariant


def schedule(scope: Scope, is_ordered: bool) -> Clause:
    dice = scope.dice
    kind = dice.weighted({"static": 4, "dynamic": 3, "guided": 2, "auto": 1, "runtime": 1})
    modifiers = ["", "", "", "monotonic", "simd"]
    if kind in ("dynamic", "guided") and not is_ordered:
        modifiers.append("nonmonotonic")
    has_chunk = kind not in ("auto", "runtime") and dice.chance(0.7)
    chunk = hidden(dice, dice.choice((1, 1, 2, 3, 7, 50, 1000))) if has_chunk else None
    return Clause("schedule", dice.choice(modifiers), kind, value=chunk)


def spreading(scope: Scope, leaves: tuple[str, ...], is_ordered: bool = False) -> list[Clause]:
    dice = scope.dice

    def number(name: str, *choices: int, word: str = "") -> Clause:
        return Clause(name, word=word, value=hidden(dice, dice.choice(choices)))

    def only_if(leaf: str) -> Clause:
        return Clause("if", leaf, value=Binary("%", invariant(scope), 2))

    offers = (
        ("teams", 0.65, number("num_teams", 1, 2, 3, 5, 9)),
        ("teams", 0.5, number("thread_limit", 1, 5, 32, 33, 64, 70, 128, 200)),
        ("distribute", 0.3, dice.choice((
            Clause("dist_schedule", word="static"), number("dist_schedule", 1, 3, 32, 100, word="static"),
            number("dist_schedule", 2, 7, 1000, word="static"),
        ))),
        ("parallel", 0.5, number("num_threads", 1, 2, 3, 7, 32, 33, 45, 64, 100)),
        ("parallel", 0.15, only_if("parallel")),
        ("for", 0.55, schedule(scope, is_ordered)),
        ("simd", 0.25, Clause(dice.choice(("simdlen", "safelen")), value=dice.choice((2, 4, 8)))),
        ("simd", 0.1, only_if("simd")),
        ("task", 0.25, only_if("task")),
        ("taskloop", 0.5, number(dice.choice(("grainsize", "num_tasks")), 1, 3, 10)),
        ("masked", 0.3, number("filter", 0)),
    )
    return [clause for leaf, probability, clause in offers if leaf in leaves and dice.chance(probability)]
