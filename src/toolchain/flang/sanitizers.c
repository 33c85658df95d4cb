#include "toolchain/flang/sanitizers.h"

#include "command/command.h"

#include <string.h>

static Words without(const Words *kinds, const Words *dropped) {
  Words left = {0};
  FOR_EACH (kind, kinds)
    if (!words_contain(dropped, *kind) && !words_contain(dropped, "all")) ADD(&left, *kind);
  return left;
}

static Words kinds_asked_for(const Words *words) {
  Words kinds = {0};
  FOR_EACH (word, words) {
    const char *wanted = word_after(*word, "-fsanitize=");
    const char *unwanted = word_after(*word, "-fno-sanitize=");
    Words dropped = {0};
    if (wanted) words_add_split(&kinds, wanted, ",");
    if (unwanted) words_add_split(&dropped, unwanted, ",");
    kinds = without(&kinds, &dropped);
  }
  return kinds;
}

Words sanitizers_options_for_opt(const Words *words) {
  Words kinds = kinds_asked_for(words), options = {0};
  FOR_EACH (kind, &kinds) {
    if (strcmp(*kind, "address") != 0 && strcmp(*kind, "thread") != 0 && strcmp(*kind, "leak") != 0)
      die(error_advise(
          error_new(ERROR_UNAVAILABLE, "flang cannot instrument Fortran for -fsanitize=%s", *kind),
          "give that to the C and C++ files and the link alone; Fortran can have address or "
          "thread"));
  }
  if (words_contain(&kinds, "address") && words_contain(&kinds, "thread"))
    die(error_advise(
        error_new(ERROR_INVALID, "the address and thread sanitizers cannot be combined"),
        "build the program once for each"));
  if (words_contain(&kinds, "address"))
    ADD(&options, "-passes=forceattrs,asan", "-force-attribute=sanitize_address");
  // Each team of a reduction loads the variable that others are writing, and ignores the value.
  if (words_contain(&kinds, "thread"))
    ADD(&options, "-passes=forceattrs,tsan-module,function(dce,tsan)",
        "-force-attribute=sanitize_thread");
  return options;
}
