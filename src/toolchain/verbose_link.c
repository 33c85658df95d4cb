#include "toolchain/verbose_link.h"

#include "command/response_file.h"
#include "command/system.h"
#include "toolchain/build_folder.h"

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

void verbose_link_take_request(CommandLine *line) {
  if (!line->links || !command_line_makes_code(line) || !build_folder_being_probed()) return;
  Words left = {0};
  for (size_t i = 0; i < line->rest.count; i++) {
    const char *word = line->rest.items[i], *value = NULL;
    if (option_takes_value(word) && i + 1 < line->rest.count) value = line->rest.items[++i];
    if (strcmp(word, "-v") == 0)
      line->shows_plain_link = true;
    else
      ADD(&left, word, value);
  }
  line->rest = left;
}

int verbose_link_run(Words *command) {
  char *messages;
  ADD(command, "-v");
  bool succeeded = program_succeeds_quietly(command, &messages);
  const char *wrapper = messages ? strstr(messages, "/clang-linker-wrapper\" ") : NULL;
  if (succeeded && wrapper) {
    while (wrapper > messages && wrapper[-1] != '\n') wrapper--;
    const char *first_step = strstr(messages, "\n \"");
    if (first_step) fwrite(messages, 1, (size_t)(first_step + 1 - messages), stderr);
    show_as_hosts_link((Bytes){(const uint8_t *)wrapper, strcspn(wrapper, "\n")});
  } else if (messages) {
    fputs(messages, stderr);
  }
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
