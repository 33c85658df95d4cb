#include "map/internal.h"

void ticket_cover(Ticket *ticket, MapEntry *entry) {
  entry->ticket = ticket;
  if (ticket->state == TICKET_IDLE) ticket->state = TICKET_OWNED;
}

// Arriving entries become live. Leaving ones go only now that the host has their data.
static void retire(Ticket *ticket) {
  Plan *plan = ticket->plan;
  FOR_EACH (use, &plan->uses) {
    if (use->entry->ticket != ticket) continue;
    if (ticket == &plan->departure)
      table_remove(plan->table, use->entry);
    else
      use->entry->ticket = NULL;
  }
  ticket->state = TICKET_IDLE;
  ticket->generation++;
  pthread_cond_broadcast(&plan->table->ticket_changed);
}

// The owner of an offered ticket may be a task that no thread is free to run, so the waiter does
// the waiting for the device in its place.
Error *ticket_await(MapTable *table, Ticket *ticket) {
  unsigned generation = ticket->generation;
  while (ticket->generation == generation && ticket->state != TICKET_OFFERED)
    pthread_cond_wait(&table->ticket_changed, &table->lock);
  if (ticket->generation != generation) return NULL;

  ticket->state = TICKET_SETTLING;
  pthread_mutex_unlock(&table->lock);
  Error *error = ticket->settle(ticket);
  pthread_mutex_lock(&table->lock);
  retire(ticket);
  return error;
}

void ticket_close(Ticket *ticket) {
  MapTable *table = ticket->plan->table;
  while (ticket->state == TICKET_SETTLING) pthread_cond_wait(&table->ticket_changed, &table->lock);
  if (ticket->state != TICKET_IDLE) retire(ticket);
}

void map_offer(Ticket *ticket) {
  MapTable *table = ticket->plan->table;
  HOLD(&table->lock);
  if (ticket->state != TICKET_OWNED) return;
  ticket->state = TICKET_OFFERED;
  pthread_cond_broadcast(&table->ticket_changed);
}
