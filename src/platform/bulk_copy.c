#include "platform/bulk_copy.h"

#include "base/util.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>

enum { LINE = 64 };

void bulk_copy(void *to, const void *from, size_t size) {
  char *target = to;
  const char *source = from;
  size_t done = MIN(size, align_up((uintptr_t)to, LINE) - (uintptr_t)to);
  memcpy(target, source, done);
  for (size_t end = done + (size - done) / LINE * LINE; done < end; done += sizeof(__m128i))
    _mm_stream_si128((__m128i *)(target + done), _mm_loadu_si128((const __m128i *)(source + done)));
  _mm_sfence();
  memcpy(target + done, source + done, size - done);
}
#else
void bulk_copy(void *to, const void *from, size_t size) { memcpy(to, from, size); }
#endif
