#include "offload_api/answer.h"

#include <string.h>

ol_result_t answer_set(Answer *answer, const void *value, size_t size) {
  memcpy(answer->bytes, value, answer->size = size);
  return OL_SUCCESS;
}

ol_result_t answer_set_text(Answer *answer, const char *text) {
  Text cut = text_format("%s", text);
  return answer_set(answer, cut.chars, strlen(cut.chars) + 1);
}

ol_result_t answer_give_size(const Answer *answer, size_t *size) {
  *size = answer->size;
  return OL_SUCCESS;
}

ol_result_t answer_give(const Answer *answer, size_t room, void *value) {
  if (room < answer->size)
    return result_new(OL_ERRC_INVALID_SIZE, "the value takes %zu bytes, and there is room for %zu",
                      answer->size, room);
  memcpy(value, answer->bytes, answer->size);
  return OL_SUCCESS;
}
