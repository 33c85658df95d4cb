#include "symbols/source.h"

#include "symbols/abbreviate.h"
#include "symbols/demangle.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { WIDEST_FUNCTION = 120 }; // in a message

// The compilers write "unknown" for a field that they lack.
static Text field(const char *begin, const char *end) {
  Text text = text_format("%.*s", (int)(end - begin), begin);
  if (strcmp(text.chars, "unknown") == 0) text.chars[0] = '\0';
  return text;
}

// Reads ";first;second;line;column;;" into file and name. The numbers are found from the end, so
// that a semicolon in a file's name does no harm; `file_is_first` says which field may hold one.
static SourcePlace split(const char *encoded, bool file_is_first) {
  SourcePlace place = {0};
  if (!encoded || *encoded != ';' || !text_ends_with(encoded + 1, ";;")) return place;
  const char *start = encoded + 1, *end = encoded + strlen(encoded) - 2;
  const char *column = memrchr(start, ';', (size_t)(end - start));
  const char *line = column ? memrchr(start, ';', (size_t)(column - start)) : NULL;
  if (!line) return place;
  size_t length = (size_t)(line - start);
  const char *middle = file_is_first ? memrchr(start, ';', length) : memchr(start, ';', length);
  if (!middle) return place;
  *(file_is_first ? &place.file : &place.name) = field(start, middle);
  *(file_is_first ? &place.name : &place.file) = field(middle + 1, line);
  place.line = (unsigned)strtoul(line + 1, NULL, 10);
  place.column = (unsigned)strtoul(column + 1, NULL, 10);
  return place;
}

bool source_is_fortran_file(const char *name) {
  static const char *const suffixes[] = {".f",   ".for", ".fpp", ".ftn", ".f77",
                                         ".f90", ".f95", ".f03", ".f08", ".f18"};
  const char *dot = strrchr(name, '.');
  for (size_t i = 0; dot && i < COUNT_OF(suffixes); i++)
    if (strcasecmp(dot, suffixes[i]) == 0) return true;
  return false;
}

SourcePlace source_of_construct(const char *encoded) { return split(encoded, true); }

SourcePlace source_of_variable(const char *encoded) {
  if (encoded && !strpbrk(encoded, ";."))
    return (SourcePlace){.name = demangle(encoded), .is_fortran = text_starts_with(encoded, "_Q")};
  // flang's path is absolute, whatever an included file is called, and no expression starts so.
  // "s.f" is a C expression too, but then a file name follows it, and no Fortran name has a dot.
  SourcePlace place = split(encoded, true);
  place.is_fortran = *place.file.chars == '/' ||
                     (source_is_fortran_file(place.file.chars) && !strchr(place.name.chars, '.'));
  if (place.is_fortran) return place;
  // flang 23 puts the name first, as clang does.
  place = split(encoded, false);
  place.is_fortran = source_is_fortran_file(place.file.chars);
  return place;
}

// The part of a kernel's symbol that is its function's, and the line after it.
typedef struct {
  const char *begin, *end;
  unsigned line;
} KernelSymbol;

static KernelSymbol split_kernel(const char *symbol) {
  int start = 0;
  (void)sscanf(symbol, "__omp_offloading_%*[0-9a-f]_%*[0-9a-f]_%n", &start);
  const char *line = NULL;
  for (const char *at = symbol + start; start && (at = strstr(at, "_l")); at++) line = at;
  if (!line) return (KernelSymbol){symbol, symbol + strlen(symbol)};
  return (KernelSymbol){symbol + start, line, (unsigned)strtoul(line + 2, NULL, 10)};
}

SourcePlace source_of_kernel(const char *symbol) {
  const KernelSymbol parts = split_kernel(symbol);
  return (SourcePlace){.name = field(parts.begin, parts.end), .line = parts.line};
}

char *source_function_of_kernel(const char *symbol) {
  const KernelSymbol parts = split_kernel(symbol);
  char *mangled = strndup(parts.begin, (size_t)(parts.end - parts.begin));
  char *plain = mangled ? demangle_whole(mangled) : NULL;
  free(mangled);
  return plain;
}

const char *source_if_loaded(const char *encoded) {
  Dl_info where;
  return encoded && dladdr(encoded, &where) ? encoded : NULL;
}

Text source_at(const char *encoded_construct) {
  SourcePlace place = source_of_construct(encoded_construct);
  if (!*place.file.chars) return (Text){""};
  return text_format(" at %s:%u", place.file.chars, place.line);
}

Text source_variable_name(const char *encoded_variable, uintptr_t address) {
  SourcePlace place = source_of_variable(encoded_variable);
  if (*place.name.chars) return text_format("'%s'", place.name.chars);
  return text_format("the data at 0x%" PRIxPTR, address);
}

Text source_kernel_name(const char *symbol, const char *encoded_construct) {
  SourcePlace place = source_of_construct(encoded_construct);
  if (!*place.file.chars) place = source_of_kernel(symbol);
  if (!*place.file.chars || strlen(place.name.chars) > WIDEST_FUNCTION) {
    char *function = source_function_of_kernel(symbol);
    if (function) place.name = abbreviate(function, WIDEST_FUNCTION);
    free(function);
  }
  if (*place.file.chars)
    return text_format("the kernel in %s at %s:%u", place.name.chars, place.file.chars, place.line);
  if (!place.line) return text_format("the kernel %s", place.name.chars);
  return text_format("the kernel in %s at line %u", place.name.chars, place.line);
}
