// The table of addresses, as the runtime's allocations and pools fill it, and the devices' numbers.
#include "runtime/memory/allocations.h"
#include "runtime/memory/pool.h"
#include "unit.h"

static const ApiCall openmp = {API_OPENMP, "test"}, cuda = {API_CUDA, "test"};
static Device *devices;

static int open_two_devices(void **state) {
  DeviceList list;
  assert_ok(devices_of_backend(&cpu_backend, &list));
  devices = list.items;
  assert_ok(device_open(&devices[0]));
  assert_ok(device_open(&devices[1]));
  return 0;
}

static uintptr_t allocate(int device, MemoryKind kind, size_t size, const ApiCall *call) {
  MemoryRange range = {.device = &devices[device], .kind = kind, .size = size};
  assert_ok(allocation_create(&range, call));
  return range.address;
}

static MemoryRange range_at(uintptr_t address) {
  MemoryRange range;
  assert_true(address_table_find(address, &range));
  return range;
}

static void an_allocation_is_found_from_each_of_its_bytes(void **state) {
  for (MemoryKind kind = MEMORY_DEVICE; kind <= MEMORY_SHARED; kind++) {
    uintptr_t address = allocate(1, kind, 100, &openmp);
    const MemoryRange range = range_at(address + 99);
    assert_true(range.origin == RANGE_ALLOCATED && range.device == &devices[1]);
    assert_true(range.kind == kind && range.address == address && range.size == 100);
    MemoryRange beyond;
    assert_false(address_table_overlap(RANGE_ALLOCATED, address + 100, 1, &beyond));
    assert_ok(allocation_free(&devices[1], kind, address, &openmp));
    assert_false(address_table_overlap(RANGE_ALLOCATED, address, 1, &beyond));
  }
}

static void mapped_memory_tells_its_device_and_cannot_be_freed(void **state) {
  uintptr_t mapped;
  assert_ok(pool_allocate(devices[1].pool, MIB, &mapped));
  assert_true(range_at(mapped + MIB - 1).device == &devices[1]);
  assert_refused(allocation_free(&devices[1], MEMORY_DEVICE, mapped, &openmp), ERROR_INVALID,
                 "not allocated");
  assert_ok(pool_free(devices[1].pool, mapped));
  assert_ok(pool_trim(devices[1].pool));
  MemoryRange range;
  assert_false(address_table_find(mapped, &range));
}

static void a_wrong_free_changes_nothing(void **state) {
  uintptr_t address = allocate(0, MEMORY_DEVICE, 100, &openmp);
  Error *refusals[] = {allocation_free(&devices[1], MEMORY_DEVICE, address, &openmp),
                       allocation_free(&devices[0], MEMORY_HOST, address, &openmp),
                       allocation_free(&devices[0], MEMORY_DEVICE, address + 8, &openmp)};
  for (size_t i = 0; i < COUNT_OF(refusals); i++)
    assert_refused(refusals[i], ERROR_INVALID, "not allocated");
  assert_ok(allocation_free(&devices[0], MEMORY_DEVICE, address, &openmp));
}

static void one_api_frees_only_its_own_on_one_device(void **state) {
  uintptr_t goes = allocate(0, MEMORY_DEVICE, 8, &cuda);
  uintptr_t elsewhere = allocate(1, MEMORY_DEVICE, 8, &cuda);
  uintptr_t foreign = allocate(0, MEMORY_DEVICE, 8, &openmp);
  assert_ok(allocations_free_all(&devices[0], &cuda));
  assert_false(address_table_overlap(RANGE_ALLOCATED, goes, 1, &(MemoryRange){0}));
  assert_ok(allocation_free(&devices[1], MEMORY_DEVICE, elsewhere, &cuda));
  assert_ok(allocation_free(&devices[0], MEMORY_DEVICE, foreign, &openmp));
}

static void openmp_displaces_a_number_that_was_only_free(void **state) {
  assert_true(device_take_free_number(&devices[1]));
  assert_false(device_take_free_number(&devices[1]));
  assert_int_equal(devices[1].number, 0);
  device_set_number(&devices[0], 0);
  assert_true(devices[0].number == 0 && devices[1].number == 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_allocation_is_found_from_each_of_its_bytes),
      cmocka_unit_test(mapped_memory_tells_its_device_and_cannot_be_freed),
      cmocka_unit_test(a_wrong_free_changes_nothing),
      cmocka_unit_test(one_api_frees_only_its_own_on_one_device),
      cmocka_unit_test(openmp_displaces_a_number_that_was_only_free),
  };
  return cmocka_run_group_tests(tests, open_two_devices, NULL);
}
