// Short ways to say things to jansson.
#pragma once

#include "base/util.h"

#include <jansson.h>

// Bytes that are not UTF-8 become question marks.
json_t *json_of_text(const char *text);

static inline json_t *json_of_count(uint64_t count) {
  return json_integer((json_int_t)MIN(count, INT64_MAX));
}

// NULL and 0 if the key is absent.
static inline const char *text_at(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}
static inline uint64_t count_at(const json_t *object, const char *key) {
  return (uint64_t)json_integer_value(json_object_get(object, key));
}

// `item` is each element of the array at `key` in turn.
#define EACH_IN(object, key, item)                                                                 \
  for (size_t item##_index = 0;                                                                    \
       ((item) = json_array_get(json_object_get(object, key), item##_index)); item##_index++)
