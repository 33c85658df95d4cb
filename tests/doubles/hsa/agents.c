// Starting the library, and its agents and their pools.
#include "double.h"

pthread_mutex_t big_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP; // callbacks call back in
static bool is_initialized;
static hsa_amd_system_event_callback_t event_handler;
static void *event_data;

void insist(bool condition, const char *rule) {
  if (condition) return;
  fprintf(stderr, "hsa double: broken rule: %s\n", rule);
  abort();
}

long setting(const char *name, long fallback) {
  const char *value = getenv(name);
  return value ? strtol(value, NULL, 0) : fallback;
}

hsa_status_t planned_failure(const char *name) {
  const char *plan = getenv("HSA_DOUBLE_FAIL");
  const char *colon = plan && text_starts_with(plan, name) ? plan + strlen(name) : "";
  return *colon == ':' ? (hsa_status_t)strtol(colon + 1, NULL, 0) : HSA_STATUS_SUCCESS;
}

hsa_status_t begin_call(const char *name) {
  static long calls;
  insist(is_initialized, "hsa_init comes first");
  if (++calls != setting("HSA_DOUBLE_FAIL_CALL", 0)) return planned_failure(name);
  fprintf(stderr, "hsa double: planned failure of %s\n", name);
  return HSA_STATUS_ERROR;
}

hsa_status_t hsa_init(void) {
  is_initialized = true;
  CALL();
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_status_string(hsa_status_t status, const char **text) {
  *text = "HSA_STATUS_ERROR: A generic error has occurred.";
  return status == HSA_STATUS_ERROR ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

static unsigned gpu_count(void) { return (unsigned)setting("HSA_DOUBLE_GPUS", 1); }

unsigned agent_number(hsa_agent_t agent) {
  insist(agent.handle - AGENT_BASE <= gpu_count(), "the agent must exist");
  return (unsigned)(agent.handle - AGENT_BASE);
}

// Only the compute processors of generation 9 have the two features.
AmdTarget gpu_target(void) {
  const char *processor = getenv("HSA_DOUBLE_PROCESSOR");
  AmdTarget target;
  insist(!amd_target_parse(processor ? processor : "gfx942", &target), "the processor must exist");
  if (!text_starts_with(target.processor, "gfx9")) return target;
  target.sramecc = FEATURE_ON;
  target.xnack = setting("HSA_XNACK", 0) ? FEATURE_ON : FEATURE_OFF;
  return target;
}

unsigned gpu_wave_size(void) { return gpu_target().sramecc == FEATURE_ANY ? 32 : 64; }

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void *value) {
  CALL();
  if (attribute == HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY) return ANSWER(uint64_t, TICKS_PER_SECOND);
  insist(attribute == HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT, "the attribute must be known");
  return ANSWER(bool, gpu_target().xnack == FEATURE_ON);
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void *), void *data) {
  CALL();
  hsa_status_t status = HSA_STATUS_SUCCESS;
  for (unsigned i = 0; !status && i <= gpu_count(); i++)
    status = visit((hsa_agent_t){AGENT_BASE + i}, data);
  return status;
}

// The library fills the whole of each array.
static hsa_status_t answer_text(void *value, size_t size, Text text) {
  memcpy(memset(value, 0, size), text.chars, MIN(strlen(text.chars), size));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void *value) {
  enum { LAST_OF_OLD_LIBRARY = 0xA014, TIMESTAMP_FREQUENCY = 0xA016, NEAREST_CPU = 0xA113 };
  CALL();
  unsigned number = agent_number(agent);
  if (attribute == HSA_AGENT_INFO_DEVICE)
    return ANSWER(hsa_device_type_t, number ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU);
  insist(number, "only a GPU has that attribute");
  if ((unsigned)attribute > LAST_OF_OLD_LIBRARY && setting("HSA_DOUBLE_OLD", 0))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  switch ((unsigned)attribute) {
  case HSA_AGENT_INFO_NODE: return ANSWER(uint32_t, number);
  case HSA_AGENT_INFO_PROFILE: return ANSWER(hsa_profile_t, HSA_PROFILE_BASE);
  case HSA_AGENT_INFO_WAVEFRONT_SIZE: return ANSWER(uint32_t, gpu_wave_size());
  case HSA_AGENT_INFO_WORKGROUP_MAX_SIZE: return ANSWER(uint32_t, 1024);
  case HSA_AGENT_INFO_QUEUE_MAX_SIZE: return ANSWER(uint32_t, 64);
  case HSA_AMD_AGENT_INFO_PRODUCT_NAME: return answer_text(value, 64, (Text){"Test Double"});
  case HSA_AMD_AGENT_INFO_UUID: return answer_text(value, 21, text_format("GPU-%016x", number));
  case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT: return ANSWER(uint32_t, 100);
  case HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU: return ANSWER(uint32_t, gpu_wave_size() / 16);
  case HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU: return ANSWER(uint32_t, 32);
  case HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY: return ANSWER(uint32_t, 2100);
  case HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY: return ANSWER(uint32_t, 1300);
  case TIMESTAMP_FREQUENCY: return ANSWER(uint64_t, 100000000);
  case NEAREST_CPU: return ANSWER(hsa_agent_t, (hsa_agent_t){AGENT_BASE + HOST});
  default: insist(false, "the attribute must be known"); return HSA_STATUS_ERROR;
  }
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t agent, hsa_status_t (*visit)(hsa_isa_t, void *),
                                    void *data) {
  CALL();
  return visit((hsa_isa_t){agent_number(agent)}, data);
}

// The name has no zero at its end.
hsa_status_t hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t attribute, void *value) {
  CALL();
  insist(isa.handle - 1 < gpu_count(), "the instruction set must be a GPU's");
  const AmdTarget target = gpu_target();
  Text name = text_format("amdgcn-amd-amdhsa--%s", amd_target_name(&target).chars);
  if (attribute == HSA_ISA_INFO_NAME_LENGTH) return ANSWER(uint32_t, (uint32_t)strlen(name.chars));
  insist(attribute == HSA_ISA_INFO_NAME, "the attribute must be known");
  return answer_text(value, strlen(name.chars), name);
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t agent, hsa_status_t (*visit)(hsa_amd_memory_pool_t, void *), void *data) {
  CALL();
  hsa_status_t status = HSA_STATUS_SUCCESS;
  PoolKind lacking = agent_number(agent) ? POOL_KERNEL_ARGUMENTS : POOL_GROUP;
  for (PoolKind kind = 0; !status && kind < POOL_KINDS; kind++)
    if (kind != lacking)
      status = visit((hsa_amd_memory_pool_t){agent.handle * POOL_KINDS + kind}, data);
  return status;
}

unsigned pool_decode(hsa_amd_memory_pool_t pool, PoolKind *kind) {
  *kind = pool.handle % POOL_KINDS;
  return agent_number((hsa_agent_t){pool.handle / POOL_KINDS});
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t pool,
                                          hsa_amd_memory_pool_info_t attribute, void *value) {
  static const uint32_t flags[POOL_KINDS] = {HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED,
                                             HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED |
                                                 HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT,
                                             HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED};
  CALL();
  PoolKind kind;
  pool_decode(pool, &kind);
  bool is_global = kind != POOL_GROUP;
  switch (attribute) {
  case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
    return ANSWER(hsa_amd_segment_t, is_global ? HSA_AMD_SEGMENT_GLOBAL : HSA_AMD_SEGMENT_GROUP);
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED: return ANSWER(bool, is_global);
  case HSA_AMD_MEMORY_POOL_INFO_SIZE:
    return ANSWER(size_t, is_global ? setting("HSA_DOUBLE_MEMORY", 1L << 30) : GROUP_MEMORY_SIZE);
  default:
    insist(attribute == HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, "the attribute must be known");
    insist(is_global, "only a global pool has flags");
    return ANSWER(uint32_t, flags[kind]);
  }
}

bool may_be_given_access(unsigned agent, unsigned owner) {
  return owner == HOST || owner == agent || (agent != HOST && setting("HSA_DOUBLE_PEERS", 1));
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent, hsa_amd_memory_pool_t pool,
                                                hsa_amd_agent_memory_pool_info_t attribute,
                                                void *value) {
  CALL();
  insist(attribute == HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, "the attribute must be known");
  PoolKind kind;
  unsigned number = agent_number(agent), owner = pool_decode(pool, &kind);
  return ANSWER(hsa_amd_memory_pool_access_t, number == owner
                                                  ? HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT
                                              : may_be_given_access(number, owner)
                                                  ? HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT
                                                  : HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED);
}

hsa_status_t hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t handler,
                                                   void *data) {
  CALL();
  insist(!event_handler, "there is only one handler of events");
  event_handler = handler;
  event_data = data;
  return HSA_STATUS_SUCCESS;
}

void report_memory_fault(unsigned agent, uint32_t reasons) {
  const hsa_amd_event_t event = {HSA_AMD_GPU_MEMORY_FAULT_EVENT,
                                 .memory_fault = {{AGENT_BASE + agent}, 0xbad000, reasons}};
  insist(event_handler && event_handler(&event, event_data) == HSA_STATUS_SUCCESS,
         "a memory fault must be handled");
}
