#include "openmp/cpu/shares.h"

static Share no_share(uint64_t trips) { return (Share){trips, 0, 1}; }

Share share_evenly(Sharer sharer, uint64_t trips) {
  if (sharer.number >= trips) return no_share(trips);
  uint64_t each = trips / sharer.count, spare = trips % sharer.count;
  uint64_t first = sharer.number * each + MIN(sharer.number, spare);
  uint64_t length = each + (sharer.number < spare);
  return (Share){first, length, trips - first, first + length == trips};
}

Share share_in_chunks(Sharer sharer, uint64_t trips, uint64_t chunk) {
  uint64_t chunks = divide_up(trips, chunk);
  if (sharer.number >= chunks) return no_share(trips);
  uint64_t first = sharer.number * chunk;
  bool has_more = chunks - sharer.number > sharer.count;
  return (Share){first, MIN(chunk, trips - first), has_more ? sharer.count * chunk : trips - first,
                 (chunks - 1) % sharer.count == sharer.number};
}
