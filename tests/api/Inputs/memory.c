#include "conformance.h"

static void an_allocation_is_known_by_any_of_its_bytes(ol_alloc_type_t type) {
  char *start = allocate(type, 1000);
  CHECK(INFO(Mem, start + 999, OL_MEM_INFO_BASE, void *) == start);
  CHECK(INFO(Mem, start + 1, OL_MEM_INFO_SIZE, size_t) == 1000);
  CHECK(INFO(Mem, start, OL_MEM_INFO_TYPE, ol_alloc_type_t) == type);
  CHECK(INFO(Mem, start, OL_MEM_INFO_DEVICE, ol_device_handle_t) == device);
  if (type != OL_ALLOC_TYPE_DEVICE) {
    *(long *)start = 77;
    CHECK(peek(start) == 77);
  }
  size_t size;
  FAILS(NOT_FOUND, olGetMemInfoSize(start + 1000, OL_MEM_INFO_SIZE, &size));
  FAILS(NOT_FOUND, olMemFree(start + 1));
  OK(olMemFree(start));
  FAILS(NOT_FOUND, olMemFree(start));
}

// Through two places on the device, one on another if there is one, and back.
static void copies_arrive(ol_queue_handle_t queue, size_t size) {
  unsigned char *sent = malloc(size), *received = calloc(size, 1);
  for (size_t i = 0; i < size; i++) sent[i] = (unsigned char)(i * 31 + i / 251 + 1);
  ol_device_handle_t last = other_device ? other_device : device;
  void *first = allocate(OL_ALLOC_TYPE_DEVICE, size),
       *second = allocate(OL_ALLOC_TYPE_DEVICE, size), *third;
  OK(olMemAlloc(last, OL_ALLOC_TYPE_DEVICE, size, &third));
  OK(olMemcpy(queue, first, device, sent, host, size));
  OK(olMemcpy(queue, second, device, first, device, size));
  OK(olMemcpy(queue, third, last, second, device, size));
  OK(olMemcpy(queue, received, host, third, last, size));
  OK(olMemcpy(queue, first, device, sent, host, 0));
  if (queue) OK(olSyncQueue(queue));
  CHECK(memcmp(sent, received, size) == 0);
  OK(olMemFree(first));
  OK(olMemFree(second));
  OK(olMemFree(third));
  free(sent), free(received);
}

static void a_fill_keeps_to_its_range(ol_queue_handle_t queue, size_t pattern_size, size_t copies) {
  size_t size = pattern_size * copies;
  unsigned char *pattern = malloc(pattern_size), *seen = malloc(size + 2);
  char *start = allocate(OL_ALLOC_TYPE_DEVICE, size + 2);
  for (size_t i = 0; i < pattern_size; i++) pattern[i] = (unsigned char)(i % 200 + 1);
  OK(olMemFill(queue, start, 1, "\xff", size + 2));
  OK(olMemFill(queue, start + 1, pattern_size, pattern, size));
  memset(pattern, 0, pattern_size);
  if (queue) OK(olSyncQueue(queue));
  OK(olMemcpy(NULL, seen, host, start, device, size + 2));
  size_t right = 0;
  while (right < size && seen[1 + right] == right % pattern_size % 200 + 1) right++;
  CHECK(right == size && seen[0] == 0xff && seen[size + 1] == 0xff);
  OK(olMemFree(start));
  free(pattern), free(seen);
}

static void registered_ranges_nest(void) {
  long *buffer = calloc(8192, sizeof(long)), *on_device = allocate(OL_ALLOC_TYPE_DEVICE, 8);
  void *pinned, *inner;
  OK(olMemRegister(device, buffer, 4096 * sizeof(long), 0, &pinned));
  OK(olMemRegister(device, buffer + 8, 8, 0, &inner));
  FAILS(INVALID_ARGUMENT, olMemRegister(device, buffer + 4095, 16, 0, &(void *){0}));
  buffer[8] = 88;
  OK(olMemcpy(NULL, on_device, device, inner, host, 8));
  CHECK(peek(on_device) == 88);
  OK(olMemUnregister(device, buffer + 8));
  OK(olMemUnregister(device, buffer));
  FAILS(INVALID_ARGUMENT, olMemUnregister(device, buffer));
  FAILS(INVALID_SIZE, olMemRegister(device, buffer, 0, 0, &pinned));
  FAILS(INVALID_NULL_POINTER, olMemRegister(device, NULL, 8, 0, &pinned));
  OK(olMemFree(on_device));
  free(buffer);
}

static void bad_requests_are_refused(ol_queue_handle_t queue) {
  char *start = allocate(OL_ALLOC_TYPE_DEVICE, 64), here[128] = "text", there[8];
  void *address;
  FAILS(INVALID_SIZE, olMemAlloc(device, OL_ALLOC_TYPE_DEVICE, 0, &address));
  FAILS(OUT_OF_RESOURCES, olMemAlloc(device, OL_ALLOC_TYPE_DEVICE, SIZE_MAX, &address));
  FAILS(INVALID_ENUMERATION, olMemAlloc(device, OL_ALLOC_TYPE_LAST, 8, &address));
  FAILS(INVALID_NULL_HANDLE, olMemAlloc(NULL, OL_ALLOC_TYPE_DEVICE, 8, &address));
  FAILS(INVALID_NULL_POINTER, olMemAlloc(device, OL_ALLOC_TYPE_DEVICE, 8, NULL));
  FAILS(INVALID_NULL_POINTER, olMemFree(NULL));
  FAILS(INVALID_SIZE, olMemcpy(NULL, start + 1, device, here, host, 64));
  FAILS(INVALID_SIZE, olMemcpy(queue, here, host, start, device, SIZE_MAX));
  FAILS(INVALID_NULL_HANDLE, olMemcpy(NULL, start, NULL, here, host, 8));
  FAILS(INVALID_NULL_POINTER, olMemcpy(NULL, start, device, NULL, host, 8));
  FAILS(INVALID_ARGUMENT, olMemcpy(queue, there, host, here, host, 8));
  OK(olMemcpy(NULL, there, host, here, host, 8));
  CHECK(strcmp(there, "text") == 0);
  FAILS(INVALID_SIZE, olMemFill(queue, start, 3, here, 64));
  FAILS(INVALID_SIZE, olMemFill(queue, start, 0, here, 64));
  FAILS(INVALID_SIZE, olMemFill(queue, start, 1, here, 65));
  FAILS(INVALID_NULL_POINTER, olMemFill(queue, start, 1, NULL, 64));
  FAILS(NOT_FOUND, olMemFill(NULL, there, 1, here, 8));
  OK(olMemFree(start));
}

void test_memory(void) {
  static const size_t fills[][2] = {{1, 1000}, {4, 1}, {3, 1001}, {16, 70000}, {300000, 3}, {8, 0}};
  ol_queue_handle_t queues[] = {NULL, new_queue()};
  for (ol_alloc_type_t type = 0; type < OL_ALLOC_TYPE_LAST; type++)
    an_allocation_is_known_by_any_of_its_bytes(type);
  for (int q = 0; q < 2; q++) {
    copies_arrive(queues[q], 1);
    copies_arrive(queues[q], 300001);
    for (size_t i = 0; i < sizeof fills / sizeof *fills; i++)
      a_fill_keeps_to_its_range(queues[q], fills[i][0], fills[i][1]);
  }
  copies_arrive(queues[1], 17 << 20);
  registered_ranges_nest();
  bad_requests_are_refused(queues[1]);
  OK(olDestroyQueue(queues[1]));
}
