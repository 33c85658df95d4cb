// What LLVM 22's runtime exports, though no compiler calls it.
// RUN: %cc %s -o %t && %run %t
#include "check.h"

#include <stdint.h>

typedef struct {
  uint32_t version, flags;
  int32_t thread;
} Context;

enum { IMPLICIT = 1, NOWAIT = 2, TARGETSYNC = 1 };

void __tgt_rtl_init(void), __tgt_rtl_deinit(void), __tgt_init_all_rtls(void);
int __tgt_print_device_info(int64_t device);
void *__tgt_interop_get(void *ident, int32_t type, int64_t device, int32_t count, void *preferences,
                        Context *context, void *dependences);
int __tgt_interop_use60(void *ident, void *object, Context *context, void *dependences);
int __tgt_interop_release(void *ident, void *object, Context *context, void *dependences);
int ompx_interop_add_completion_callback(void *object, void (*run)(void *, void *), void *data);
void __tgt_target_sync(void *ident, int thread, void *task, void *event);

static void count_call(void *object, void *calls) {
  CHECK_EQUAL(omp_get_interop_int(object, omp_ipr_device_num, NULL), 0);
  ++*(int *)calls;
}

static void explicit_object(void) {
  int calls = 0;
  void *object = __tgt_interop_get(NULL, TARGETSYNC, -1, 0, NULL, &(Context){0}, NULL);
  CHECK_EQUAL(ompx_interop_add_completion_callback(object, count_call, &calls), 0);
  CHECK_EQUAL(calls, 0);
  CHECK_EQUAL(__tgt_interop_use60(NULL, object, &(Context){0}, NULL), 0);
  CHECK_EQUAL(calls, 1);
  ompx_interop_add_completion_callback(object, count_call, &calls);
  CHECK_EQUAL(__tgt_interop_release(NULL, object, &(Context){0, NOWAIT}, NULL), 0);
#pragma omp taskwait
  CHECK_EQUAL(calls, 2);
  CHECK(__tgt_interop_use60(NULL, NULL, &(Context){0}, NULL));
}

static void implicit_objects(void) {
  int calls = 0;
  Context mine = {0, IMPLICIT, 0}, other = {0, IMPLICIT, 1};
  void *object = __tgt_interop_get(NULL, TARGETSYNC, 0, 0, NULL, &mine, NULL);
  CHECK(object && object == __tgt_interop_get(NULL, TARGETSYNC, 0, 0, NULL, &mine, NULL));
  CHECK(object != __tgt_interop_get(NULL, TARGETSYNC, 0, 0, NULL, &other, NULL));
  ompx_interop_add_completion_callback(object, count_call, &calls);
  __tgt_target_sync(NULL, other.thread, NULL, NULL);
  CHECK_EQUAL(calls, 0);
  __tgt_target_sync(NULL, mine.thread, NULL, NULL);
  CHECK_EQUAL(calls, 1);
}

static void all_devices(void) {
  __tgt_init_all_rtls();
  int last = omp_get_num_devices() - 1;
  void *memory = omp_target_alloc(8, last);
  CHECK(memory);
  omp_target_free(memory, last);
  CHECK(__tgt_print_device_info(last) && !__tgt_print_device_info(last + 1));
}

int main(void) {
  __tgt_rtl_init();
  explicit_object();
  implicit_objects();
  all_devices();
  __tgt_rtl_deinit();
  return verdict();
}
