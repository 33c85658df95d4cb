#include "event/event.h"

#include "base/clock.h"
#include "platform/lock.h"

_Atomic(uint32_t) event_wanted_kinds;
_Thread_local const void *event_caller;

static _Atomic(Subscriber *) subscribers;

void event_subscribe(Subscriber *subscriber, uint32_t kinds) {
  static Lock lock = LOCK(SUBSCRIBERS);
  HOLD(&lock);
  subscriber->kinds = kinds;
  if (!subscriber->is_listed) {
    subscriber->is_listed = true;
    subscriber->next = subscribers;
    subscribers = subscriber;
  }
  uint32_t wanted = 0;
  for (const Subscriber *each = subscribers; each; each = each->next) wanted |= each->kinds;
  event_wanted_kinds = wanted;
}

void event_deliver(const Event *event) {
  for (const Subscriber *each = subscribers; each; each = each->next)
    if (each->kinds & EVENT_BIT(event->kind)) each->receive(event);
}

const void *event_take_caller(void) {
  const void *caller = event_caller;
  event_caller = NULL;
  return caller;
}

Event event_of_routine(EventRoutine *routine) {
  int device = routine->to_device == EVENT_HOST ? routine->from_device : routine->to_device;
  return (Event){EVENT_ROUTINE_BEGAN, device, .api = routine->call.api, .routine = routine};
}

void event_begin_routine(EventRoutine *routine) {
  if (!event_has_listeners()) return;
  if (!routine->call.caller) routine->call.caller = event_take_caller();
  const Event event = event_of_routine(routine);
  event_deliver(&event);
  routine->began = clock_now();
}

void event_end_routine(EventRoutine *routine) {
  if (!routine->began) return;
  Event event = event_of_routine(routine);
  event.kind = EVENT_ROUTINE_ENDED;
  event.began = routine->began;
  event.ended = clock_now();
  event_deliver(&event);
}
