#include "openmp/variants/variants.h"

#include <stdio.h>
#include <string.h>

void variants_free(Variants *variants) {
  FOR_EACH (variant, variants) VECTOR_FREE(&variant->terms);
  VECTOR_FREE(variants);
}

// `symbol` is that of the terms, and is cut to the variant's own.
static Error *add_variant(const Program *program, const Kernel *kernel, unsigned number,
                          char *symbol, Variants *variants) {
  Bytes bytes = image_read_symbol(program->image, symbol);
  size_t count = bytes.size / sizeof(TermStep);
  if (!count || count > MOST_STEPS) return NULL;
  TRY(VECTOR_PUSH(variants, (Variant){0}));
  Variant *variant = &variants->items[variants->count - 1];
  TRY(VECTOR_RESERVE(&variant->terms, count));
  memcpy(variant->terms.items, bytes.data, count * sizeof(TermStep));
  variant->terms.count = count;
  FOR_EACH (step, &variant->terms) {
    if (step->kind == STEP_COVER) variant->cover = (Cover)step->constant;
  }
  symbol[strlen(symbol) - strlen(TERMS_SUFFIX)] = '\0';
  Error *error = program_find_kernel(program, symbol, &variant->kernel);
  variant->kernel.name = kernel->name;
  variant->kernel.has_mailbox = kernel->has_mailbox;
  variant->kernel.variant = number;
  return error;
}

Error *variants_find(const Program *program, const Kernel *kernel, Variants *variants) {
  Error *error = NULL;
  for (unsigned number = MOST_VARIANTS; number && !error; number--) {
    char *symbol;
    if (asprintf(&symbol, "%s" VARIANT_INFIX "%u" TERMS_SUFFIX, kernel->name, number) < 0) {
      error = error_out_of_host_memory();
    } else {
      error = add_variant(program, kernel, number, symbol, variants);
      free(symbol);
    }
  }
  if (error) variants_free(variants);
  return error;
}
