#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

enum { OBJECTS_PER_PAGE = 128 };

static void push(void **list, void *node) {
  *(void **)node = *list;
  *list = node;
}

static void *pop(void **list) {
  void *node = *list;
  *list = *(void **)node;
  return node;
}

static bool add_page(Arena *arena) {
  char *page = malloc(sizeof(void *) + OBJECTS_PER_PAGE * arena->object_size);
  if (!page) return false;
  push(&arena->pages, page);
  for (size_t i = OBJECTS_PER_PAGE; i-- > 0;)
    push(&arena->unused, page + sizeof(void *) + i * arena->object_size);
  return true;
}

void *arena_take(Arena *arena) {
  if (!arena->unused && !add_page(arena)) return NULL;
  return memset(pop(&arena->unused), 0, arena->object_size);
}

void arena_give_back(Arena *arena, void *object) { push(&arena->unused, object); }

void arena_destroy(Arena *arena) {
  while (arena->pages) free(pop(&arena->pages));
  arena->unused = NULL;
}
