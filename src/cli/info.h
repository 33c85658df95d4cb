// The facts that `ferry info` shows. They are gathered as JSON, from which the text is printed too.
#pragma once

#include "base/error.h"
#include "cli/json.h"

json_t *info_about_machine(void);
MUST_USE Error *info_about_program(const char *path, json_t **info);

// The machine on one screen.
void info_print_summary(const json_t *info);

// Adds "problem" and "remedy" to `object`, and frees `error`. Returns whether there was none.
bool info_note_problem(json_t *object, Error *error);
