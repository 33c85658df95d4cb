// Source places and images, as they should be and as they should not.
#include "image/container.h"
#include "image/image.h"
#include "symbols/source.h"
#include "unit.h"

#include <fcntl.h>
#include <unistd.h>

static void places_are_read_from_each_compilers_form(void **state) {
  assert_string_equal(source_at(";dir;x/a.c;main;12;3;;").chars, " at dir;x/a.c:12");
  assert_string_equal(source_variable_name(";s.f;a.c;3;1;;", 0).chars, "'s.f'");
  assert_string_equal(source_variable_name(";/x/a.F90;v(1:n);3;1;;", 0).chars, "'v(1:n)'");
  assert_string_equal(source_kernel_name("__omp_offloading_fe00_12_run_loop_l42", NULL).chars,
                      "the kernel in run_loop at line 42");
  assert_string_equal(source_kernel_name("__omp_offloading_1_2__Z4stepIdEvT__l3", NULL).chars,
                      "the kernel in void step<double>(double) at line 3");
  assert_string_equal(source_variable_name("_QMgridEcells", 0).chars, "'grid::cells'");
  const char *const unknown[] = {NULL, "", ";", ";;", ";;;;", "a.c", ";unknown;unknown;0;0;;"};
  for (size_t i = 0; i < COUNT_OF(unknown); i++) {
    assert_string_equal(source_at(unknown[i]).chars, "");
    assert_string_equal(source_variable_name(unknown[i], 16).chars, "the data at 0x10");
  }
}

static Bytes own_executable(void) {
  int file = open("/proc/self/exe", O_RDONLY);
  size_t size = (size_t)lseek(file, 0, SEEK_END);
  uint8_t *data = malloc(size);
  assert_int_equal(pread(file, data, size, 0), size);
  close(file);
  return (Bytes){data, size};
}

const int known_constant = 0x600df00d;

static void an_image_gives_its_symbols_unless_it_is_cut_short(void **state) {
  Bytes whole = own_executable();
  Image image;
  assert_ok(image_open(whole, &image));
  assert_string_equal(image.arch, image_host_arch());
  assert_memory_equal(image_read_symbol(&image, "known_constant").data, &known_constant, 4);
  assert_null(image_find_symbol(&image, "no_such_symbol"));
  image_close(&image);
  for (size_t size = 0; size < whole.size; size += 1 + size / 16)
    assert_refused(image_open((Bytes){whole.data, size}, &image), ERROR_DAMAGED, "ELF");
  free((void *)whole.data);
}

static void a_container_is_checked_before_it_is_believed(void **state) {
  struct {
    uint64_t header[4], record[5], strings[2];
    char text[16];
  } file = {{0x1ad10ff10, 104, 32, 40}, {0, 72, 1, 99, 5}, {88, 93}, "arch\0sm_90\0code"};
  Container container;
  assert_ok(container_open((Bytes){(uint8_t *)&file, sizeof file}, &container));
  assert_string_equal(container.arch, "sm_90");
  assert_memory_equal(container.image.data, "code", 5);
  for (size_t size = 0; size < sizeof file; size++)
    assert_refused(container_open((Bytes){(uint8_t *)&file, size}, &container), ERROR_DAMAGED,
                   "cut");
  file.header[0] = 0x7ad10ff10;
  assert_refused(container_open((Bytes){(uint8_t *)&file, sizeof file}, &container), ERROR_DAMAGED,
                 "version 7");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(places_are_read_from_each_compilers_form),
      cmocka_unit_test(an_image_gives_its_symbols_unless_it_is_cut_short),
      cmocka_unit_test(a_container_is_checked_before_it_is_believed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
