#include "runtime/host_call/fortran.h"

#include "runtime/host_call/kernel_exit.h"

#include <fenv.h>
#include <string.h>

enum { STANDARD_OUTPUT = 6 };

typedef struct Cookie Cookie; // the library's state of a statement

// The function of a step, as one that returns `Result` and has the further types as parameters.
#define FUNCTION(library, kind, Result, ...) ((Result (*)(__VA_ARGS__))(library)->functions[kind])

typedef struct {
  DESCRIPTOR_HEAD;
  FortranDimension dimension;
} Vector;

typedef struct {
  const FortranLibrary *library;
  FortranStep *first, *source, *format; // the last may be NULL
  FortranStep *rest, *end;
} Statement;

static char *bytes_of(FortranStep *step) { return (char *)(step + 1); }
static size_t size_of(const FortranStep *step) { return step->element_size * step->count; }

static FortranStep *after(FortranStep *step) {
  return (FortranStep *)((char *)step + fortran_step_size(size_of(step)));
}

static Vector vector_of(FortranStep *step) {
  return (Vector){
      bytes_of(step),     step->element_size,
      DESCRIPTOR_VERSION, 1,
      (int8_t)step->type, .dimension = {1, (int64_t)step->count, (int64_t)step->element_size}};
}

static bool fits(FortranStep *step, const char *end) {
  size_t room = (size_t)(end - (char *)step), size;
  return room >= sizeof *step && !__builtin_mul_overflow(step->element_size, step->count, &size) &&
         size <= room && fortran_step_size(size) <= room;
}

static bool has_format(int kind) {
  return kind == STEP_ioBeginExternalFormattedOutput ||
         kind == STEP_ioBeginInternalArrayFormattedOutput ||
         kind == STEP_ioBeginInternalArrayFormattedInput;
}

// Passes over the next step, if it is sound and its kind is in that range.
static FortranStep *take(Statement *statement, int first_kind, int last_kind) {
  FortranStep *step = statement->rest;
  if (!fits(step, (char *)statement->end) || step->kind < first_kind || step->kind > last_kind)
    return NULL;
  statement->rest = after(step);
  return step;
}

static bool parse(Statement *statement) {
  statement->first =
      take(statement, STEP_ioBeginExternalListOutput, STEP_ioBeginInternalArrayFormattedInput);
  FortranStep *source = statement->source = take(statement, STEP_SOURCE, STEP_SOURCE);
  if (!statement->first || !source || !memchr(bytes_of(source), '\0', size_of(source)))
    return false;
  if (has_format(statement->first->kind) &&
      !(statement->format = take(statement, STEP_FORMAT, STEP_FORMAT)))
    return false;
  Statement ahead = *statement;
  while (take(&ahead, STEP_ioEnableHandlers, STEP_ioGetIoMsg)) continue;
  return ahead.rest == ahead.end;
}

#define FORMAT_TYPES const char *, size_t, void *
#define SCRATCH_TYPES void *, size_t
#define SOURCE_TYPES const char *, int

// The library keeps no pointer to `records`.
static Cookie *begin(const Statement *statement) {
  const FortranLibrary *library = statement->library;
  FortranStep *format = statement->format;
  const char *file = bytes_of(statement->source);
  int kind = statement->first->kind, unit = (int)statement->first->number;
  int line = (int)statement->source->number;
  if (kind < STEP_ioBeginExternalFormattedOutput)
    return FUNCTION(library, kind, Cookie *, int, SOURCE_TYPES)(unit, file, line);
  if (kind == STEP_ioBeginExternalFormattedOutput)
    return FUNCTION(library, kind, Cookie *, FORMAT_TYPES, int,
                    SOURCE_TYPES)(bytes_of(format), size_of(format), NULL, unit, file, line);
  Vector records = vector_of(statement->first);
  if (!format)
    return FUNCTION(library, kind, Cookie *, Vector *, SCRATCH_TYPES, SOURCE_TYPES)(&records, NULL,
                                                                                    0, file, line);
  return FUNCTION(library, kind, Cookie *, Vector *, FORMAT_TYPES, SCRATCH_TYPES, SOURCE_TYPES)(
      &records, bytes_of(format), size_of(format), NULL, NULL, 0, file, line);
}

// Returns false if the statement has met an error.
static bool perform(const FortranLibrary *library, Cookie *cookie, FortranStep *step) {
  Vector item = vector_of(step);
  int64_t number = step->number;
  switch (step->kind) {
  case STEP_ioEnableHandlers:
    FUNCTION(library, step->kind, void, Cookie *, bool, bool, bool, bool,
             bool)(cookie, number & HAS_IOSTAT, number & HAS_ERR, number & HAS_END,
                   number & HAS_EOR, number & HAS_IOMSG);
    return true;
  case STEP_ioGetIoMsg:
    FUNCTION(library, step->kind, void, Cookie *, char *, size_t)(cookie, item.base, size_of(step));
    return true;
  case STEP_ioSetPos:
  case STEP_ioSetRec: return FUNCTION(library, step->kind, bool, Cookie *, int64_t)(cookie, number);
  case STEP_ioOutputDescriptor:
  case STEP_ioInputDescriptor:
    return FUNCTION(library, step->kind, bool, Cookie *, Vector *)(cookie, &item);
  default:
    return FUNCTION(library, step->kind, bool, Cookie *, char *, size_t)(cookie, item.base,
                                                                         size_of(step));
  }
}

static int finish(const FortranLibrary *library, Cookie *cookie) {
  return FUNCTION(library, STEP_ioEndIoStatement, int, Cookie *)(cookie);
}

// What a kernel has printed should be seen even if it then hangs or faults.
static void flush_if_printed(const Statement *statement) {
  const FortranStep *first = statement->first;
  bool prints = first->kind == STEP_ioBeginExternalListOutput ||
                first->kind == STEP_ioBeginExternalFormattedOutput;
  if (!prints || first->number != STANDARD_OUTPUT) return;
  finish(statement->library,
         FUNCTION(statement->library, STEP_ioBeginFlush, Cookie *, int,
                  SOURCE_TYPES)(STANDARD_OUTPUT, bytes_of(statement->source), 0));
}

Error *mail_fortran_statement(const FortranLibrary *library, char *steps, size_t size,
                              int64_t *status) {
  Statement statement = {library, .rest = (FortranStep *)steps, (FortranStep *)(steps + size)};
  if (!parse(&statement)) return error_new(ERROR_DAMAGED, "a Fortran statement makes no sense");
  Cookie *cookie = begin(&statement);
  bool is_sound = true;
  for (FortranStep *step = statement.rest; step < statement.end; step = after(step))
    if (is_sound || step->kind == STEP_ioGetIoMsg) is_sound = perform(library, cookie, step);
  *status = finish(library, cookie);
  if (!*status) flush_if_printed(&statement);
  return NULL;
}

_Noreturn void mail_fortran_stop(const FortranLibrary *library, int code, unsigned traits,
                                 const char *text, size_t length) {
  bool is_error = traits & IS_ERROR_STOP, is_quiet = traits & IS_QUIET_STOP;
  kernel_exit_begin(code);
  // STOP reports this thread's floating-point flags, which the kernel has not set.
  FUNCTION(library, STEP_feclearexcept, void, uint32_t)(FE_ALL_EXCEPT);
  if (traits & STOP_HAS_TEXT)
    FUNCTION(library, STEP_StopStatementText, void, const char *, size_t, bool,
             bool)(text, length, is_error, is_quiet);
  else
    FUNCTION(library, STEP_StopStatement, void, int, bool, bool)(code, is_error, is_quiet);
  kernel_exit_finish();
}
