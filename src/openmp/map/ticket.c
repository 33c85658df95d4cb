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
  pthread_cond_broadcast(&plan->table->ticket_changed);
}

// The owner of an offered ticket may be a task that no thread is free to run, so the waiter does
// the waiting for the device in its place.
Error *ticket_await(MapTable *table, Ticket *ticket) {
  unsigned generation = ticket->generation;
  while (ticket->generation == generation && ticket->state != TICKET_OFFERED)
    pthread_cond_wait(&table->ticket_changed, &table->lock);
  if (ticket->generation != generation) return NULL;

  set_state(ticket, TICKET_SETTLING);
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
  set_state(ticket, TICKET_OFFERED);
  pthread_cond_broadcast(&table->ticket_changed);
}

void map_table_freeze(MapTable *table, bool waits_for_copies) {
  pthread_mutex_lock(&table->lock);
  while (waits_for_copies && table->tended_tickets)
    pthread_cond_wait(&table->ticket_changed, &table->lock);
}

// The condition may still count waiters that the child does not have.
void map_table_thaw(MapTable *table, bool is_child) {
  if (is_child) pthread_cond_init(&table->ticket_changed, NULL);
  pthread_mutex_unlock(&table->lock);
}
