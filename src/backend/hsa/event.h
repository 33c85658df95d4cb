// An event refers to a mark. A plain one costs the GPU nothing; a timed one costs a packet.
#pragma once

#include "backend/backend.h"

Error *event_create_plain(BackendDevice *, BackendEvent **event);
Error *event_create_timed(BackendDevice *, BackendEvent **event);
Error *event_record(BackendDevice *, BackendStream *, BackendEvent *);
Error *event_wait(BackendDevice *, BackendEvent *);
Error *event_query(BackendDevice *, BackendEvent *, bool *is_reached);
Error *event_order_after(BackendDevice *, BackendStream *, BackendEvent *);
Error *event_time_between(BackendDevice *, BackendEvent *earlier, BackendEvent *later,
                          uint64_t *nanoseconds);
