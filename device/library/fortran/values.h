// Single values of the intrinsic types. Where the type is a constant, only its own code is left.
#pragma once

#include "device/library/fortran/descriptor.h"

// An integer has its value as a real too, and a logical is the integer 0 or 1.
typedef struct {
  int64_t integer;
  double real, imaginary;
} Number;

// The kinds that have entry points of their own, as X(name, C's type, code, more...).
#define INTEGER_KINDS(X, ...)                                                                      \
  X(1, int8_t, TYPE_INTEGER1, __VA_ARGS__)                                                         \
  X(2, int16_t, TYPE_INTEGER2, __VA_ARGS__)                                                        \
  X(4, int32_t, TYPE_INTEGER4, __VA_ARGS__)                                                        \
  X(8, int64_t, TYPE_INTEGER8, __VA_ARGS__)
#define REAL_KINDS(X, ...)                                                                         \
  X(4, float, TYPE_REAL4, __VA_ARGS__) X(8, double, TYPE_REAL8, __VA_ARGS__)
#define COMPLEX_KINDS(X, ...)                                                                      \
  X(4, float _Complex, TYPE_COMPLEX4, __VA_ARGS__) X(8, double _Complex, TYPE_COMPLEX8, __VA_ARGS__)

static inline bool is_integer(int type) { return type >= TYPE_INTEGER1 && type <= TYPE_INTEGER8; }
static inline bool is_complex(int type) { return type == TYPE_COMPLEX4 || type == TYPE_COMPLEX8; }
static inline bool is_single(int type) { return type == TYPE_REAL4 || type == TYPE_COMPLEX4; }

static inline bool is_logical(int type) {
  return type == TYPE_LOGICAL1 || (type >= TYPE_LOGICAL2 && type <= TYPE_LOGICAL8);
}

static inline bool is_character(int type) {
  return type == TYPE_CHARACTER1 || type == TYPE_CHARACTER2 || type == TYPE_CHARACTER4;
}

// Of an integer or a logical.
static inline int64_t load_integer(const void *at, size_t size) {
  return size == 1   ? *(const int8_t *)at
         : size == 2 ? *(const int16_t *)at
         : size == 4 ? *(const int32_t *)at
                     : *(const int64_t *)at;
}

static inline void store_integer(void *at, size_t size, int64_t value) {
  if (size == 1) *(int8_t *)at = (int8_t)value;
  if (size == 2) *(int16_t *)at = (int16_t)value;
  if (size == 4) *(int32_t *)at = (int32_t)value;
  if (size >= 8) *(int64_t *)at = value;
  if (size == 16) ((int64_t *)at)[1] = value < 0 ? -1 : 0;
}

static inline int64_t integer_at(const Descriptor *array, size_t index) {
  return load_integer(element_at(array, index), array->element_size);
}

static inline void set_integer_at(const Descriptor *array, size_t index, int64_t value) {
  store_integer(element_at(array, index), array->element_size, value);
}

// An absent mask selects everything.
static inline bool is_selected(const Descriptor *mask, size_t index) {
  return !mask || integer_at(mask, index);
}

// Of an integer or a logical.
static inline size_t size_of_type(int type) {
  if (type == TYPE_LOGICAL1) return 1;
  return is_logical(type) ? (size_t)2 << (type - TYPE_LOGICAL2)
                          : (size_t)1 << (type - TYPE_INTEGER1);
}

static INLINE Number load_number(const void *at, int type) {
  const float *floats = at;
  const double *doubles = at;
  if (type == TYPE_REAL4) return (Number){.real = floats[0]};
  if (type == TYPE_REAL8) return (Number){.real = doubles[0]};
  if (type == TYPE_COMPLEX4) return (Number){.real = floats[0], floats[1]};
  if (type == TYPE_COMPLEX8) return (Number){.real = doubles[0], doubles[1]};
  int64_t integer = load_integer(at, size_of_type(type));
  return is_logical(type) ? (Number){integer != 0} : (Number){integer, (double)integer};
}

static INLINE void store_number(void *at, int type, Number value) {
  if (is_single(type))
    *(float *)at = (float)value.real;
  else if (type == TYPE_REAL8 || type == TYPE_COMPLEX8)
    *(double *)at = value.real;
  else
    store_integer(at, size_of_type(type), value.integer);
  if (type == TYPE_COMPLEX4) ((float *)at)[1] = (float)value.imaginary;
  if (type == TYPE_COMPLEX8) ((double *)at)[1] = value.imaginary;
}

static INLINE Number number_at(const Descriptor *array, size_t index, int type) {
  return load_number(element_at(array, index), type);
}

// Integers wrap around.
static INLINE Number sum_of(Number a, Number b) {
  return (Number){(int64_t)((uint64_t)a.integer + (uint64_t)b.integer), a.real + b.real,
                  a.imaginary + b.imaginary};
}

static INLINE Number product_of(Number a, Number b, int type) {
  if (!is_complex(type))
    return (Number){(int64_t)((uint64_t)a.integer * (uint64_t)b.integer), a.real * b.real};
  return (Number){.real = a.real * b.real - a.imaginary * b.imaginary,
                  a.real * b.imaginary + a.imaginary * b.real};
}

// For the entry points that serve every kind. Those of one kind are missing for the others, which
// the link reports.
static inline void check_kind(int type, Source source) {
  if (is_integer(type) || is_logical(type) || is_character(type) || is_complex(type)) return;
  if (type != TYPE_REAL4 && type != TYPE_REAL8)
    fail_at(source, "it gave an intrinsic function an array of a kind that a GPU lacks",
            "use integers of up to 8 bytes, and reals of kind 4 or 8");
}
