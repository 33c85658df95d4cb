// The value of a property, which serves both the call that asks for it and the one for its size.
#pragma once

#include "base/text.h"
#include "offload_api/result.h"

typedef struct {
  size_t size;
  char bytes[sizeof(Text)];
} Answer;

// These yield OL_SUCCESS.
#define ANSWER(answer, Type, ...) answer_set(answer, &(Type){__VA_ARGS__}, sizeof(Type))
ol_result_t answer_set(Answer *answer, const void *value, size_t size);
ol_result_t answer_set_text(Answer *answer, const char *text);
ol_result_t answer_give_size(const Answer *answer, size_t *size);

ol_result_t answer_give(const Answer *answer, size_t room, void *value);
