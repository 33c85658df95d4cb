#include "toolchain/flang/messages.h"

#include "base/log.h"
#include "base/text.h"
#include "command/command.h"
#include "toolchain/command_line.h"

#include <stdio.h>
#include <string.h>

static const struct {
  const char *cause, *remedy;
} remedies[] = {
#define REMEDY(cause, remedy) {cause, remedy},
#include "toolchain/flang/remedies.def"
};

// flang says the first of every version after 3.1, which has no target construct. No option stops
// either.
static bool is_noise(const char *line) {
  return strstr(line, "in flang is still incomplete") || strstr(line, "is still experimental");
}

// `error: loc("FILE":LINE:COLUMN): TEXT`, or the same with the first two parts changed round.
static bool is_internal_error(const char *line) {
  return text_starts_with(line, "error: loc(") ||
         (text_starts_with(line, "loc(") && strstr(line, "): error: "));
}

static bool starts_dump(const char *line) {
  return is_one_of(line, "PLEASE?submit* Stack?dump* LLVM?ERROR:?aborting*") ||
         strstr(line, "failed due to signal") || strstr(line, "failed to create the LLVM module");
}

static Words lines_of(const char *messages) {
  Words lines = {0};
  if (messages) words_add_split(&lines, messages, "\n");
  return lines;
}

FlangOutcome messages_judge(const char *messages, bool exited_well) {
  const Words lines = lines_of(messages);
  FOR_EACH (line, &lines) {
    if (is_internal_error(*line)) return FLANG_FAILED;
    if (starts_dump(*line)) return FLANG_CRASHED;
  }
  return exited_well ? FLANG_SUCCEEDED : FLANG_FAILED;
}

// The first "FILE":LINE, since a location may be made of several. Empty if there is none.
static const char *place_in(const char *line) {
  const char *close = strstr(line, "\":");
  const char *open = close ? memrchr(line, '"', (size_t)(close - line)) : NULL;
  if (!open) return "";
  return string_format("%.*s:%lu: ", (int)(close - open - 1), open + 1,
                       strtoul(close + 2, NULL, 10));
}

static const char *cause_in(const char *line) {
  static const char unfinished[] = "not yet implemented: ";
  const char *feature = strstr(line, unfinished);
  if (feature)
    return string_format("flang has not implemented this: %s", feature + strlen(unfinished));
  const char *text = strstr(line, "): ");
  text = text ? text + strlen("): ") : line;
  if (text_starts_with(text, "error: ")) text += strlen("error: ");
  return string_format("flang cannot compile this: %s", text);
}

// NULL if none is known.
static const char *remedy_for(const char *cause) {
  for (size_t i = 0; i < COUNT_OF(remedies); i++)
    if (strcasestr(cause, remedies[i].cause)) return remedies[i].remedy;
  return NULL;
}

static void show_internal_error(const char *line) {
  const char *cause = cause_in(line);
  int length = (int)strlen(cause) - text_ends_with(cause, ".");
  Error *error = error_new(ERROR_INVALID, "%s%.*s", place_in(line), length, cause);
  const char *remedy = remedy_for(cause);
  error = error_advise(error, "%s", remedy ? remedy : "do without that feature on this line");
  log_error("error", error, NULL);
  error_free(error);
}

// flang would complain of each byte of another compiler's module.
static bool show_foreign_module(const char *line) {
  const char *start = strstr(line, ": error: Cannot parse module file for module '");
  if (!start && strstr(line, "is not a module file for this compiler"))
    start = strstr(line, ": error: Cannot read module file for module '");
  if (!start) return false;
  const char *name = strchr(start, '\'') + 1;
  log_line("error: %.*s: the module '%.*s' was not compiled by flang. %s.", (int)(start - line),
           line, (int)strcspn(name, "'"), name,
           text_starts_with(name, "mpi_f08'")
               ? "Write `use mpi`, or use an MPI library that was built with flang"
               : "Compile its source again with `ferry fc`");
  return true;
}

// flang rejects a few things that OpenMP allows, as though they were the program's mistakes.
static void show_hints(const char *messages) {
  if (!messages) return;
  if (strstr(messages, "in IS_DEVICE_PTR clause must be of type C_PTR"))
    log_line("note: give an array to `has_device_addr`, in place of `is_device_ptr`.");
  if (strstr(messages, "may not appear on both MAP and"))
    log_line("note: if the two clauses are on different constructs, move the inner construct to a "
             "procedure of its own.");
}

// What follows an internal error is its consequence.
void messages_show(const char *messages, bool shows_warnings) {
  const Words lines = lines_of(messages);
  FOR_EACH (line, &lines) {
    if (is_internal_error(*line)) show_internal_error(*line);
    if (is_internal_error(*line) || starts_dump(*line) || show_foreign_module(*line)) return;
    if (!shows_warnings && text_starts_with(*line, "ferry: warning:")) continue;
    if (!is_noise(*line)) fprintf(stderr, "%s\n", *line);
  }
  show_hints(messages);
}
