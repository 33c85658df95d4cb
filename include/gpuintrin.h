// Found only by a clang that is too old to have this header, when it borrows a newer ompx.h. That
// needs nothing else of it.
#pragma once

#ifdef __NVPTX__
#define __gpu_num_lanes() 32U
#elif __has_builtin(__builtin_amdgcn_wavefrontsize)
#define __gpu_num_lanes() __builtin_amdgcn_wavefrontsize()
#else
#define __gpu_num_lanes() __AMDGCN_WAVEFRONT_SIZE__
#endif
