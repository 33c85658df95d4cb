// A summary's figures in words and units, for people.
#pragma once

#include "cli/json.h"

enum { WIDEST_CELL = 44 };

// An array of {title, columns: [{heading, is_text, is_brief}], rows: [[{text, value}]]}, with no
// empty table or column.
json_t *tables_of(const json_t *summary);
// An array of [label, text].
json_t *tables_headline(const json_t *summary);
