#include "conformance.h"

static bool every_property_has_a_value(ol_device_handle_t each, void *count) {
  char value[512];
  size_t size;
  for (ol_device_info_t property = 0; property < OL_DEVICE_INFO_LAST; property++) {
    OK(olGetDeviceInfoSize(each, property, &size));
    OK(olGetDeviceInfo(each, property, size, value));
    bool is_text = property >= OL_DEVICE_INFO_NAME && property <= OL_DEVICE_INFO_DRIVER_VERSION;
    CHECK(is_text ? size > 1 && strlen(value) == size - 1 : size >= 4 && size <= 12);
    memset(value, 'x', sizeof value);
    FAILS(INVALID_SIZE, olGetDeviceInfo(each, property, size - 1, value));
    CHECK(value[0] == 'x');
  }
  ol_platform_handle_t platform = INFO(Device, each, OL_DEVICE_INFO_PLATFORM, ol_platform_handle_t);
  for (ol_platform_info_t property = 0; property < OL_PLATFORM_INFO_BACKEND; property++) {
    OK(olGetPlatformInfoSize(platform, property, &size));
    OK(olGetPlatformInfo(platform, property, size, value));
    CHECK(size > 1 && strlen(value) == size - 1);
  }
  ++*(int *)count;
  return true;
}

static bool stop_at_once(ol_device_handle_t each, void *count) { return !++*(int *)count; }

static void limits_make_sense(void) {
  uint32_t most = INFO(Device, device, OL_DEVICE_INFO_MAX_WORK_GROUP_SIZE, uint32_t);
  ol_dimensions_t group =
      INFO(Device, device, OL_DEVICE_INFO_MAX_WORK_GROUP_SIZE_PER_DIMENSION, ol_dimensions_t);
  ol_dimensions_t work =
      INFO(Device, device, OL_DEVICE_INFO_MAX_WORK_SIZE_PER_DIMENSION, ol_dimensions_t);
  CHECK(group.x == most && group.y >= 1 && group.z >= 1 && group.z <= most);
  CHECK(work.x > group.x && work.y > group.y && work.z > group.z);
  CHECK(INFO(Device, device, OL_DEVICE_INFO_NUM_COMPUTE_UNITS, uint32_t) >= 1);
  CHECK(INFO(Device, device, OL_DEVICE_INFO_ADDRESS_BITS, uint32_t) == 64);
  CHECK(INFO(Device, device, OL_DEVICE_INFO_GLOBAL_MEM_SIZE, uint64_t) >= 1 << 28);
  CHECK(INFO(Device, host, OL_DEVICE_INFO_TYPE, ol_device_type_t) == OL_DEVICE_TYPE_HOST);
  if (INFO(Device, device, OL_DEVICE_INFO_VENDOR_ID, uint32_t) != 0x10de) return;
  CHECK(INFO(Device, device, OL_DEVICE_INFO_TYPE, ol_device_type_t) == OL_DEVICE_TYPE_GPU);
  CHECK(INFO(Device, device, OL_DEVICE_INFO_MAX_CLOCK_FREQUENCY, uint32_t) - 500 < 5000);
  CHECK(group.z == 64);
}

static void bad_questions_are_refused(void) {
  char value[64];
  size_t size;
  FAILS(INVALID_NULL_POINTER, olIterateDevices(NULL, NULL));
  FAILS(INVALID_NULL_HANDLE, olGetDeviceInfo(NULL, OL_DEVICE_INFO_TYPE, sizeof value, value));
  FAILS(INVALID_NULL_POINTER, olGetDeviceInfo(device, OL_DEVICE_INFO_TYPE, sizeof value, NULL));
  FAILS(INVALID_SIZE, olGetDeviceInfo(device, OL_DEVICE_INFO_TYPE, 0, value));
  FAILS(INVALID_ENUMERATION, olGetDeviceInfo(device, OL_DEVICE_INFO_LAST, sizeof value, value));
  FAILS(INVALID_ENUMERATION, olGetDeviceInfoSize(device, OL_DEVICE_INFO_FORCE_UINT32, &size));
  FAILS(INVALID_NULL_POINTER, olGetDeviceInfoSize(device, OL_DEVICE_INFO_TYPE, NULL));
  FAILS(INVALID_NULL_HANDLE, olGetPlatformInfo(NULL, OL_PLATFORM_INFO_NAME, sizeof value, value));
  FAILS(INVALID_NULL_HANDLE, olGetPlatformInfoSize(NULL, OL_PLATFORM_INFO_NAME, &size));
}

void test_devices(void) {
  int all = 0, first = 0;
  OK(olIterateDevices(every_property_has_a_value, &all));
  OK(olIterateDevices(stop_at_once, &first));
  CHECK(all >= 2 && first == 1);
  limits_make_sense();
  bad_questions_are_refused();
}
