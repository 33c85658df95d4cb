#include "offload_api/lifetime.h"

#include "offload_api/implementation.h"
#include "offload_api/program.h"
#include "runtime/memory/allocations.h"
#include "runtime/stream/queue.h"

atomic_uint ol_user_count;

// So that a new user does not start while the last one's things are being destroyed.
static Lock lock = LOCK(OFFLOAD_USERS);

ol_result_t ol_init(void) {
  HOLD(&lock);
  ol_user_count++;
  return OL_SUCCESS;
}

// Devices stay open, since OpenMP and other libraries share them.
ol_result_t ol_shut_down(void) {
  HOLD(&lock);
  REFUSE_IF(!ol_user_count, OL_ERRC_UNINITIALIZED, "another thread has shut the API down");
  if (--ol_user_count) return OL_SUCCESS;
  queues_destroy_all(API_OFFLOAD);
  Error *error = ol_destroy_all_programs();
  return result_of(error_first(error, allocations_free_all(NULL, &OL_CALL("olShutDown"))));
}
