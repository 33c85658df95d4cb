#include "event/event.h"

_Atomic(Subscriber *) event_subscribers;

void event_subscribe(Subscriber *subscriber) {
  subscriber->next = atomic_load(&event_subscribers);
  while (!atomic_compare_exchange_weak(&event_subscribers, &subscriber->next, subscriber)) {
  }
}

void event_deliver(const Event *event) {
  for (Subscriber *subscriber = atomic_load(&event_subscribers); subscriber;
       subscriber = subscriber->next)
    subscriber->receive(event);
}
