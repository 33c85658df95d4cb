// Usage: conformance IMAGE [without-kernels]. It tests the first device that can run the image.
#include "conformance.h"

ol_device_handle_t host, device, other_device;
const void *image;
size_t image_size;
bool runs_grids, runs_kernels;
static _Atomic unsigned checks;

void check_that(bool holds, const char *what, const char *file, int line) {
  checks++;
  if (holds) return;
  fprintf(stderr, "%s:%d: %s is false\n", file, line, what);
  exit(1);
}

void check_code(ol_result_t result, ol_errc_t code, const char *what, const char *file, int line) {
  checks++;
  if (result ? result->Code == code && code && *result->Details : !code) return;
  fprintf(stderr, "%s:%d: %s gave %d (%s), not %d\n", file, line, what, result ? result->Code : 0,
          result ? result->Details : "success", code);
  exit(1);
}

void *allocate(ol_alloc_type_t type, size_t size) {
  void *address = NULL;
  OK(olMemAlloc(device, type, size, &address));
  return address;
}

ol_queue_handle_t new_queue(void) {
  ol_queue_handle_t queue = NULL;
  OK(olCreateQueue(device, &queue));
  return queue;
}

long peek(const void *address) {
  long word = -1;
  OK(olMemcpy(NULL, &word, host, address, device, sizeof word));
  return word;
}

static void read_image(const char *path) {
  enum { ROOM = 16 << 20 };
  FILE *file = fopen(path, "rb");
  void *bytes = malloc(ROOM);
  CHECK(file && bytes);
  image_size = fread(bytes, 1, ROOM, file);
  image = bytes;
  fclose(file);
}

static bool choose(ol_device_handle_t candidate, void *unused) {
  ol_platform_handle_t platform =
      INFO(Device, candidate, OL_DEVICE_INFO_PLATFORM, ol_platform_handle_t);
  if (INFO(Platform, platform, OL_PLATFORM_INFO_BACKEND, ol_platform_backend_t) ==
      OL_PLATFORM_BACKEND_HOST) {
    CHECK(!host);
    host = candidate;
  }
  bool fits = false;
  OK(olIsValidBinary(candidate, image, image_size, &fits));
  if (fits && !other_device) *(device ? &other_device : &device) = candidate;
  return true;
}

static void start_is_counted(void) {
  FAILS(UNINITIALIZED, olIterateDevices(choose, NULL));
  FAILS(UNINITIALIZED, olShutDown());
  OK(olInit());
  OK(olInitWithCodeLoc(&(ol_code_location_t){__func__, __FILE__, __LINE__, 1}));
  OK(olShutDown());
  OK(olIterateDevices(choose, NULL));
  CHECK(host && device && host != device);
}

static void set_flag(void *flag) { *(bool *)flag = true; }

static void the_last_user_leaves_nothing(void) {
  void *left = allocate(OL_ALLOC_TYPE_DEVICE, 100);
  ol_program_handle_t program;
  OK(olCreateProgram(device, image, image_size, &program));
  bool has_run = false;
  OK(olLaunchHostFunction(new_queue(), set_flag, &has_run));
  OK(olShutDown());
  CHECK(has_run);
  FAILS(UNINITIALIZED, olMemFree(left));
  OK(olInit());
  FAILS(NOT_FOUND, olMemFree(left));
  OK(olSyncQueue(new_queue()));
  OK(olShutDown());
}

int main(int argc, char **argv) {
  CHECK(argc > 1);
  read_image(argv[1]);
  runs_kernels = argc == 2;
  start_is_counted();
  runs_grids = INFO(Device, device, OL_DEVICE_INFO_MAX_WORK_GROUP_SIZE, uint32_t) > 1;
  if (argc > 2 && strcmp(argv[2], "fault") == 0) return test_fault(), 0;
  if (argc > 2 && strcmp(argv[2], "follow") == 0) return *(int *)allocate(OL_ALLOC_TYPE_DEVICE, 4);
  char name[256];
  OK(olGetDeviceInfo(device, OL_DEVICE_INFO_NAME, sizeof name, name));
  test_devices();
  test_memory();
  test_queues();
  test_programs();
  the_last_user_leaves_nothing();
  printf("%u checks passed on %s\n", checks, name);
}
