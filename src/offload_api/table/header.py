"""Writes OffloadAPI.h, and a program that prints the binary layout of such a header."""

from collections.abc import Iterator
from textwrap import wrap

import api
from model import Enumeration, Function, Struct, Variable, declare


def comment(text: str) -> list[str]:
    return wrap(text, 100, initial_indent="// ", subsequent_indent="// ")


def enumeration_lines(enumeration: Enumeration) -> Iterator[str]:
    yield from comment(enumeration.meaning)
    yield f"typedef enum {enumeration.name} {{"
    for index, member in enumerate(enumeration.members):
        note = f"{member.c_type}: {member.meaning}" if member.c_type else member.meaning
        yield f"  {enumeration.constant(member.name)} = {enumeration.value(index)}, // {note}"
    yield f"  {enumeration.constant('LAST')} = {enumeration.value(len(enumeration.members))},"
    yield f"  {enumeration.constant('FORCE_UINT32')} = 0x7fffffff"
    yield f"}} {enumeration.name};\n"


def struct_lines(struct: Struct) -> Iterator[str]:
    yield from comment(struct.meaning)
    yield f"typedef struct {struct.name} {{"
    yield from (f"  {each.declaration}; // {each.meaning}" for each in struct.fields)
    yield f"}} {struct.name};\n"


def parameter_structs() -> list[Struct]:
    return [Struct(f"{function.implementation}_params_t",
                   f"The addresses of the arguments of {function.name}, for tools that print calls.",
                   [Variable(declare(each.c_type, "*"), f"p{each.name}", each.meaning)
                    for each in function.parameters])
            for function in api.FUNCTIONS if function.parameters]


def function_lines(function: Function) -> Iterator[str]:
    yield from comment(function.meaning)
    yield from (f"//   {each.name}: {each.meaning}" for each in function.parameters)
    yield f"{function.signature()};"
    yield f"{function.signature('WithCodeLoc')};\n"


def header() -> Iterator[str]:
    yield "// The Offload API as Ferry provides it, binary-compatible with LLVM 22's."
    yield "// Generated from src/offload_api/table/api.py.\n#pragma once\n"
    yield "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n"
    yield '#ifdef __cplusplus\nextern "C" {\n#endif\n'
    yield "#define OL_APICALL\n#define OL_APIEXPORT\n#define OL_SUCCESS NULL"
    yield from (f"#define OL_VERSION_{part} {number}" for part, number in api.VERSION.items())
    yield ""
    for kind, meaning in api.HANDLES.items():
        yield f"// {meaning}\ntypedef struct ol_{kind}_impl_t *ol_{kind}_handle_t;\n"
    for enumeration in api.ENUMERATIONS:
        yield from enumeration_lines(enumeration)
    for alias in api.ALIASES:
        yield f"// {alias.meaning}\ntypedef {alias.definition.format(alias.name)};\n"
    for struct in api.STRUCTS:
        yield from struct_lines(struct)
    for function in api.FUNCTIONS:
        yield from function_lines(function)
    for struct in parameter_structs():
        yield from struct_lines(struct)
    yield "#ifdef __cplusplus\n}\n#endif"


def layout_program() -> Iterator[str]:
    """It declares each function and alias again, so a header that disagrees does not compile."""
    yield "#include <stdbool.h>\n#include <stdio.h>\n#include <OffloadAPI.h>"
    yield from (f"typedef {alias.definition.format(alias.name)};" for alias in api.ALIASES)
    for function in api.FUNCTIONS:
        yield f"{function.signature()};\n{function.signature('WithCodeLoc')};"
    yield '#define SHOW(value) printf("%s = %zu\\n", #value, (size_t)(value))\nint main(void) {'
    yield from (f"  SHOW(OL_VERSION_{part});" for part in api.VERSION)
    for enumeration in api.ENUMERATIONS:
        yield f"  SHOW(sizeof({enumeration.name}));"
        for name in [member.name for member in enumeration.members] + ["LAST"]:
            yield f"  SHOW({enumeration.constant(name)});"
    for struct in api.STRUCTS + parameter_structs():
        yield f"  SHOW(sizeof({struct.name}));"
        for each in struct.fields:
            yield f"  SHOW(offsetof({struct.name}, {each.name}));"
            yield f"  SHOW(sizeof((({struct.name} *)0)->{each.name}));"
    yield "}"
