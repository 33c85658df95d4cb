#include "command/words.h"

#include "base/text.h"
#include "command/command.h"

#include <stdio.h>
#include <string.h>

void words_add_all(Words *words, const char *const *list) {
  for (; *list; list++) require(VECTOR_PUSH(words, *list));
}

void words_append(Words *words, const Words *more) {
  FOR_EACH (word, more) ADD(words, *word);
}

bool words_contain(const Words *words, const char *word) {
  FOR_EACH (member, words) {
    if (strcmp(*member, word) == 0) return true;
  }
  return false;
}

void words_add_once(Words *words, const char *word) {
  if (!words_contain(words, word)) ADD(words, word);
}

void words_add_split(Words *words, const char *text, const char *separators) {
  char *rest = string_format("%s", text);
  for (char *part; (part = strsep(&rest, separators));)
    if (*part) ADD(words, part);
}

char *words_join(const Words *words, const char *separator) {
  char *joined;
  size_t length;
  FILE *stream = open_memstream(&joined, &length);
  if (!stream) die(error_out_of_host_memory());
  FOR_EACH (word, words) fprintf(stream, "%s%s", word == words->items ? "" : separator, *word);
  if (fclose(stream) != 0) die(error_out_of_host_memory());
  return joined;
}

char *const *words_as_argv(Words *words) {
  require(VECTOR_PUSH(words, NULL));
  words->count--;
  return (char *const *)words->items;
}

const char *word_after(const char *word, const char *prefix) {
  return text_starts_with(word, prefix) ? word + strlen(prefix) : NULL;
}

const char *words_last_after(const Words *words, const char *prefix) {
  const char *rest = NULL;
  for (size_t i = words->count; !rest && i-- > 0;) rest = word_after(words->items[i], prefix);
  return rest;
}
