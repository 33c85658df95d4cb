#include "passes/check/refusals.h"

#include "base/log.h"
#include "passes/check/source_line.h"
#include "symbols/demangle.h"

#include <string.h>

// A search from a culprit outwards, nearest first: to what uses it, and from an instruction to its
// function too. An instruction's users matter because clang gives a local no line, and gives the
// call of a `declare variant`, as in math.h, the header's.
typedef struct {
  Values found;
  Table *seen;
} Search;

static void add(Search *search, LLVMValueRef value) {
  if (table_get(search->seen, value)) return;
  table_set(search->seen, value, true);
  values_add(&search->found, value);
}

// For code that has no lines of the user's.
static Text nearest_name(const Values *found) {
  FOR_EACH (value, found) {
    if (!LLVMIsAInstruction(*value)) continue;
    Text line = source_line_of(*value);
    if (*line.chars) return line;
    return text_format("in %s", demangle(ir_name(ir_function_of(*value))).chars);
  }
  FOR_EACH (value, found)
    if (LLVMIsAGlobalValue(*value) && !LLVMIsDeclaration(*value))
      return text_format("in %s", demangle(ir_name(*value)).chars);
  return text_format("in device code");
}

Text refusals_place_of(LLVMValueRef culprit) {
  Search search = {.seen = table_new()};
  Text place = {""};
  add(&search, culprit);
  if (LLVMIsAFunction(culprit)) // if it is defined, its own first line will do
    EACH_INSTRUCTION (instruction, culprit) add(&search, instruction);
  for (size_t i = 0; i < search.found.count && !*place.chars; i++) {
    LLVMValueRef value = search.found.items[i];
    EACH_USE (use, value) add(&search, LLVMGetUser(use));
    if (!LLVMIsAInstruction(value)) continue;
    place = source_line_of_user(value);
    add(&search, ir_function_of(value));
  }
  if (!*place.chars) place = nearest_name(&search.found);
  table_free(search.seen);
  VECTOR_FREE(&search.found);
  return place;
}

static bool is_known(const Refusals *refusals, const Error *error) {
  FOR_EACH (cause, &refusals->causes)
    if (strcmp(*cause, error_cause(error)) == 0) return true;
  return false;
}

void refusals_add(Refusals *refusals, LLVMValueRef culprit, Error *error) {
  if (!is_known(refusals, error)) {
    ir_require(VECTOR_PUSH(&refusals->causes, string_format("%s", error_cause(error))));
    if (culprit) error = error_wrap(error, "%s", refusals_place_of(culprit).chars);
    log_error("error", error, NULL);
  }
  error_free(error);
}

void refusals_conclude(Refusals *refusals) {
  if (!refusals->causes.count) return;
  ir_remove_unfinished_files();
  exit(EXIT_FAILURE);
}
