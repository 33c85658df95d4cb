// `ferry cc -fopenmp-offload-mandatory` includes this file in each source. Its regions have no host
// version, and the code after a launch assumes success, so the runtime must never report a failure.
#if !defined(__ASSEMBLER__) && !defined(FERRY_MANDATORY_H)
#define FERRY_MANDATORY_H
#pragma GCC system_header

#ifdef __cplusplus
extern "C"
#endif
    void __ferry_note_no_host_versions(const void *anywhere_in_binary);

// Before the program's own constructors, which may offload.
__attribute__((constructor(101))) static void __ferry_announce_no_host_versions(void) {
  static const char here = 0;
  __ferry_note_no_host_versions(&here);
}

#endif
