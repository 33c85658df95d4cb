// Ferry's own OpenMP routines, for those that are built on them.
#pragma once

#include <stddef.h>

void *omp_target_alloc(size_t size, int device);
void omp_target_free(void *address, int device);
void *llvm_omp_target_alloc_host(size_t size, int device);
void llvm_omp_target_free_host(void *address, int device);
void *llvm_omp_target_alloc_shared(size_t size, int device);
void llvm_omp_target_free_shared(void *address, int device);
void *omp_get_mapped_ptr(const void *host, int device);
int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset, size_t from_offset,
                      int to_device, int from_device);
int omp_target_memcpy_rect(void *to, const void *from, size_t element_size, int rank,
                           const size_t *volume, const size_t *to_offsets,
                           const size_t *from_offsets, const size_t *to_dimensions,
                           const size_t *from_dimensions, int to_device, int from_device);
void *omp_target_memset(void *address, int byte, size_t size, int device);
