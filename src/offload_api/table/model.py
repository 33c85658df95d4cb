"""The kinds of row that api.py is written in."""

import re
from dataclasses import dataclass, field


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])([A-Z])", r"_\1", name).lower()


def declare(c_type: str, name: str) -> str:
    return c_type + name if c_type.endswith("*") else f"{c_type} {name}"


@dataclass
class Member:
    """Of an enumeration. One that names a property has the type of its value."""

    name: str
    meaning: str
    c_type: str = ""


@dataclass
class Enumeration:
    """Members count from 0 in the order given, or are the bits from the lowest up."""

    stem: str
    meaning: str
    members: list[Member]
    is_bits: bool = False

    @property
    def name(self) -> str:
        return f"ol_{self.stem}_t"

    def constant(self, member: str) -> str:
        return f"OL_{self.stem.upper()}_{member}"

    def value(self, index: int) -> int:
        return 1 << index if self.is_bits else index


@dataclass
class Variable:
    """A parameter, or a field of a struct. A handle or pointer may be NULL only if optional."""

    c_type: str
    name: str
    meaning: str
    is_optional: bool = False
    is_result: bool = False

    @property
    def declaration(self) -> str:
        return declare(self.c_type, self.name)


@dataclass
class Struct:
    name: str
    meaning: str
    fields: list[Variable]


@dataclass
class Alias:
    """`definition` has {} where the name goes."""

    name: str
    definition: str
    meaning: str


@dataclass
class Check:
    """A call for which the C expression holds fails with the code."""

    code: str
    condition: str


@dataclass
class Function:
    """`failures` has the codes that the implementation itself gives, with their reasons."""

    name: str
    meaning: str
    parameters: list[Variable]
    checks: list[Check] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    needs_start: bool = True
    properties: Enumeration | None = None  # for the two functions of a query

    @property
    def implementation(self) -> str:
        return snake_case(self.name)

    def signature(self, suffix: str = "") -> str:
        words = [parameter.declaration for parameter in self.parameters]
        if suffix:
            words.append("ol_code_location_t *CodeLocation")
        return f"ol_result_t {self.name}{suffix}({', '.join(words) or 'void'})"

    def all_checks(self, enumerations: list[Enumeration]) -> list[Check]:
        """In the order in which they are made, which is LLVM's."""
        needed = [parameter for parameter in self.parameters if not parameter.is_optional]
        last = {each.name: each.constant("LAST") for each in enumerations}
        return [
            *self.checks,
            *(Check("INVALID_NULL_HANDLE", f"NULL == {each.name}")
              for each in needed if each.c_type.endswith("_handle_t")),
            *(Check("INVALID_NULL_POINTER", f"NULL == {each.name}")
              for each in needed if each.c_type.endswith(("*", "_cb_t"))),
            *(Check("INVALID_ENUMERATION", f"{each.name} >= {last[each.c_type]}")
              for each in needed if each.c_type in last),
        ]


def query(subject: str, about: Variable, properties: Enumeration,
          failures: dict[str, str] | None = None) -> list[Function]:
    """olGetXInfo and olGetXInfoSize, which one implementation serves."""
    which = Variable(properties.name, "PropName", "the property")
    value = [Variable("size_t", "PropSize", "the room at PropValue, in bytes"),
             Variable("void *", "PropValue", "receives the value", is_result=True)]
    size = Variable("size_t *", "PropSizeRet", "receives the size", is_result=True)
    return [
        Function(f"olGet{subject}Info", f"Reads a property of {about.meaning}.",
                 [about, which, *value], [Check("INVALID_SIZE", "PropSize == 0")],
                 {"INVALID_SIZE": "the value does not fit", **(failures or {})},
                 properties=properties),
        Function(f"olGet{subject}InfoSize",
                 f"Tells how many bytes a property of {about.meaning} takes.",
                 [about, which, size], failures=failures or {}, properties=properties),
    ]
