#include "toolchain/verbose_link.h"

#include "command/response_file.h"
#include "command/system.h"
#include "toolchain/command_line.h"

#include <stdio.h>
#include <string.h>

static const char for_the_wrapper[] =
    "-- --ferry-* --device-* --offload-* --should-extract=* --host-triple=* --cuda-path=* "
    "--wrapper-* --linker-path=* --opt-level=* --pass-remarks* --clang-backend --verbose";

// Each link of Ferry's adds these anew, for its own devices and compiler.
static bool is_ferrys(const char *word) {
  return is_one_of(word, "-lferry* -lomptarget*") ||
         word_after(word, string_format("-L%s", support_folder()));
}

static void show_as_hosts_link(Bytes wrapper_line) {
  Words words = {0};
  require(response_file_read(wrapper_line, &words));
  const char *linker = words_last_after(&words, "--linker-path=");
  fprintf(stderr, " \"%s\"", linker ? linker : "ld");
  for (size_t i = 1; i < words.count; i++) {
    const char *word = words.items[i];
    if (!is_one_of(word, for_the_wrapper) && !is_ferrys(word))
      fprintf(stderr, strchr(word, ' ') ? " \"%s\"" : " %s", word);
  }
  fputc('\n', stderr);
}

int verbose_link_run(Words *command) {
  char *messages;
  bool succeeded = program_succeeds_quietly(command, &messages);
  const char *wrapper = messages ? strstr(messages, "/clang-linker-wrapper\" ") : NULL;
  if (succeeded && wrapper) {
    while (wrapper > messages && wrapper[-1] != '\n') wrapper--;
    fwrite(messages, 1, (size_t)(wrapper - messages), stderr);
    show_as_hosts_link((Bytes){(const uint8_t *)wrapper, strcspn(wrapper, "\n")});
  } else if (messages) {
    fputs(messages, stderr);
  }
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
