// Lists of strings, such as command lines. A list borrows its strings.
#pragma once

#include "base/vector.h"

typedef VECTOR(const char *) Words;

#define ADD(words, ...) words_add_all(words, (const char *const[]){__VA_ARGS__, NULL})

// `list` ends with NULL.
void words_add_all(Words *words, const char *const *list);
void words_append(Words *words, const Words *more);
bool words_contain(const Words *words, const char *word);
void words_add_once(Words *words, const char *word);
// Adds the non-empty parts of `text` between any of the `separators`.
void words_add_split(Words *words, const char *text, const char *separators);
char *words_join(const Words *words, const char *separator);
// The list with a NULL after its last word, as exec wants it.
char *const *words_as_argv(Words *words);

// `word` without `prefix`, or NULL if it does not start so.
const char *word_after(const char *word, const char *prefix);
// The same for the last word that starts so.
const char *words_last_after(const Words *words, const char *prefix);
