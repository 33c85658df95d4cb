// flang's descriptors, and how a kernel has the host's Fortran library carry out a statement.
//
// A statement is a sequence of steps: one that begins it, and then its specifiers and items. It
// goes to the host whole, as the blob of MAIL_FORTRAN, so its output stays whole too. The host
// writes results over the steps' own bytes, and replies with as much of the blob as is asked for.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  int64_t lower_bound, extent, stride; // the last in bytes
} FortranDimension;

// ISO_Fortran_binding.h's CFI_cdesc_t.
#define DESCRIPTOR_HEAD                                                                            \
  char *base;                                                                                      \
  size_t element_size;                                                                             \
  int32_t version;                                                                                 \
  uint8_t rank;                                                                                    \
  int8_t type;                                                                                     \
  uint8_t attribute, extra

typedef struct {
  DESCRIPTOR_HEAD;
  FortranDimension dimensions[];
} FortranArray;

enum { DESCRIPTOR_VERSION = 20240719 };

// The codes of a descriptor's type. Those of one category follow each other by size.
enum {
  TYPE_UNLIMITED = -1,
  TYPE_INTEGER1 = 7,
  TYPE_INTEGER2,
  TYPE_INTEGER4,
  TYPE_INTEGER8,
  TYPE_INTEGER16,
  TYPE_LOGICAL2 = 13,
  TYPE_LOGICAL4,
  TYPE_LOGICAL8,
  TYPE_REAL2 = 25,
  TYPE_REAL3,
  TYPE_REAL4,
  TYPE_REAL8,
  TYPE_REAL10,
  TYPE_REAL16 = 31,
  TYPE_COMPLEX2,
  TYPE_COMPLEX3,
  TYPE_COMPLEX4,
  TYPE_COMPLEX8,
  TYPE_LOGICAL1 = 39,
  TYPE_CHARACTER1,
  TYPE_DERIVED = 42,
  TYPE_CHARACTER2,
  TYPE_CHARACTER4,
  TYPE_UNSIGNED1,
  TYPE_UNSIGNED16 = 49,
};

// The functions of the host's library that serve kernels, without their prefix _FortranA. The
// table of that name has their addresses in this order, and an offload entry with that flag.
#define FORTRAN_LIBRARY_SYMBOL "__ferry_fortran_library"
enum { ENTRY_FORTRAN_LIBRARY = 0x1000 };
// clang-format off
#define FORTRAN_LIBRARY(X)                                                                         \
  X(StopStatement) X(StopStatementText) X(feclearexcept)                                                      \
  X(ioBeginExternalListOutput) X(ioBeginUnformattedOutput) X(ioBeginFlush) X(ioBeginRewind)        \
  X(ioBeginBackspace) X(ioBeginEndfile) X(ioBeginExternalFormattedOutput)                          \
  X(ioBeginInternalArrayListOutput) X(ioBeginInternalArrayListInput)                               \
  X(ioBeginInternalArrayFormattedOutput) X(ioBeginInternalArrayFormattedInput)                     \
  X(ioEnableHandlers) X(ioSetAdvance) X(ioSetBlank) X(ioSetDecimal) X(ioSetDelim) X(ioSetPad)      \
  X(ioSetRound) X(ioSetSign) X(ioSetPos) X(ioSetRec) X(ioOutputDescriptor) X(ioInputDescriptor)    \
  X(ioGetIoMsg) X(ioEndIoStatement)
// clang-format on

// A step calls one of those, or gives the one that begins the statement an argument.
typedef enum {
#define STEP_FOR(name) STEP_##name,
  FORTRAN_LIBRARY(STEP_FOR)
#undef STEP_FOR
      FORTRAN_FUNCTION_COUNT,
  STEP_SOURCE = FORTRAN_FUNCTION_COUNT, // the number is the line, and the bytes the file's name
  STEP_FORMAT,
} StepKind;

// The bits of the number of STEP_ioEnableHandlers.
enum { HAS_IOSTAT = 1, HAS_ERR = 2, HAS_END = 4, HAS_EOR = 8, HAS_IOMSG = 16 };
// The bits of the second number of MAIL_FORTRAN_STOP.
enum { IS_ERROR_STOP = 1, IS_QUIET_STOP = 2, STOP_HAS_TEXT = 4 };

// The bytes of its elements follow it, padded to its own alignment.
typedef struct {
  _Alignas(16) int32_t kind;
  int32_t type;
  int64_t number; // a unit, a position
  uint64_t element_size, count;
} FortranStep;

static inline size_t fortran_step_size(size_t bytes) {
  return sizeof(FortranStep) +
         (bytes + _Alignof(FortranStep) - 1) / _Alignof(FortranStep) * _Alignof(FortranStep);
}

// What a kernel has allocated of one mapped variable: see flang/allocations/mapped_allocations.c.
typedef struct {
  uint64_t balance; // the sum of the addresses that were allocated, less those deallocated
  const char *variable;
  const char *file; // of the statement that allocated last
  int32_t line, has_given_up;
} FortranWatch;
