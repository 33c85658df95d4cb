#include "symbols/symbolize.h"

#include "symbols/debug_info.h"

static Text text_or_empty(const char *string) { return text_format("%s", string ? string : ""); }

static SourcePlace place_of_code(Dwarf_Die *unit, Dwarf_Addr code) {
  Dwarf_Line *row = libdw.getsrc_die(unit, code);
  int line = 0, column = 0;
  if (!row) return (SourcePlace){0};
  libdw.lineno(row, &line);
  libdw.linecol(row, &column);
  return (SourcePlace){text_or_empty(libdw.linesrc(row, NULL, NULL)), .line = (unsigned)line,
                       (unsigned)column};
}

static SourcePlace place_of_inlined_call(Dwarf_Die *unit, Dwarf_Die *call) {
  Dwarf_Files *files;
  if (libdw.getsrcfiles(unit, &files, NULL) != 0) return (SourcePlace){0};
  const char *file = libdw.filesrc(files, debug_info_number(call, DW_AT_call_file, 0), NULL, NULL);
  return (SourcePlace){text_or_empty(file),
                       .line = (unsigned)debug_info_number(call, DW_AT_call_line, 0),
                       (unsigned)debug_info_number(call, DW_AT_call_column, 0)};
}

size_t symbolize(const void *return_address, SourcePlace *places, size_t room) {
  HOLD(&debug_info_lock);
  Dwarf_Addr code;
  Dwarf *dwarf = debug_info_of((const char *)return_address - 1, &code);
  Scopes scopes = {0};
  if (dwarf) debug_info_scopes(dwarf, code, &scopes);
  if (!scopes.count) return 0;

  Dwarf_Die *unit = scopes.items;
  SourcePlace place = place_of_code(unit, code);
  size_t count = 0;
  for (Dwarf_Die *scope = unit + scopes.count - 1; count < room && *place.file.chars; scope--) {
    int tag = libdw.tag(scope);
    if (tag == DW_TAG_lexical_block) continue;
    if (scope > unit) place.name = text_or_empty(libdw.diename(scope));
    places[count++] = place;
    if (tag != DW_TAG_inlined_subroutine) break;
    place = place_of_inlined_call(unit, scope);
  }
  return count;
}
