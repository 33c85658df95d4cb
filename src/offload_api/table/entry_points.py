"""Writes the exported functions, and the declarations of the functions in src/offload_api that they call."""

from collections.abc import Iterator

import api
from model import Enumeration, Function, Variable

BANNER = "// Generated from src/offload_api/table/api.py."

# The names of offload_api/trace.h's descriptions. What is not here is printed as an address.
TRACED_TYPES = {
    "bool": "trace_bool", "uint32_t": "trace_32_bits", "uint64_t": "trace_64_bits",
    "size_t": "trace_64_bits", api.CAPABILITIES: "trace_32_bits",
    "ol_memory_register_flags_t": "trace_32_bits", api.TEXT: "trace_text",
    "const char": "trace_text", "ol_dimensions_t": "trace_dimensions",
    "const ol_kernel_launch_size_args_t": "trace_launch_size",
    **{each.name: f"trace_{each.stem}" for each in api.ENUMERATIONS},
}


def traced(c_type: str) -> str:
    return "&" + TRACED_TYPES.get(c_type, "trace_address")


def describer(properties: Enumeration) -> str:
    return f"ol_describe_{properties.stem.removesuffix('_info')}"


def declarations() -> Iterator[str]:
    yield f"{BANNER}\n// What the entry points call once they have checked their arguments."
    yield '#pragma once\n\n#include "offload_api/answer.h"\n'
    for function in api.FUNCTIONS:
        if not function.properties:
            types = ", ".join(each.c_type for each in function.parameters) or "void"
            yield f"ol_result_t {function.implementation}({types});"
        elif not function.name.endswith("Size"):
            types = ", ".join(each.c_type for each in function.parameters[:2])
            yield f"ol_result_t {describer(function.properties)}({types}, Answer *);"


def enumeration_description(enumeration: Enumeration) -> Iterator[str]:
    yield f"static const TraceMember members_of_{enumeration.stem}[] = {{"
    for member in enumeration.members:
        yield f'    {{"{enumeration.constant(member.name)}", {traced(member.c_type)}}},'
    yield "};"
    yield (f"const TraceType trace_{enumeration.stem} = "
           f"{{NULL, members_of_{enumeration.stem}, {len(enumeration.members)}}};\n")


def checked_call(function: Function) -> Iterator[str]:
    names = [each.name for each in function.parameters]
    yield f"static {function.signature().replace(function.name, 'checked_' + function.name)} {{"
    yield "  kernel_exit_honour();"
    if function.needs_start:
        yield '  REFUSE_IF(!ol_is_started(), OL_ERRC_UNINITIALIZED, "call olInit first");'
    for check in function.all_checks(api.ENUMERATIONS):
        yield (f"  REFUSE_IF({check.condition}, OL_ERRC_{check.code}, "
               f'"validation failure: {check.condition}");')
    if function.properties:
        give = "answer_give_size" if function.name.endswith("Size") else "answer_give"
        yield "  Answer answer;"
        yield f"  OL_TRY({describer(function.properties)}({', '.join(names[:2])}, &answer));"
        yield f"  return {give}(&answer, {', '.join(names[2:])});"
    else:
        yield f"  return {function.implementation}({', '.join(names)});"
    yield "}\n"


def traced_argument(function: Function, parameter: Variable) -> str:
    target = parameter.c_type.removesuffix("*").strip()
    if function.properties and parameter.name == "PropValue":
        pointee = f"result ? NULL : members_of_{function.properties.stem}[PropName].type"
    elif parameter.is_result:
        pointee = f"result ? NULL : {traced(target)}"
    else:
        pointee = traced(target) if target != parameter.c_type and target in TRACED_TYPES else "NULL"
    return f'{{"{parameter.name}", &{parameter.name}, {traced(parameter.c_type)}, {pointee}}}'


def exported_functions(function: Function) -> Iterator[str]:
    names = [each.name for each in function.parameters]
    yield f"static {function.signature('WithCodeLoc').replace('WithCodeLoc', 'Traced', 1)} {{"
    yield f"  ol_result_t result = checked_{function.name}({', '.join(names)});"
    yield "  if (!UNLIKELY(options.offload_trace)) return result;"
    yield "  const TraceArgument arguments[] = {"
    yield from (f"      {traced_argument(function, each)}," for each in function.parameters)
    yield "      {0}};"
    yield f'  trace_call("{function.name}", arguments, result, CodeLocation);'
    yield "  return result;\n}\n"
    for suffix, location in (("WithCodeLoc", "CodeLocation"), ("", "NULL")):
        yield f"EXPORT {function.signature(suffix)} {{\n  EVENT_NOTE_CALLER();"
        yield f"  return {function.name}Traced({', '.join([*names, location])});\n}}\n"


def definitions() -> Iterator[str]:
    yield BANNER
    for name in ("base/export", "base/options", "event/event", "offload_api/implementation",
                 "offload_api/lifetime", "offload_api/trace", "runtime/host_call/kernel_exit"):
        yield f'#include "{name}.h"'
    yield '\n#pragma GCC diagnostic ignored "-Wshadow" // the API has parameters named Event\n'
    for enumeration in api.ENUMERATIONS:
        if not enumeration.is_bits:
            yield from enumeration_description(enumeration)
    for function in api.FUNCTIONS:
        yield from checked_call(function)
        yield from exported_functions(function)
