#include "observe/raw_profile.h"

#include <string.h>

// It has one of the types below, by the library's format. Each array is given by its start and its
// end, and 0 is success.
__attribute__((weak)) void __llvm_write_custom_profile(void);

typedef int Writer(const char *triple, const char *records, const char *records_end,
                   const char *counters, const char *counters_end, const char *names,
                   const char *names_end, const uint64_t *version_word);
typedef int WriterWithUniform(const char *triple, const char *records, const char *records_end,
                              const char *counters, const char *counters_end, const char *uniform,
                              const char *uniform_end, const char *names, const char *names_end,
                              const uint64_t *version_word);

// The library wants these arrays in one block of memory, in this order.
typedef struct {
  char *counters, *records, *names;
} Sections;

// In a raw profile, each offset counts from its own record.
static void append(Sections *end, const Tally *tally, const RawFormat *format) {
  for (size_t i = 0; i < tally->function_count; i++) {
    CountedFunction function = tally->functions[i];
    function.counter_offset += end->counters - end->records;
    memcpy(end->records, &function, offsetof(CountedFunction, unused_addresses));
    memcpy(end->records + format->counter_count_at, &function.counter_count,
           sizeof function.counter_count);
    end->records += format->record_size;
  }
  end->counters = mempcpy(end->counters, tally->counters, tally->counter_count * sizeof(uint64_t));
  end->names = mempcpy(end->names, tally->names, tally->names_size);
}

static int call_library(const char *triple, Sections start, Sections end, const RawFormat *format,
                        uint64_t version_word) {
  // Through a variable, since gcc warns of a direct call by another type.
  void (*volatile writer)(void) = __llvm_write_custom_profile;
  if (format->has_uniform_counters)
    return ((WriterWithUniform *)writer)(triple, start.records, end.records, start.counters,
                                         end.counters, NULL, NULL, start.names, end.names,
                                         &version_word);
  return ((Writer *)writer)(triple, start.records, end.records, start.counters, end.counters,
                            start.names, end.names, &version_word);
}

Error *raw_profile_write(const Tallies *tallies, const char *triple, const RawFormat *format,
                         uint64_t version_word) {
  if (!__llvm_write_custom_profile)
    return error_advise(error_new(ERROR_UNAVAILABLE, "the program lacks clang's profile library"),
                        "link the executable with --pgo too");
  size_t counters_size = 0, records_size = 0, names_size = 0;
  FOR_EACH (tally, tallies) {
    if (strcmp(tally->triple, triple) != 0) continue;
    counters_size += tally->counter_count * sizeof(uint64_t);
    records_size += tally->function_count * format->record_size;
    names_size += tally->names_size;
  }
  char *block = calloc(1, counters_size + records_size + names_size + 1);
  if (!block) return error_out_of_host_memory();
  const Sections start = {block, block + counters_size, block + counters_size + records_size};
  Sections end = start;
  FOR_EACH (tally, tallies) {
    if (strcmp(tally->triple, triple) == 0) append(&end, tally, format);
  }
  int failed = call_library(triple, start, end, format, version_word);
  free(block);
  if (!failed) return NULL;
  return error_advise(error_new(ERROR_UNAVAILABLE, "their file cannot be written"),
                      "set LLVM_PROFILE_FILE to a path in a folder that you may write to");
}
