// Settings as people type them, and the manual's table of them.
#include "base/options.h"
#include "base/text.h"
#include "unit.h"

#include <stdio.h>

static void sizes_are_read_as_people_type_them(void **state) {
  const OptionRow row = {"SIZE", "7", "", OPTION_SIZE, offsetof(Options, pool_limit), 0};
  const struct {
    const char *text;
    uint64_t value;
  } good[] = {{"4096", 4096}, {" 64k ", 65536}, {"2 MiB", 2 * MIB}, {"1gb", 1024 * MIB},
              {"0X10", 16},   {"010", 10},      {"12B", 12},        {"", 7}};
  for (size_t i = 0; i < COUNT_OF(good); i++) {
    Options parsed = {.pool_limit = 7};
    assert_ok(option_parse(&row, good[i].text, &parsed));
    assert_int_equal(parsed.pool_limit, good[i].value);
  }
  const char *const bad[] = {"-1", "1.5G", "k", "3 mice", "99999999999T", "99999999999999999999"};
  for (size_t i = 0; i < COUNT_OF(bad); i++) {
    Options parsed = {.pool_limit = 7};
    assert_refused(option_parse(&row, bad[i], &parsed), ERROR_INVALID, bad[i]);
    assert_int_equal(parsed.pool_limit, 7);
  }
}

static Text complaint;

static void note_complaint(Error *error) {
  complaint = text_format("%s; %s", error_cause(error), error_remedy(error));
  error_free(error);
}

// What Ferry says when this is the only variable.
static const char *load_with(const char *variable, const char *value) {
  clearenv();
  setenv(variable, value, true);
  complaint = (Text){0};
  options_load(note_complaint);
  return complaint.chars;
}

static void an_empty_or_bad_value_leaves_the_default(void **state) {
  assert_string_equal(load_with("FERRY_DEVICE_PER_RANK", " Yes\r"), "");
  assert_true(options.device_per_rank);
  assert_string_equal(load_with("FERRY_COPY_THREADS", "  "), "");
  assert_int_equal(options.copy_threads, 8);
  assert_string_equal(load_with("FERRY_COPY_THREADS", "many"),
                      "FERRY_COPY_THREADS='many' is not a whole number from 0 to 4294967295; the "
                      "default, 8, applies");
  assert_int_equal(options.copy_threads, 8);
  assert_string_equal(load_with("LIBOMPTARGET_JIT_OPT_LEVEL", "3"), "");
  assert_string_equal(load_with("FERRY_PROFILE_EVENTS", "4194305"),
                      "FERRY_PROFILE_EVENTS='4194305' is not a whole number from 0 to 4194304; the "
                      "default, 32768, applies");
  assert_int_equal(options.profile_spans, 32768);
  assert_string_equal(load_with("FERRY_COMPILER", " /my tools/clang \n"), "");
  assert_string_equal(options.compiler, "/my tools/clang");
}

static void a_misspelt_name_gets_a_suggestion(void **state) {
  static const char *const slips[][2] = {
      {"FERRY_POOL_LIMT", "FERRY_POOL_LIMIT"},
      {"ferry_pool_limit", "FERRY_POOL_LIMIT"},
      {"FERRY_FRO", "FERRY_FOR"},
      {"FERRY_DEVICES_PER_RANKS", "FERRY_DEVICE_PER_RANK"},
      {"FERRY_DEVICEPERRANK", "FERRY_DEVICE_PER_RANK"},
  };
  for (size_t i = 0; i < COUNT_OF(slips); i++)
    assert_string_equal(
        load_with(slips[i][0], "1"),
        text_format("there is no setting %s; if you meant %s, set that", slips[i][0], slips[i][1])
            .chars);
  static const char *const others[] = {"FERRY_DIR", "FERRY_ROOT", "FERRY_HOME", "FERRY_", "FERRY"};
  for (size_t i = 0; i < COUNT_OF(others); i++) assert_string_equal(load_with(others[i], "1"), "");
}

static void the_manual_lists_every_setting(void **state) {
  FILE *file = fopen(MANUAL_PAGE, "r");
  static char page[1 << 16];
  if (!file) abort();
  assert_in_range(fread(page, 1, sizeof page - 1, file), 1, sizeof page - 2);
  fclose(file);
  for (const OptionRow *row = option_rows; row < option_rows + option_row_count; row++) {
    Text line = text_format("| `%s` | %s | %s |", row->variable, row->fallback, row->meaning);
    if (!strstr(page, line.chars)) fail_msg("%s lacks this row:\n%s", MANUAL_PAGE, line.chars);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sizes_are_read_as_people_type_them),
      cmocka_unit_test(an_empty_or_bad_value_leaves_the_default),
      cmocka_unit_test(a_misspelt_name_gets_a_suggestion),
      cmocka_unit_test(the_manual_lists_every_setting),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
