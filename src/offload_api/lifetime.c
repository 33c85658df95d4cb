#include "offload_api/lifetime.h"

#include "base/log.h"
#include "offload_api/implementation.h"
#include "offload_api/program.h"
#include "platform/library.h"
#include "releases/release.h"
#include "runtime/memory/allocations.h"
#include "runtime/stream/queue.h"

atomic_uint ol_user_count;

// So that a new user does not start while the last one's things are being destroyed.
static Lock lock = LOCK(OFFLOAD_USERS);

#define LLVM_LIBRARY "libLLVMOffload.so."

// Under `ferry run`, Ferry gets the calls that were meant for any release of LLVM's library.
static Error *check_linked_release(void) {
  const char *version = library_loaded_after(LLVM_LIBRARY);
  const Release *release = version ? release_of_soname(version) : NULL;
  if (!version || (release && release->has_offload_api)) return NULL;
  return error_advise(error_new(ERROR_UNAVAILABLE,
                                "cannot take the place of " LLVM_LIBRARY
                                "%s, whose functions have other parameters",
                                version),
                      "rebuild the program with Ferry's OffloadAPI.h, which is that of LLVM %u, or "
                      "run it without Ferry",
                      NEWEST_RELEASE_THAT(has_offload_api)->number);
}

ol_result_t ol_init(void) {
  // The check takes a lock of the dynamic linker's, which a child of fork may find taken.
  static bool is_checked;
  HOLD(&lock);
  Error *mismatch = is_checked ? NULL : check_linked_release();
  if (mismatch) {
    log_error("error", mismatch, NULL);
    return result_of(mismatch);
  }
  is_checked = true;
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
