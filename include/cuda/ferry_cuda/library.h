// The C library of device code, which is the one that OpenMP's kernels have.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

extern "C" {
__device__ void *malloc(size_t size) noexcept, *calloc(size_t count, size_t size) noexcept;
__device__ void free(void *memory) noexcept;
__device__ __attribute__((noreturn)) void exit(int status) noexcept, abort() noexcept;
__device__ __attribute__((noreturn)) void __assert_fail(const char *condition, const char *file,
                                                        unsigned line,
                                                        const char *function) noexcept;

__device__ int printf(const char *format, ...), fprintf(FILE *stream, const char *format, ...);
__device__ int sprintf(char *text, const char *format, ...) noexcept;
__device__ int snprintf(char *text, size_t room, const char *format, ...) noexcept;
__device__ int puts(const char *line), fputs(const char *text, FILE *stream);
__device__ int putchar(int c), fputc(int c, FILE *stream), fgetc(FILE *stream);
__device__ FILE *fopen(const char *path, const char *mode);
__device__ int fclose(FILE *stream), fflush(FILE *stream),
    fseek(FILE *stream, long offset, int whence);
__device__ long ftell(FILE *stream);
__device__ size_t fread(void *items, size_t size, size_t count, FILE *stream);
__device__ size_t fwrite(const void *items, size_t size, size_t count, FILE *stream);
__device__ char *fgets(char *line, int room, FILE *stream);

__device__ size_t strlen(const char *string) noexcept;
__device__ int memcmp(const void *left, const void *right, size_t size) noexcept;
__device__ int strcmp(const char *left, const char *right) noexcept;
__device__ int strncmp(const char *left, const char *right, size_t most) noexcept;
__device__ char *strcpy(char *to, const char *from) noexcept,
    *strcat(char *to, const char *from) noexcept;
__device__ char *strncpy(char *to, const char *from, size_t size) noexcept;
__device__ long strtol(const char *text, char **end, int base) noexcept;
__device__ double strtod(const char *text, char **end) noexcept;
}

// Unlike a function, a variable cannot be declared once for each side.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#undef stdin
#undef stdout
#undef stderr
extern __device__ FILE *__ferry_stdin __asm__("stdin"), *__ferry_stdout __asm__("stdout"),
    *__ferry_stderr __asm__("stderr");
#define stdin __ferry_stdin
#define stdout __ferry_stdout
#define stderr __ferry_stderr
#endif

__FERRY_DEVICE void *memcpy(void *to, const void *from, size_t size) {
  return __builtin_memcpy(to, from, size);
}
__FERRY_DEVICE void *memset(void *to, int byte, size_t size) {
  return __builtin_memset(to, byte, size);
}
__FERRY_DEVICE void *memmove(void *to, const void *from, size_t size) {
  return __builtin_memmove(to, from, size);
}
