// The one symbol through which the checker's probes reach it.
#include "base/export.h"
#include "observe/check/checker.h"
#include "openmp/abi/policy.h"

EXPORT const CheckLink *ferry_check_link(uint32_t version) {
  const CheckLink *link = checker_link();
  if (link && version != CHECK_LINK_VERSION)
    policy_abort(error_advise(error_new(ERROR_INVALID, "another release instrumented the program"),
                              "link it again with `--check`"));
  return link;
}
