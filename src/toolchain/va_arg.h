// va_arg on a GPU, for a release that has none: clang 18 would crash. A va_list is the address of
// the next argument, in the buffer that passes/releases/variadics.c fills.
#if !defined(__ASSEMBLER__) && (defined(__NVPTX__) || defined(__AMDGCN__))
#pragma GCC system_header

#ifdef __NVPTX__
#define __FERRY_SLOT_ALIGNMENT(...) __alignof__(__VA_ARGS__)
#define __FERRY_CHECK_SLOT(...) (void)0
#else
#define __FERRY_SLOT_ALIGNMENT(...) 4UL
// A call passes a struct in pieces. Nothing defines this function, so a link that needs it fails.
void __ferry_refuse_struct(void) __asm__("va_arg_of_a_struct_needs_clang_19");
#define __FERRY_CHECK_SLOT(...)                                                                    \
  (__builtin_classify_type(*(__typeof__(__VA_ARGS__) *)0) >= 12 ? __ferry_refuse_struct() : (void)0)
#endif

#define __builtin_va_arg(list, ...)                                                                \
  (__extension__({                                                                                 \
    __FERRY_CHECK_SLOT(__VA_ARGS__);                                                               \
    char **__next = (char **)&(list), *__slot = *__next;                                           \
    __slot += -(__UINTPTR_TYPE__)__slot & (__FERRY_SLOT_ALIGNMENT(__VA_ARGS__) - 1);               \
    *__next = __slot + sizeof(__VA_ARGS__);                                                        \
    __typeof__(__VA_ARGS__) __argument;                                                            \
    __builtin_memcpy((void *)&__argument, __slot, sizeof __argument);                              \
    __argument;                                                                                    \
  }))

#endif
