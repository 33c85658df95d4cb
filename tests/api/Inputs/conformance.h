// What the parts of the conformance suite share. They use nothing but the API, and compile against
// Ferry's header or LLVM's.
#pragma once

#include <stdbool.h>

#include <OffloadAPI.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern ol_device_handle_t host, device, other_device; // the last may be NULL
extern const void *image;
extern size_t image_size;
extern bool runs_grids;
extern bool runs_kernels; // a driver's double does not

void check_that(bool holds, const char *what, const char *file, int line);
void check_code(ol_result_t result, ol_errc_t code, const char *what, const char *file, int line);

#define CHECK(condition) check_that(condition, #condition, __FILE__, __LINE__)
#define OK(call) check_code(call, OL_ERRC_SUCCESS, #call, __FILE__, __LINE__)
#define FAILS(code, call) check_code(call, OL_ERRC_##code, #call, __FILE__, __LINE__)

// The value of a property, whose size must be that of the type.
#define INFO(Kind, handle, property, Type)                                                         \
  ({                                                                                               \
    Type value_;                                                                                   \
    size_t size_ = 0;                                                                              \
    OK(olGet##Kind##InfoSize(handle, property, &size_));                                           \
    CHECK(size_ == sizeof value_);                                                                 \
    OK(olGet##Kind##Info(handle, property, sizeof value_, &value_));                               \
    value_;                                                                                        \
  })

void *allocate(ol_alloc_type_t type, size_t size);
ol_queue_handle_t new_queue(void);
// The word at a device address.
long peek(const void *address);

void test_devices(void);
void test_memory(void);
void test_queues(void);
void test_programs(void);
// The device is of no use afterwards.
void test_fault(void);
