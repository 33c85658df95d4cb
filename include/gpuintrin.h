// Found only by a clang that is too old to have this header, when it borrows a newer ompx.h. That
// needs nothing else of it.
#pragma once

#ifdef __NVPTX__
#define __gpu_num_lanes() 32U
#else
#define __gpu_num_lanes() __builtin_amdgcn_wavefrontsize()
#endif
