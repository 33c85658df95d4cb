// OpenMP's mapping rules, as plainly as they can be written: one record for each byte of a small
// host array, and a loop over all of them for every question.
#pragma once

#include "openmp/map/plan.h"

#include <string.h>

enum { MEMORY = 128, FRESH = 0xee };

typedef struct {
  int begin, end; // of the mapping that the byte is in; equal if there is none
  int count, holds;
  uint8_t on_host, on_device;
  bool is_attached;
} ModelByte;

typedef struct {
  ModelByte bytes[MEMORY];
} Model;

typedef struct {
  int begin, end;
  uint32_t flags;
} Clause;

typedef struct {
  Clause items[4];
  size_t count;
} Clauses;

#define EACH_BYTE(at, range) for (int at = (range)->begin; at < (range)->end; at++)

static bool is_mapped(const ModelByte *byte) { return byte->begin < byte->end; }

static int mapped_bytes(const Model *model, const Clause *clause) {
  int count = 0;
  EACH_BYTE (at, clause) count += is_mapped(&model->bytes[at]);
  return count;
}

static bool lies_in_one_mapping(const Model *model, const Clause *clause) {
  return model->bytes[clause->begin].end >= clause->end;
}

static bool straddles(const Model *model, const Clause *clause) {
  return mapped_bytes(model, clause) && !lies_in_one_mapping(model, clause);
}

static bool model_refuses(const Model *model, ConstructKind kind, const Clauses *clauses) {
  FOR_EACH (clause, clauses) {
    bool enters = kind == CONSTRUCT_TARGET || kind == CONSTRUCT_ENTER_DATA;
    if (enters && straddles(model, clause)) return true;
    if ((clause->flags & MAP_PRESENT) && !lies_in_one_mapping(model, clause)) return true;
  }
  return false;
}

// The flags of all the clauses that name the byte's mapping, among those with or without ompx_hold.
// 0 if there is no such clause.
static uint32_t flags_for(const ModelByte *byte, const Clauses *clauses, bool holds) {
  uint32_t flags = 0;
  FOR_EACH (clause, clauses) {
    if (byte->begin <= clause->begin && clause->end <= byte->end &&
        holds == !!(clause->flags & MAP_HOLD))
      flags |= clause->flags | MAP_UNCOUNTED;
  }
  return flags;
}

static void send(ModelByte *byte) {
  if (is_mapped(byte) && !byte->is_attached) byte->on_device = byte->on_host;
}

static void fetch(ModelByte *byte) {
  if (is_mapped(byte) && !byte->is_attached) byte->on_host = byte->on_device;
}

// Clauses are disjoint or nested, and the largest makes the mapping.
static void model_enter(Model *model, const Clauses *clauses) {
  const Model before = *model;
  FOR_EACH (clause, clauses) {
    if (lies_in_one_mapping(model, clause)) continue;
    EACH_BYTE (at, clause)
      model->bytes[at] =
          (ModelByte){clause->begin, clause->end, .on_host = before.bytes[at].on_host, FRESH};
  }
  for (ModelByte *byte = model->bytes; byte < model->bytes + MEMORY; byte++) {
    byte->count += flags_for(byte, clauses, false) != 0;
    byte->holds += flags_for(byte, clauses, true) != 0;
  }
  FOR_EACH (clause, clauses) {
    EACH_BYTE (at, clause)
      if ((clause->flags & MAP_TO) &&
          ((clause->flags & MAP_ALWAYS) || !is_mapped(&before.bytes[at])))
        send(&model->bytes[at]);
  }
}

static Clauses present_clauses(const Model *model, const Clauses *clauses) {
  Clauses present = {0};
  FOR_EACH (clause, clauses) {
    if (lies_in_one_mapping(model, clause)) present.items[present.count++] = *clause;
  }
  return present;
}

static void model_exit(Model *model, const Clauses *clauses) {
  for (int at = 0; at < MEMORY; at++) {
    ModelByte *byte = &model->bytes[at];
    uint32_t counted = flags_for(byte, clauses, false);
    if (counted && byte->count) byte->count = counted & MAP_DELETE ? 0 : byte->count - 1;
    if (flags_for(byte, clauses, true) && byte->holds) byte->holds--;
    bool leaves = !byte->count && !byte->holds;
    FOR_EACH (clause, clauses) {
      if (clause->begin <= at && at < clause->end && (clause->flags & MAP_FROM) &&
          (leaves || (clause->flags & MAP_ALWAYS)))
        fetch(byte);
    }
    if (leaves) *byte = (ModelByte){.on_host = byte->on_host};
  }
}

static void model_update(Model *model, const Clauses *clauses) {
  FOR_EACH (clause, clauses) {
    EACH_BYTE (at, clause) (clause->flags & MAP_TO ? send : fetch)(&model->bytes[at]);
  }
}
