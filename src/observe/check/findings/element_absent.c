// Takes the place of element.c in a build that lacks libdw's headers.
#include "observe/check/findings/element.h"

Element element_at(const char *variable, const void *code, uintptr_t address, ptrdiff_t offset) {
  return (Element){0};
}
