// The readers of AMD's target ids and metadata.
#include "image/amd_metadata.h"
#include "image/amd_target.h"
#include "image/msgpack.h"
#include "unit.h"

// clang-format off
static const char note[] =
    "\x82" "\xae" "amdhsa.version" "\x92\x01\x02" "\xae" "amdhsa.kernels" "\x91" "\x8b"
    "\xa5" ".args" "\x92"
      "\x83" "\xa7" ".offset" "\x00" "\xa5" ".size" "\x0c" "\xab" ".value_kind" "\xa8" "by_value"
      "\x83" "\xa7" ".offset" "\x1e" "\xa5" ".size" "\x02"
             "\xab" ".value_kind" "\xb3" "hidden_group_size_y"
    "\xa7" ".future" "\x93" "\xcb" "8 bytes!" "\xc7\x01\x05\x00" "\x81\xc0\xff"
    "\xb9" ".group_segment_fixed_size" "\xcd\x01\x00"
    "\xb6" ".kernarg_segment_align" "\x08"
    "\xb5" ".kernarg_segment_size" "\x20"
    "\xb8" ".max_flat_workgroup_size" "\xce\x00\x00\x04\x00"
    "\xa5" ".name" "\xd9\x01" "k"
    "\xbb" ".private_segment_fixed_size" "\x00"
    "\xa7" ".symbol" "\xa4" "k.kd"
    "\xb3" ".uses_dynamic_stack" "\xc3"
    "\xaf" ".wavefront_size" "\x40";
// clang-format on
enum { NOTE_SIZE = sizeof note - 1 };

static void a_kernel_is_read_past_what_is_unknown(void **state) {
  AmdMetadata metadata;
  assert_ok(amd_metadata_parse((Bytes){(const uint8_t *)note, NOTE_SIZE}, &metadata));
  assert_null(amd_metadata_find(&metadata, "k.kd"));
  const AmdKernel *kernel = amd_metadata_find(&metadata, "k");
  assert_true(kernel && msgpack_is(kernel->symbol, "k.kd") && kernel->uses_dynamic_stack);
  assert_true(kernel->shared_size == 256 && kernel->max_team_size == 1024);
  assert_true(kernel->explicit_count == 1 && kernel->explicit_size == 12);
  assert_int_equal(kernel->arguments.items[1].kind, ARGUMENT_THREADS + 1);
  amd_metadata_free(&metadata);
}

static void every_cut_is_refused(void **state) {
  AmdMetadata metadata;
  for (size_t size = 0; size < NOTE_SIZE; size++)
    assert_refused(amd_metadata_parse((Bytes){(const uint8_t *)note, size}, &metadata),
                   ERROR_DAMAGED, "metadata is damaged");
}

static void whatever_is_accepted_keeps_arguments_in_their_block(void **state) {
  uint8_t *changed = malloc(NOTE_SIZE);
  unsigned seed = 1, accepted = 0;
  for (int round = 0; round < 20000; round++) {
    memcpy(changed, note, NOTE_SIZE);
    for (int i = 0; i <= round % 3; i++)
      changed[random_below(&seed, NOTE_SIZE)] = (uint8_t)random_below(&seed, 256);
    AmdMetadata metadata;
    error_free(amd_metadata_parse((Bytes){changed, NOTE_SIZE}, &metadata));
    FOR_EACH (kernel, &metadata.kernels) {
      accepted++;
      FOR_EACH (argument, &kernel->arguments)
        assert_true(fits_in(argument->offset, argument->size, kernel->block_size));
    }
    amd_metadata_free(&metadata);
  }
  assert_in_range(accepted, 100, 10000);
  free(changed);
}

static void target_ids_are_put_in_order_or_refused(void **state) {
  AmdTarget target;
  assert_ok(amd_target_parse("amdgcn-amd-amdhsa--gfx90a:xnack-:sramecc+", &target));
  assert_string_equal(amd_target_name(&target).chars, "gfx90a:sramecc+:xnack-");
  assert_ok(amd_target_parse("gfx9-4-generic", &target));
  assert_true(amd_processor_runs_on(target.processor, "gfx942"));
  assert_false(amd_processor_runs_on(target.processor, "gfx90a"));
  const char *const bad[] = {"", "gfx", "gfx9", "gfx942:", "gfx942:xnack", "gfx942:xnack+:xnack-"};
  for (size_t i = 0; i < COUNT_OF(bad); i++)
    assert_refused(amd_target_parse(bad[i], &target), ERROR_INVALID, "not the name");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_kernel_is_read_past_what_is_unknown),
      cmocka_unit_test(every_cut_is_refused),
      cmocka_unit_test(whatever_is_accepted_keeps_arguments_in_their_block),
      cmocka_unit_test(target_ids_are_put_in_order_or_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
