#include "openmp/cpu/outlined.h"

void cpu_outlined_call(const CpuOutlined *outlined) {
  void *frame;
  __kmp_invoke_microtask(outlined->body, __kmpc_global_thread_num(&nowhere), omp_get_thread_num(),
                         outlined->count, outlined->captures, &frame);
}
