// What the host provides for an image's device code: memory for a heap, and a mailbox. A change to
// anything here or in mailbox.h needs a new SERVICES_VERSION.
//
// An image asks for a service by defining its mark: a local symbol that only the service's code
// refers to, so the linker leaves it out of an image that does not use that code.
#pragma once

#include <stdint.h>

#define SERVICES_SYMBOL "__ferry_services"
#define SERVICES_VERSION_SYMBOL "__ferry_services_version"
enum { SERVICES_VERSION = 1 };

// For AMD GPUs, whose driver has no malloc. The heap is a row of pages, each of 64 grains. A word
// for each page has a bit for each grain in use. All images on a device share it.
#define HEAP_MARK "__ferry_uses_heap"
enum { HEAP_GRAIN = 32, HEAP_PAGE = 64 * HEAP_GRAIN };

// Written by the host when it loads an image that has any mark.
typedef struct {
  uint64_t heap_bits; // the address of the words, which start at zero
  uint64_t heap_pages, heap_page_count;
  uint64_t mailbox; // the address of this image's own, in host memory
} Services;
_Static_assert(sizeof(Services) == 32, "the same on host and device");
