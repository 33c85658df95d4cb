// Holds Ferry's own declarations of the CUDA driver API against the toolkit's header.
#include "unit.h"

#if __has_include(<cuda.h>)
#include <cuda.h>

#include "backend/cuda/api.h"

// Ferry keeps to the first version of this one, since the second came only with CUDA 12.8.
#ifdef cuEventElapsedTime
#undef cuEventElapsedTime
__typeof__(cuEventElapsedTime_v2) cuEventElapsedTime;
#endif

// And of these, whose second came with CUDA 12.
#ifdef cuGraphAddKernelNode
#undef cuGraphAddKernelNode
#undef cuGraphExecKernelNodeSetParams
CUresult cuGraphAddKernelNode(CUgraphNode *, CUgraph, const CUgraphNode *, size_t,
                              const CUDA_KERNEL_NODE_PARAMS_v1 *);
CUresult cuGraphExecKernelNodeSetParams(CUgraphExec, CUgraphNode,
                                        const CUDA_KERNEL_NODE_PARAMS_v1 *);
#endif

#define CHECK_CONSTANT(name, value) assert_int_equal(name, value);
static void constants_agree(void **state){CUDA_CONSTANTS(CHECK_CONSTANT)}

// cuda.h turns a name into its current symbol with a macro.
#define TEXT_OF(symbol) #symbol
#define SYMBOL_OF(name) TEXT_OF(name)
#define CHECK_FUNCTION(name, suffix, parameters)                                                   \
  assert_string_equal(SYMBOL_OF(name), #name #suffix);                                             \
  assert_true(__builtin_types_compatible_p(__typeof__(name), CUresult parameters));
static void functions_agree(void **state){CUDA_FUNCTIONS(CHECK_FUNCTION)}

#define CHECK_FIELD(Type, name) assert_int_equal(offsetof(Ours, name), offsetof(Theirs, name));
#define CHECK_LAYOUT(Type, FIELDS)                                                                 \
  do {                                                                                             \
    typedef Type Theirs;                                                                           \
    typedef struct {                                                                               \
      FIELDS(CUDA_DECLARE_FIELD)                                                                   \
    } Ours;                                                                                        \
    FIELDS(CHECK_FIELD)                                                                            \
    assert_int_equal(sizeof(Ours), sizeof(Theirs));                                                \
  } while (0)

static void layouts_agree(void **state) {
  CHECK_LAYOUT(CUDA_MEMCPY2D, CUDA_MEMCPY2D_FIELDS);
  CHECK_LAYOUT(CUDA_KERNEL_NODE_PARAMS_v1, CUDA_KERNEL_NODE_FIELDS);
  assert_int_equal(sizeof(CUuuid), 16);
  assert_true(sizeof(CUresult) == sizeof(unsigned) && sizeof(CUdeviceptr) == 8);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(constants_agree),
                                     cmocka_unit_test(functions_agree),
                                     cmocka_unit_test(layouts_agree)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

#else
int main(void) {
  print_message("There is no cuda.h to compare with.\n");
  return SKIPPED;
}
#endif
