// Settings from the environment, as listed in options.def.
#pragma once

#include "base/error.h"

typedef enum { OPTION_FLAG, OPTION_NUMBER, OPTION_SIZE, OPTION_TEXT } OptionKind;

typedef bool OptionFLAG;
typedef uint32_t OptionNUMBER;
typedef uint64_t OptionSIZE;
typedef const char *OptionTEXT; // NULL when unset

typedef struct {
#define OPTION(field, kind, ...) Option##kind field;
#include "base/options.def"
#undef OPTION
} Options;

typedef struct {
  const char *variable, *fallback, *meaning;
  OptionKind kind;
  size_t offset; // in Options
  uint32_t most; // of a NUMBER; 0 if any will do
} OptionRow;

extern const OptionRow option_rows[];
extern const size_t option_row_count;

// Constant once options_load has run, which src/openmp/abi sees to before anything else.
extern Options options;

// Reads the environment. A bad value leaves the default. It and a misspelt name go to `complain`,
// which owns the error.
void options_load(void (*complain)(Error *));

// Stores `value` in the row's field of `into`. Letter case and the spaces around it do not matter.
MUST_USE Error *option_parse(const OptionRow *row, const char *value, Options *into);

// As option_parse reads a NUMBER. Allocates nothing.
bool option_read_number(const char *value, uint32_t *number);
