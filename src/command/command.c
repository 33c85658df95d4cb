#include "command/command.h"

#include "base/log.h"

#include <stdlib.h>

_Noreturn void die(Error *error) {
  log_error("error", error, NULL);
  exit(EXIT_FAILURE);
}
