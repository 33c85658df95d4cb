// A strict stand-in for AMD's HSA library. It runs no kernel, but it loads real code objects, moves
// real bytes, and aborts on any call or packet that the library's documentation forbids.
//
// The host cannot read its device addresses, and a GPU cannot read pageable host ones. Work runs
// only when a signal is waited for, newest first, so a missing dependency shows as wrong data.
// These variables shape it:
//   HSA_DOUBLE_GPUS (1), _PROCESSOR (gfx942), _MEMORY (bytes), _PEERS (1), _COPY_ENGINES (1)
//   HSA_DOUBLE_OLD=1                 refuses the attributes that ROCm 5.2 does not have
//   HSA_XNACK=1                      as for the real one
//   HSA_DOUBLE_FAIL=function:status  the call fails; so do "kernel:status", "copy:1" and, with a
//                                    memory fault's reasons, "memory:mask", when they run
//   HSA_DOUBLE_FAIL_CALL=N           the Nth call that has a status fails, and says so
//   HSA_DOUBLE_LOG=1                 prints the calls that allocate or queue work
#pragma once

#pragma GCC visibility push(default)
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#pragma GCC visibility pop

#include "image/amd_metadata.h"
#include "image/amd_target.h"
#include "tests/doubles/hold.h"

#include <stdio.h>
#include <string.h>

// Agents are numbered from the host, 0, and a handle is AGENT_BASE plus the number.
enum { HOST = 0, AGENT_BASE = 0x100, TICKS_PER_SECOND = 1000000000, GROUP_MEMORY_SIZE = 64 * KIB };

typedef enum { POOL_FINE, POOL_KERNEL_ARGUMENTS, POOL_COARSE, POOL_GROUP, POOL_KINDS } PoolKind;

extern pthread_mutex_t big_lock;

void insist(bool condition, const char *rule);
long setting(const char *name, long fallback);
// What HSA_DOUBLE_FAIL gives for `name`, or 0.
hsa_status_t planned_failure(const char *name);
hsa_status_t begin_call(const char *name);

#define CALL()                                                                                     \
  HOLD(&big_lock);                                                                                 \
  hsa_status_t planned_ = begin_call(__func__);                                                    \
  if (planned_) return planned_

#define LOG(...)                                                                                   \
  if (setting("HSA_DOUBLE_LOG", 0)) fprintf(stderr, __VA_ARGS__)
#define ANSWER(Type, answer) (*(Type *)value = (answer), HSA_STATUS_SUCCESS)

// agents.c
unsigned agent_number(hsa_agent_t agent);
AmdTarget gpu_target(void);
unsigned gpu_wave_size(void);
// Returns the owner's number.
unsigned pool_decode(hsa_amd_memory_pool_t pool, PoolKind *kind);
bool may_be_given_access(unsigned agent, unsigned owner);
void report_memory_fault(unsigned agent, uint32_t reasons);

// memory.c. An address is the one that a GPU would use.
uintptr_t add_allocation(unsigned owner, PoolKind kind, size_t size);
void remove_allocation(uintptr_t address);
// The bytes behind a range that `agent` must be able to reach.
char *reach(unsigned agent, uintptr_t address, size_t size);
bool is_device_address(uintptr_t address);
bool holds_kernel_arguments(uintptr_t address);

// code.c
const AmdKernel *kernel_at(unsigned agent, uint64_t descriptor);

// dispatch.c
void check_dispatch(unsigned agent, const hsa_kernel_dispatch_packet_t *packet);
// Of the arguments. It also checks that the kernel is still loaded.
uint64_t dispatch_fingerprint(unsigned agent, const hsa_kernel_dispatch_packet_t *packet);

// engine.c
typedef struct {
  uintptr_t to, from;
  size_t size, rows, to_pitch, from_pitch;
} Transfer;
void run_transfer(unsigned agent, const Transfer *transfer);
void queue_transfer(unsigned agent, Transfer transfer, uint32_t count, const hsa_signal_t *after,
                    hsa_signal_t done);
