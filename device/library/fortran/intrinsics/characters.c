// Comparisons of strings, and ADJUSTL, ADJUSTR, TRIM, REPEAT, INDEX, SCAN and VERIFY.
#include "device/library/fortran/strings.h"

static size_t trimmed_length(String string) {
  while (string.length && character_at(string, string.length - 1) == ' ') string.length--;
  return string.length;
}

static size_t leading_blanks(String string) {
  size_t count = 0;
  while (count < string.length && character_at(string, count) == ' ') count++;
  return count;
}

static void allocate_in_shape_of(Descriptor *result, const Descriptor *model) {
  for (int d = 0; d < model->rank; d++) set_extent(result, d, extent_of(model, d));
  allocate_elements(result);
}

// A shift to the right wraps around to the places beyond the end, which hold blanks.
static void adjust(Descriptor *result, const Descriptor *strings, bool to_right) {
  take_type(result, strings);
  allocate_in_shape_of(result, strings);
  for (size_t n = 0; n < element_count(strings); n++) {
    String from = string_at(strings, n), to = string_at(result, n);
    size_t shift = to_right ? trimmed_length(from) - from.length : leading_blanks(from);
    for (size_t i = 0; i < to.length; i++) set_character(to, i, character_at(from, i + shift));
  }
}

void ENTRY(Adjustl)(Descriptor *result, const Descriptor *strings, SOURCE_PARAMETERS) {
  adjust(result, strings, false);
}

void ENTRY(Adjustr)(Descriptor *result, const Descriptor *strings, SOURCE_PARAMETERS) {
  adjust(result, strings, true);
}

static void repeat(Descriptor *result, String string, size_t copies) {
  size_t size = string.length * string.kind;
  result->element_size = size * copies;
  allocate_elements(result);
  for (size_t i = 0; i < copies; i++) copy_bytes(result->base + i * size, string.start, size);
}

void ENTRY(Trim)(Descriptor *result, const Descriptor *from, SOURCE_PARAMETERS) {
  String string = string_at(from, 0);
  string.length = trimmed_length(string);
  repeat(result, string, 1);
}

void ENTRY(Repeat)(Descriptor *result, const Descriptor *from, int64_t copies, SOURCE_PARAMETERS) {
  if (copies < 0) fail_at(SOURCE, "the NCOPIES of REPEAT is negative", NULL);
  repeat(result, string_at(from, 0), (size_t)copies);
}

typedef enum { SUBSTRING, MEMBER, STRANGER } Goal;

static INLINE bool is_found_at(Goal goal, String string, size_t place, String other) {
  for (size_t i = 0; i < other.length; i++) {
    if (goal == SUBSTRING && character_at(string, place + i) != character_at(other, i))
      return false;
    if (goal != SUBSTRING && character_at(string, place) == character_at(other, i))
      return goal == MEMBER;
  }
  return goal != MEMBER;
}

// Returns a position that counts from 1, or 0.
static INLINE size_t find(Goal goal, String string, String other, bool is_backward) {
  size_t width = goal == SUBSTRING ? other.length : 1;
  for (size_t i = 0; i + width <= string.length; i++) {
    size_t place = is_backward ? string.length - width - i : i;
    if (is_found_at(goal, string, place, other)) return place + 1;
  }
  return 0;
}

static void find_each(Goal goal, Descriptor *result, const Descriptor *strings,
                      const Descriptor *others, const Descriptor *back, int kind) {
  set_integer_type(result, kind);
  allocate_in_shape_of(result, strings->rank ? strings : others->rank || !back ? others : back);
  for (size_t n = 0; n < element_count(result); n++) {
    size_t place =
        find(goal, string_at(strings, n), string_at(others, n), back && integer_at(back, n));
    set_integer_at(result, n, (int64_t)place);
  }
}

#define SEARCH_OF_KIND(name, goal, kind)                                                           \
  size_t ENTRY(name##kind)(char *string, size_t length, char *other, size_t other_length,          \
                           bool back) {                                                            \
    return find(goal, (String){string, length, kind}, (String){other, other_length, kind}, back);  \
  }
#define SEARCH(name, goal)                                                                         \
  SEARCH_OF_KIND(name, goal, 1)                                                                    \
  SEARCH_OF_KIND(name, goal, 2)                                                                    \
  SEARCH_OF_KIND(name, goal, 4)                                                                    \
  void ENTRY(name)(Descriptor * result, const Descriptor *strings, const Descriptor *others,       \
                   const Descriptor *back, int kind, SOURCE_PARAMETERS) {                          \
    find_each(goal, result, strings, others, back, kind);                                          \
  }
SEARCH(Index, SUBSTRING)
SEARCH(Scan, MEMBER)
SEARCH(Verify, STRANGER)

#define COMPARISON(kind)                                                                           \
  int ENTRY(CharacterCompareScalar##kind)(char *a, char *b, size_t a_length, size_t b_length) {    \
    return compare_strings((String){a, a_length, kind}, (String){b, b_length, kind});              \
  }
COMPARISON(1)
COMPARISON(2)
COMPARISON(4)
