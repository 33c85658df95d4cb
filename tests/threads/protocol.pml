/* The protocol between threads that src/openmp/map follows: see "Threads" in docs/architecture.md.
 *
 * Each thread runs one target construct, nowait or not, on either or both of two objects. Kernels
 * add one to COUNTER, which is mapped tofrom, and read TABLE, which is mapped to. A construct may
 * also attach a pointer in an entry that is there already. The table's lock is an atomic block.
 *
 * It must hold that no thread waits for ever, a ticket is retired once, a kernel finds its data
 * uploaded and not freed, no addition is lost, and nothing is left. Each -DWITHOUT_ drops one rule,
 * to show that the model notices.
 */
#ifndef THREADS
#define THREADS 3
#endif
#define COUNTER 0
#define TABLE 1
#define NONE 255

/* A thread makes at most one entry for each object, and has two tickets. */
#define ENTRY(thread, object) (2 * (thread) + (object))
#define ARRIVAL(thread) (2 * (thread))
#define DEPARTURE(thread) (2 * (thread) + 1)
#define OBJECT(entry) ((entry) % 2)

mtype = { IDLE, OWNED, OFFERED, SETTLING };

typedef Entry { byte count, pins, value; byte ticket = NONE; bool is_allocated, is_uploaded }
typedef Ticket { mtype state = IDLE; byte generation }
/* The queue runs its steps in order; `done` of them have finished, and `queued` are allowed to. */
typedef Construct { byte use[2] = NONE; bool holds[2], is_marked; byte queued, done }
#define UPLOADED 1
#define RAN 2
#define DOWNLOADED 3

Entry entries[2 * THREADS];
Ticket tickets[2 * THREADS];
Construct constructs[THREADS];
byte table[2] = NONE;
byte host_counter, additions, submitting = THREADS, unfinished = THREADS;

#define my constructs[me]
#define used(object) entries[my.use[object]]
#define ticket_on(object) (table[object] == NONE -> NONE : entries[table[object]].ticket)
#define is_last_holder(object) (my.holds[object] && used(object).count == 1)
#define is_in_the_way(object) (is_last_holder(object) && used(object).ticket != NONE)

inline cover(ticket_, object) {
  used(object).ticket = ticket_;
  if :: tickets[ticket_].state == IDLE -> tickets[ticket_].state = OWNED :: else fi
}

inline retire(ticket_) {
  assert(tickets[ticket_].state != IDLE);
  for (i : 0 .. 2 * THREADS - 1) {
    if
    :: entries[i].ticket == ticket_ ->
      entries[i].ticket = NONE;
      if :: ticket_ % 2 -> table[OBJECT(i)] = NONE :: else fi
    :: else
    fi
  }
  i = 0;
  tickets[ticket_].state = IDLE;
  tickets[ticket_].generation++
}

inline close(ticket_) {
  tickets[ticket_].state != SETTLING;
  if :: tickets[ticket_].state != IDLE -> retire(ticket_) :: else fi
}

inline offer(ticket_) {
#ifndef WITHOUT_OFFERS
  if :: tickets[ticket_].state == OWNED -> tickets[ticket_].state = OFFERED :: else fi
#else
  skip
#endif
}

/* Blocking inside an atomic block lets go of it, as waiting lets go of the lock. */
inline await() {
  seen = tickets[blocker].generation;
  tickets[blocker].generation != seen || tickets[blocker].state == OFFERED;
  if
  :: tickets[blocker].generation == seen ->
    tickets[blocker].state = SETTLING;
    constructs[blocker / 2].done >= (blocker % 2 == 0 && constructs[blocker / 2].is_marked
                                     -> UPLOADED : constructs[blocker / 2].queued);
    retire(blocker)
  :: else
  fi;
  blocker = 0;
  seen = 0
}

inline take(object) {
  if
  :: wants[object] ->
    if
    :: table[object] == NONE ->
      table[object] = ENTRY(me, object);
      my.use[object] = table[object];
      used(object).is_allocated = true;
      cover(ARRIVAL(me), object)
    :: else ->
      my.use[object] = table[object];
      if :: attaches && object == COUNTER -> cover(ARRIVAL(me), object) :: else fi
    fi;
    my.holds[object] = true;
    used(object).count++;
    used(object).pins++
  :: else
  fi
}

inline drop_reference(object) {
  if
  :: is_last_holder(object) && object == COUNTER ->
#ifndef WITHOUT_DEPARTURES
    cover(DEPARTURE(me), object);
#else
    table[object] = NONE;
#endif
    my.queued = DOWNLOADED
  :: is_last_holder(object) && object == TABLE -> table[object] = NONE
  :: else
  fi;
  if :: my.holds[object] -> used(object).count-- :: else fi;
  my.holds[object] = false
}

inline unpin(object) {
  if
  :: wants[object] ->
    used(object).pins--;
    used(object).is_allocated = used(object).pins > 0 || table[object] == my.use[object]
  :: else
  fi
}

inline upload(object) {
  if
  :: my.use[object] == ENTRY(me, object) ->
    used(object).is_uploaded = true;
    used(object).value = (object == COUNTER -> host_counter : 0)
  :: else
  fi
}

#define is_usable(object) (my.use[object] == NONE || used(object).is_allocated && used(object).is_uploaded)

proctype queue(byte me) {
  d_step { my.queued >= UPLOADED; upload(COUNTER); upload(TABLE); my.done = UPLOADED }
  d_step {
    my.queued >= RAN;
    assert(is_usable(COUNTER) && is_usable(TABLE));
    if :: my.use[COUNTER] != NONE -> used(COUNTER).value++; additions++ :: else fi;
    my.done = RAN
  }
end:
  d_step {
    my.queued == DOWNLOADED;
    assert(is_usable(COUNTER));
    host_counter = used(COUNTER).value;
    my.done = DOWNLOADED
  }
}

proctype thread(byte me) {
  bool wants[2], attaches, is_nowait;
  byte i, blocker, seen;

  atomic { /* map_enter */
    if :: wants[COUNTER] = true :: wants[TABLE] = true :: wants[COUNTER] = true; wants[TABLE] = true fi;
    do
#ifndef WITHOUT_WAITING
    :: wants[COUNTER] && ticket_on(COUNTER) != NONE -> blocker = ticket_on(COUNTER); await()
    :: wants[TABLE] && ticket_on(TABLE) != NONE -> blocker = ticket_on(TABLE); await()
#endif
    :: else -> break
    od;
    if :: attaches = true :: skip fi;
    take(COUNTER);
    take(TABLE);
    attaches = false;
    my.queued = UPLOADED
  }

  atomic { /* share_arrivals: all but a new COUNTER is worth sharing before the kernel ends */
    if
    :: my.use[TABLE] == ENTRY(me, TABLE) ||
       wants[COUNTER] && my.use[COUNTER] != ENTRY(me, COUNTER) ->
      my.is_marked = true;
      offer(ARRIVAL(me))
    :: else
    fi;
    my.queued = RAN
  }

  atomic { /* map_leave_early */
    if
    :: is_last_holder(COUNTER) &&
       (used(COUNTER).ticket == NONE || used(COUNTER).ticket == ARRIVAL(me)) ->
      drop_reference(COUNTER);
      if
      :: ticket_on(TABLE) != ARRIVAL(me) && tickets[ARRIVAL(me)].state == OWNED -> close(ARRIVAL(me))
      :: else
      fi
    :: else
    fi
  }

  atomic { /* construct_detach. At worst, nobody is free to finish the task until all have submitted. */
    if :: is_nowait = true; offer(ARRIVAL(me)); offer(DEPARTURE(me)) :: skip fi;
    submitting--
  }
  !is_nowait || submitting == 0;

  atomic { /* the drain, and map_conclude */
    my.done == my.queued;
    close(ARRIVAL(me));
    close(DEPARTURE(me));
    do
    :: is_in_the_way(COUNTER) -> blocker = used(COUNTER).ticket; await()
    :: is_in_the_way(TABLE) -> blocker = used(TABLE).ticket; await()
    :: else -> break
    od;
    drop_reference(COUNTER);
    drop_reference(TABLE)
  }

  atomic { /* the second round, if the construct turned out to be the last holder */
    my.done == my.queued;
    close(DEPARTURE(me));
    unpin(COUNTER);
    unpin(TABLE);
    unfinished--
  }
}

init {
  byte i;
  atomic { for (i : 0 .. THREADS - 1) { run thread(i); run queue(i) } }
  atomic {
    unfinished == 0;
    assert(host_counter == additions && table[COUNTER] == NONE && table[TABLE] == NONE);
    for (i : 0 .. 2 * THREADS - 1) { assert(!entries[i].is_allocated && tickets[i].state == IDLE) }
  }
}
