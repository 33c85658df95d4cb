// An interop object. It has a stream to itself, which the program may hand to any library.
#pragma once

#include "openmp/target.h"

// omp_interop_property_t, negated.
enum {
  RUNTIME_ID = 1,
  RUNTIME_NAME,
  VENDOR,
  VENDOR_NAME,
  DEVICE_NUMBER,
  PLATFORM,
  DEVICE,
  CONTEXT,
  STREAM,
  PROPERTY_END
};

// omp_interop_rc_t. Those about a type also serve as its name.
typedef enum {
  NO_VALUE = 1,
  SUCCESS = 0,
  EMPTY = -1,
  OUT_OF_RANGE = -2,
  IS_INTEGER = -3,
  IS_POINTER = -4,
  IS_STRING = -5,
  OTHER = -6,
} Outcome;

typedef struct {
  Outcome type; // SUCCESS if there is no value
  intptr_t bits;
  const char *type_name;
} Property;

typedef struct {
  Device *device;
  Stream *stream;
  Property properties[PROPERTY_END];
} Interop;

// Fills in the properties. The object has its stream already.
void interop_describe(const Target *target, Interop *object);
