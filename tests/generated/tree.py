"""The structure of a kernel, in no language's spelling.

Every expression is an unsigned 32-bit number that wraps. Reading a place condenses its value into
such a number, and storing one expands it to the place's type, in a range where sums stay exact.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True)
class Type:
    name: str
    size: int
    operators: tuple[str, ...]  # those that give one result in any order
    is_integer: bool = False
    is_signed: bool = False
    is_atomic: bool = False

    @property
    def can_count(self) -> bool:
        return self.is_integer and "+" in self.operators


def integer(bits: int, is_signed: bool) -> Type:
    operators: tuple[str, ...] = ("+", "+", "+", "^", "min", "max", "&", "|")
    if bits != 16 or is_signed:  # C multiplies two of these as signed numbers, which can overflow
        operators += ("*",)
    return Type(f"{'i' if is_signed else 'u'}{bits}", bits // 8, operators, True, is_signed, True)


INTEGERS = tuple(integer(bits, is_signed) for bits in (8, 16, 32, 64) for is_signed in (False, True))
U32, I32 = integer(32, False), integer(32, True)
TYPES = INTEGERS + (
    Type("flag", 1, ("&&", "||")),
    Type("f32", 4, ("+", "+", "*", "min", "max"), is_atomic=True),
    Type("f64", 8, ("+", "+", "*", "min", "max"), is_atomic=True),
    Type("i128", 16, ("+", "^", "max")),
    Type("c32", 8, ("+", "*")),
    Type("c64", 16, ("+", "*")),
    Type("Bytes3", 3, ("merge",)),
    Type("Shorts7", 14, ("merge",)),
    Type("Mixed", 24, ("merge",)),
)
IDEMPOTENT = ("min", "max", "&", "|", "&&", "||")


class Storage(Enum):
    PLAIN = auto()
    MEMBER = auto()  # the middle field of a record
    RUNTIME_LENGTH = auto()  # an array whose length the compiler does not know
    POINTER = auto()
    POINTER_MEMBER = auto()  # a pointer that is a field of a record
    REFERENCE = auto()
    ALLOCATABLE = auto()  # an array on the heap, which its name owns
    ALLOCATABLE_MEMBER = auto()  # such an array as a field of a record


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    length: int = 0  # 0 for a scalar
    storage: Storage = Storage.PLAIN
    is_parameter: bool = False


@dataclass(frozen=True)
class Slice:
    """Some elements of an array, or one as a scalar if the length is 0."""

    array: Place
    start: Expression
    type: Type
    length: int = 0


Place = Variable | Slice

# An argument of every kernel and function, whose value the compiler cannot see.
ZERO = Variable("zero", U32)


class Group(Enum):
    TEAMS = auto()
    THREADS = auto()


@dataclass(frozen=True)
class Binary:
    operator: str  # + - * ^ & % >>, and in C also /
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Extreme:
    """The smaller or larger of two scalars of one type, passed by reference where the language can."""

    operator: str
    left: Place
    right: Place | int


@dataclass(frozen=True)
class Rank:
    """The number of this team or thread."""

    group: Group


@dataclass(frozen=True)
class Bound:
    """constant + scale * value, in the type of a loop's counter."""

    constant: int
    scale: int = 0
    value: Expression = 0


@dataclass(frozen=True)
class Range:
    counter: Variable
    first: Bound
    test: str
    bound: Bound
    step: Bound
    count: int  # at most
    declares_counter: bool = True


@dataclass(frozen=True)
class Ordinal:
    """How many steps a counter is from the constant part of its first value."""

    range: Range


Expression = int | Variable | Slice | Binary | Extreme | Rank | Ordinal


@dataclass(frozen=True)
class Declare:
    variable: Variable
    value: Expression


@dataclass(frozen=True)
class Alias:
    """Declares a pointer or reference to one of the targets, of which there are one or two."""

    variable: Variable
    targets: tuple[Place, ...]
    selector: Expression = 0


@dataclass(frozen=True)
class Assign:
    """Each element of an array gets a different value."""

    place: Place
    value: Expression


@dataclass(frozen=True)
class Update:
    place: Place
    operator: str
    value: Expression
    is_atomic: bool = False


@dataclass(frozen=True)
class Advance:
    """Adds a plain number to an integer."""

    place: Place
    step: int


@dataclass(frozen=True)
class Capture:
    """Declares `old`, and atomically moves an integer's value there and adds a step to it."""

    old: Variable
    place: Place
    step: int


@dataclass(frozen=True)
class Digest:
    """Declares a number that depends on the value, and on everything in the places."""

    variable: Variable
    value: Expression
    places: tuple[Place, ...]


@dataclass(frozen=True)
class Observe:
    """Atomically adds a value to a set that is part of the result. Doing so twice changes nothing."""

    value: Expression


@dataclass(frozen=True)
class Report:
    """Prints a variable's digest, on the host."""

    variable: Variable


@dataclass(frozen=True)
class Branch:
    condition: Expression
    unless_zero: Block
    if_zero: Block = ()


@dataclass(frozen=True)
class Loop:
    range: Range
    body: Block


@dataclass(frozen=True)
class StridedLoop:
    """Starts at the rank of the team or thread, and steps by the size of its group."""

    counter: Variable
    count: int
    group: Group
    body: Block


@dataclass(frozen=True)
class Call:
    """Calls the only function directly, or one of two through a pointer."""

    functions: tuple[str, ...]
    parameters: tuple[Variable, ...]
    arguments: tuple[Expression, ...]
    selector: Expression = 0


@dataclass(frozen=True)
class Closure:
    """Runs a block as a function that captures by reference."""

    body: Block
    is_inlined: bool


@dataclass(frozen=True)
class Clause:
    """name(modifier: word, places, value), with whichever of those it has."""

    name: str
    modifier: str = ""
    word: str = ""
    places: tuple[Place, ...] = ()
    value: Expression | None = None


@dataclass(frozen=True)
class Construct:
    leaves: tuple[str, ...]
    clauses: tuple[Clause, ...] = ()
    body: Block | None = None  # None for a directive that stands alone
    ranges: tuple[Range, ...] = ()


@dataclass(frozen=True)
class Privatized:
    """The body has its own copies of the variables. Without OpenMP, they are restored after it."""

    variables: tuple[Variable, ...]
    body: Block


Statement = (
    Declare | Alias | Assign | Update | Advance | Capture | Digest | Observe | Report
    | Branch | Loop | StridedLoop | Call | Closure | Construct | Privatized
)
Block = tuple[Statement, ...]


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[Variable, ...]
    body: Block
    is_inlined: bool
    is_on_device: bool = True


@dataclass(frozen=True)
class Kernel:
    index: int
    functions: tuple[Function, ...]  # each after those that it calls
    body: Block  # host code that reaches one target construct
