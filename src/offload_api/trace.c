#include "offload_api/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define READ(Type, value) (*(Type *)memcpy(&(Type){0}, value, sizeof(Type)))

static void print_bool(FILE *line, const void *value) {
  fputs(READ(bool, value) ? "true" : "false", line);
}

static void print_32_bits(FILE *line, const void *value) {
  fprintf(line, "%" PRIu32, READ(uint32_t, value));
}

static void print_64_bits(FILE *line, const void *value) {
  fprintf(line, "%" PRIu64, READ(uint64_t, value));
}

static void print_address(FILE *line, const void *value) {
  uintptr_t address = READ(uintptr_t, value);
  fprintf(line, address ? "%#" PRIxPTR : "nullptr", address);
}

static void print_text(FILE *line, const void *value) { fputs(value, line); }

static void print_dimensions(FILE *line, const void *value) {
  ol_dimensions_t size = READ(ol_dimensions_t, value);
  fprintf(line, "{.x = %u, .y = %u, .z = %u}", size.x, size.y, size.z);
}

static void print_launch_size(FILE *line, const void *value) {
  const ol_kernel_launch_size_args_t *size = value;
  fprintf(line, "{.Dimensions = %zu, .NumGroups = ", size->Dimensions);
  print_dimensions(line, &size->NumGroups);
  fputs(", .GroupSize = ", line);
  print_dimensions(line, &size->GroupSize);
  fprintf(line, ", .DynSharedMemory = %zu}", size->DynSharedMemory);
}

const TraceType trace_bool = {print_bool}, trace_32_bits = {print_32_bits},
                trace_64_bits = {print_64_bits}, trace_address = {print_address},
                trace_text = {print_text}, trace_dimensions = {print_dimensions},
                trace_launch_size = {print_launch_size};

static void print(FILE *line, const TraceType *type, const void *value) {
  if (type->print)
    type->print(line, value);
  else if (READ(uint32_t, value) < type->member_count)
    fputs(type->members[READ(uint32_t, value)].name, line);
  else
    print_32_bits(line, value);
}

static void print_argument(FILE *line, const TraceArgument *argument) {
  fprintf(line, ".%s = ", argument->name);
  print(line, argument->type, argument->value);
  const void *target = argument->pointee ? READ(const void *, argument->value) : NULL;
  if (!target) return;
  fputs(" (", line);
  print(line, argument->pointee, target);
  fputc(')', line);
}

static void print_outcome(FILE *line, ol_result_t result, const ol_code_location_t *location) {
  fprintf(line, ")-> %s", result ? trace_errc.members[result->Code].name : "OL_SUCCESS");
  if (location && location->FunctionName) fprintf(line, " in %s", location->FunctionName);
  if (location && location->SourceFile)
    fprintf(line, " at %s:%u:%u", location->SourceFile, location->LineNumber,
            location->ColumnNumber);
  if (result) fprintf(line, "\n     *Error Details* %s", result->Details);
  fputc('\n', line);
}

// The line is put together in memory, so that those of several threads do not mix.
void trace_call(const char *function, const TraceArgument *arguments, ol_result_t result,
                const ol_code_location_t *location) {
  char *text;
  size_t size;
  FILE *line = open_memstream(&text, &size);
  if (!line) return;
  fprintf(line, "---> %s(", function);
  for (const TraceArgument *argument = arguments; argument->name; argument++) {
    if (argument != arguments) fputs(", ", line);
    print_argument(line, argument);
  }
  print_outcome(line, result, location);
  if (fclose(line) == 0) fwrite(text, 1, size, stderr);
  free(text);
}
