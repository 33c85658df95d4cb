#include "observe/info_log.h"

#include "base/log.h"
#include "base/source.h"
#include "event/event.h"

#include <inttypes.h>

enum { INFO_MAPPINGS = 0x8, INFO_LAUNCHES = 0x10, INFO_COPIES = 0x20 };

static atomic_uint selected;

static void log_data(const Event *event, const char *action) {
  log_line("device %d: %s %s (%s, host 0x%" PRIxPTR ", device 0x%" PRIxPTR ")%s", event->device,
           action, source_variable_name(event->data.variable, event->data.host).chars,
           text_of_bytes(event->data.size).chars, event->data.host, event->data.device,
           source_at(event->site).chars);
}

static void log_launch(const Event *event) {
  const uint32_t *teams = event->launch.teams, *threads = event->launch.threads;
  Text shape =
      text_format(" with %" PRIu64 " teams of %u threads", (uint64_t)teams[0] * teams[1] * teams[2],
                  threads[0] * threads[1] * threads[2]);
  log_line("device %d: launching %s%s", event->device,
           source_kernel_name(event->launch.symbol, event->site).chars,
           teams[0] ? shape.chars : "");
}

static void receive(const Event *event) {
  unsigned bits = selected;
  if (event->kind == EVENT_MAPPED && (bits & INFO_MAPPINGS)) log_data(event, "mapped");
  if (event->kind == EVENT_UNMAPPED && (bits & INFO_MAPPINGS)) log_data(event, "unmapped");
  if (event->kind == EVENT_LAUNCH && (bits & INFO_LAUNCHES)) log_launch(event);
  if (event->kind == EVENT_COPY && (bits & INFO_COPIES))
    log_data(event, event->data.to_device ? "uploading" : "downloading");
}

void info_log_select(uint32_t bits) {
  static Subscriber subscriber = {receive};
  selected = bits;
  event_subscribe(&subscriber, bits ? EVENT_BIT(EVENT_MAPPED) | EVENT_BIT(EVENT_UNMAPPED) |
                                          EVENT_BIT(EVENT_LAUNCH) | EVENT_BIT(EVENT_COPY)
                                    : 0);
}
