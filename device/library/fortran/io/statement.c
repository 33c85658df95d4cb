// The beginning, the specifiers and the end of a statement.
#include "device/library/fortran/io/statement.h"

static void reserve(Statement *statement, size_t more) {
  enum { USUAL_SIZE = 512 };
  if (statement->size + more <= statement->capacity) return;
  char *old = statement->steps;
  statement->capacity =
      greater(greater(2 * statement->capacity, USUAL_SIZE), statement->size + more);
  statement->steps = __ferry_heap_borrow(statement->capacity);
  copy_bytes(statement->steps, old, statement->size);
  if (old) __ferry_heap_return(old);
}

FortranStep *add_step(Statement *statement, StepKind kind, int64_t number,
                      const Descriptor *values) {
  size_t count = values ? element_count(values) : 0, each = values ? values->element_size : 0;
  reserve(statement, fortran_step_size(count * each));
  FortranStep *step = (FortranStep *)(statement->steps + statement->size);
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a step is never empty, so room was made
  *step = (FortranStep){(int32_t)kind, values ? values->type : 0, number, each, count};
  for (size_t i = 0; i < count; i++)
    copy_bytes((char *)(step + 1) + i * each, element_at(values, i), each);
  statement->size += fortran_step_size(count * each);
  return step;
}

void take_result(const Descriptor *variable, const FortranStep *step) {
  size_t each = step->element_size;
  for (size_t i = 0; i < step->count; i++)
    copy_bytes(element_at(variable, i), (const char *)(step + 1) + i * each, each);
}

bool carry_out(Statement *statement, bool wants_results) {
  statement->status = __ferry_fortran_statement(statement->steps, statement->size,
                                                wants_results ? statement->size : 0);
  return !statement->status;
}

static FortranStep *add_text(Statement *statement, StepKind kind, int64_t number, const char *text,
                             size_t length) {
  Descriptor string = scalar_at(text, TYPE_CHARACTER1, length);
  return add_step(statement, kind, number, &string);
}

// The first step has the unit, or the records of the internal file.
static OUT_OF_LINE Statement *begin(StepKind kind, int unit, const Descriptor *records,
                                    Source source) {
  Statement *statement = __ferry_heap_borrow(sizeof *statement);
  *statement = (Statement){.source = source};
  add_step(statement, kind, unit, records);
  if (kind == STEP_ioBeginInternalArrayListOutput ||
      kind == STEP_ioBeginInternalArrayFormattedOutput) {
    statement->internal_file = __ferry_heap_borrow(descriptor_size(records));
    copy_descriptor(statement->internal_file, records);
  }
  size_t size = 0;
  for (const volatile char *at = source.file; at && *at; at++) size++; // must not become strlen
  add_text(statement, STEP_SOURCE, source.line, source.file, size ? size + 1 : 0);
  return statement;
}

// The format is a string, or else an array of them.
#define FORMAT_PARAMETERS const char *format, size_t format_length, const Descriptor *format_array
#define FORMAT format, format_length, format_array

static Statement *formatted(Statement *statement, FORMAT_PARAMETERS) {
  if (format)
    add_text(statement, STEP_FORMAT, 0, format, format_length);
  else
    add_step(statement, STEP_FORMAT, 0, format_array);
  return statement;
}

#define ON_UNIT(name)                                                                              \
  Statement *ENTRY(name)(int unit, SOURCE_PARAMETERS) {                                            \
    return begin(STEP_##name, unit, NULL, SOURCE);                                                 \
  }
ON_UNIT(ioBeginExternalListOutput)
ON_UNIT(ioBeginUnformattedOutput)
ON_UNIT(ioBeginFlush)
ON_UNIT(ioBeginRewind)
ON_UNIT(ioBeginBackspace)
ON_UNIT(ioBeginEndfile)

Statement *ENTRY(ioBeginExternalFormattedOutput)(FORMAT_PARAMETERS, int unit, SOURCE_PARAMETERS) {
  return formatted(begin(STEP_ioBeginExternalFormattedOutput, unit, NULL, SOURCE), FORMAT);
}

#define INTERNAL_PARAMETERS void *scratch, size_t scratch_size, SOURCE_PARAMETERS
#define ON_INTERNAL_FILE(Way)                                                                      \
  Statement *ENTRY(ioBeginInternalArrayList##Way)(const Descriptor *records,                       \
                                                  INTERNAL_PARAMETERS) {                           \
    return begin(STEP_ioBeginInternalArrayList##Way, 0, records, SOURCE);                          \
  }                                                                                                \
  Statement *ENTRY(ioBeginInternalArrayFormatted##Way)(const Descriptor *records,                  \
                                                       FORMAT_PARAMETERS, INTERNAL_PARAMETERS) {   \
    return formatted(begin(STEP_ioBeginInternalArrayFormatted##Way, 0, records, SOURCE), FORMAT);  \
  }                                                                                                \
  Statement *ENTRY(ioBeginInternalList##Way)(char *text, size_t length, INTERNAL_PARAMETERS) {     \
    Descriptor record = scalar_at(text, TYPE_CHARACTER1, length);                                  \
    return begin(STEP_ioBeginInternalArrayList##Way, 0, &record, SOURCE);                          \
  }                                                                                                \
  Statement *ENTRY(ioBeginInternalFormatted##Way)(char *text, size_t length, FORMAT_PARAMETERS,    \
                                                  INTERNAL_PARAMETERS) {                           \
    Descriptor record = scalar_at(text, TYPE_CHARACTER1, length);                                  \
    return formatted(begin(STEP_ioBeginInternalArrayFormatted##Way, 0, &record, SOURCE), FORMAT);  \
  }
ON_INTERNAL_FILE(Output)
ON_INTERNAL_FILE(Input)

int ENTRY(ioCheckUnitNumberInRange64)(int64_t unit, bool is_handled, char *message, size_t length,
                                      SOURCE_PARAMETERS) {
  if (unit != (int32_t)unit) fail_at(SOURCE, "the number of a unit is too large", NULL);
  return 0;
}

void ENTRY(ioEnableHandlers)(Statement *statement, bool iostat, bool err, bool end, bool eor,
                             bool iomsg) {
  add_step(statement, STEP_ioEnableHandlers,
           iostat * HAS_IOSTAT | err * HAS_ERR | end * HAS_END | eor * HAS_EOR | iomsg * HAS_IOMSG,
           NULL);
}

#define KEYWORD_SPECIFIER(name)                                                                    \
  bool ENTRY(name)(Statement * statement, const char *keyword, size_t length) {                    \
    return add_text(statement, STEP_##name, 0, keyword, length);                                   \
  }
KEYWORD_SPECIFIER(ioSetAdvance)
KEYWORD_SPECIFIER(ioSetBlank)
KEYWORD_SPECIFIER(ioSetDecimal)
KEYWORD_SPECIFIER(ioSetDelim)
KEYWORD_SPECIFIER(ioSetPad)
KEYWORD_SPECIFIER(ioSetRound)
KEYWORD_SPECIFIER(ioSetSign)

bool ENTRY(ioSetPos)(Statement *statement, int64_t position) {
  return add_step(statement, STEP_ioSetPos, position, NULL);
}

bool ENTRY(ioSetRec)(Statement *statement, int64_t record) {
  return add_step(statement, STEP_ioSetRec, record, NULL);
}

// Nothing but the end comes after this.
void ENTRY(ioGetIoMsg)(Statement *statement, char *message, size_t length) {
  FortranStep *step = add_text(statement, STEP_ioGetIoMsg, 0, message, length);
  carry_out(statement, true);
  copy_bytes(message, step + 1, length);
  statement->is_done = true;
}

OUT_OF_LINE int ENTRY(ioEndIoStatement)(Statement *statement) {
  if (!statement->is_done) carry_out(statement, statement->internal_file);
  if (statement->internal_file) {
    take_result(statement->internal_file, (FortranStep *)statement->steps);
    __ferry_heap_return(statement->internal_file);
  }
  int status = statement->status;
  __ferry_heap_return(statement->steps);
  __ferry_heap_return(statement);
  return status;
}
