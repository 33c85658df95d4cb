"""Chooses variables and expressions, and the statements that carry a value towards the result."""

from scope import Dice, Guard, Scope, Sink
from tree import (
    ZERO, Assign, Binary, Block, Capture, Clause, Construct, Expression, Extreme, Observe, Place, Slice, Storage,
    Update, Variable,
)

SHARED_MEMORY = 64 << 10  # the larger of the two vendors' limits


def new_variable(dice: Dice, lengths: tuple[int, ...], storage: Storage = Storage.PLAIN) -> Variable:
    length = dice.choice(lengths)
    kind = dice.choice(dice.language.common_types if dice.chance(0.25) else dice.language.types)
    return Variable(dice.name("a" if length else "x"), kind, length, storage)


def new_local(scope: Scope) -> Variable:
    dice = scope.dice
    is_teams_own = not scope.is_per_thread and not scope.is_concurrent and "parallel" in scope.permits
    if is_teams_own and scope.repeats <= 16 and dice.chance(0.08):
        kind = dice.choice([kind for kind in dice.language.types if kind.size >= 8])
        return Variable(dice.name("a"), kind, SHARED_MEMORY // kind.size + dice.randint(1, 99))
    lengths = (3, 5, 37, 70, 150) if is_teams_own and scope.repeats <= 100 else (2, 3, 7)
    storage = dice.weighted({
        Storage.PLAIN: 16, Storage.MEMBER: 3, Storage.RUNTIME_LENGTH: is_teams_own,
        **dict.fromkeys(dice.language.allocated, 0.6),
    })
    if storage in (Storage.PLAIN, Storage.MEMBER) and dice.chance(0.6):
        lengths = (0,)
    return new_variable(dice, lengths, storage)


def scalar_of(scope: Scope, place: Place) -> Place:
    """The place itself, or an element of it."""
    if not place.length:
        return place
    if scope.dice.chance(0.3):
        return Slice(place, scope.dice.randrange(place.length), place.type)
    return Slice(place, Binary("%", invariant(scope), place.length), place.type)


def invariant(scope: Scope) -> Expression:
    """A value that the compiler cannot know, and that no statement in the scope changes."""
    return Binary("+", scope.dice.choice(scope.constants[-2:]), scope.dice.randint(1, 99))


def hidden(dice: Dice, number: int) -> Expression:
    """The number, sometimes in a form that the compiler cannot fold."""
    return Binary("+", ZERO, number) if dice.chance(0.35) else number


def operand(scope: Scope) -> Expression:
    dice, places = scope.dice, scope.readable + scope.writable
    if not places or dice.chance(0.25):
        return invariant(scope)
    place = scalar_of(scope, dice.choice(places))
    if "min" in place.type.operators and dice.chance(0.2):
        others = [scalar_of(scope, other) for other in places if other.type == place.type and other != place]
        rival = dice.choice(others) if others else dice.randrange(1000)
        return Extreme(dice.choice(("min", "max")), place, rival)
    return place


def mix(dice: Dice, left: Expression, right: Expression) -> Expression:
    return Binary(dice.choice("+-^"), Binary("*", left, dice.choice((3, 5, 31, 40503))), right)


def expression(scope: Scope) -> Expression:
    value = operand(scope)
    for _ in range(scope.dice.choice((0, 1, 1, 2))):
        value = mix(scope.dice, value, operand(scope))
    return value


def condition(scope: Scope) -> Expression:
    return Binary("%", expression(scope), scope.dice.choice((2, 3, 5)))


def store(scope: Scope, place: Place, value: Expression) -> Block:
    scalar = scalar_of(scope, place)
    return (Assign(scalar, mix(scope.dice, scalar, value)),)


def feed(scope: Scope, sink: Sink, value: Expression) -> Block:
    scalar = scalar_of(scope, sink.place)
    if sink.operator == "ticket":
        old = Variable(scope.dice.name("ticket"), scalar.type)
        return Capture(old, scalar, 1), Observe(Binary("+", old, sink.label << 16))
    update = Update(scalar, sink.operator, value, sink.guard == Guard.ATOMIC)
    if sink.guard != Guard.CRITICAL:
        return (update,)
    name = (Clause("", word=f"lock{sink.label}"),) if sink.label % 2 else ()
    return (Construct(("critical",), name, (update,)),)


def emit(scope: Scope, value: Expression, most: int = 1) -> Block:
    """Makes the kernel's result depend on the value, through up to `most` places."""
    outputs: tuple[Place | Sink, ...] = scope.writable + scope.usable_sinks()
    block: Block = ()
    for output in scope.dice.some(outputs, most):
        block += feed(scope, output, value) if isinstance(output, Sink) else store(scope, output, value)
    if "atomic" in scope.permits and (not block or scope.dice.chance(0.1)):
        block += (Observe(value),)
    return block
