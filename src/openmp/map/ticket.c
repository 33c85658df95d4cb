#include "openmp/map/internal.h"

static bool is_tended(TicketState state) {
  return state == TICKET_OWNED || state == TICKET_SETTLING;
}

static void set_state(Ticket *ticket, TicketState state) {
  ticket->plan->table->tended_tickets += is_tended(state) - is_tended(ticket->state);
  ticket->state = state;
}

void ticket_cover(Ticket *ticket, MapEntry *entry) {
  entry->ticket = ticket;
  if (ticket->state == TICKET_IDLE) set_state(ticket, TICKET_OWNED);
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
  set_state(ticket, TICKET_IDLE);
  ticket->generation++;
  lock_wake_all(&plan->table->lock);
}

// The owner of an offered ticket may be a task that no thread is free to run, so the waiter does
// the waiting for the device in its place.
Error *ticket_await(MapTable *table, Ticket *ticket) {
  unsigned generation = ticket->generation;
  while (ticket->generation == generation && ticket->state != TICKET_OFFERED)
    lock_wait(&table->lock);
  if (ticket->generation != generation) return NULL;

  set_state(ticket, TICKET_SETTLING);
  lock_release(&table->lock);
  Error *error = ticket->settle(ticket);
  lock_take(&table->lock);
  retire(ticket);
  return error;
}

void ticket_close(Ticket *ticket) {
  MapTable *table = ticket->plan->table;
  while (ticket->state == TICKET_SETTLING) lock_wait(&table->lock);
  if (ticket->state != TICKET_IDLE) retire(ticket);
}

void map_offer(Ticket *ticket) {
  MapTable *table = ticket->plan->table;
  HOLD(&table->lock);
  if (ticket->state != TICKET_OWNED) return;
  set_state(ticket, TICKET_OFFERED);
  lock_wake_all(&table->lock);
}

void ticket_await_all_for_fork(Lock *lock, bool has_taken) {
  const MapTable *table = CONTAINER_OF(lock, MapTable, lock);
  while (has_taken && table->tended_tickets) lock_wait(lock);
}
