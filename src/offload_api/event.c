// The API's events.
#include "offload_api/implementation.h"
#include "offload_api/queue.h"

static QueueEvent *event_of(ol_event_handle_t event) { return (QueueEvent *)event; }

static ol_result_t check(ol_event_handle_t event) {
  REFUSE_IF(!event, OL_ERRC_INVALID_NULL_HANDLE, "one of the events is NULL");
  REFUSE_IF(!event_of(event)->is_live, OL_ERRC_INVALID_EVENT, "the event has been destroyed");
  return OL_SUCCESS;
}

ol_result_t ol_create_event(ol_queue_handle_t queue, ol_event_handle_t *made) {
  OL_TRY(ol_check_queue(queue));
  QueueEvent *event;
  OL_TRY(result_of(queue_record(ol_queue(queue), false, &event)));
  event->is_live = true;
  *made = (ol_event_handle_t)event;
  return OL_SUCCESS;
}

ol_result_t ol_destroy_event(ol_event_handle_t event) {
  OL_TRY(check(event));
  if (atomic_exchange(&event_of(event)->is_live, false)) queue_event_release(event_of(event));
  return OL_SUCCESS;
}

ol_result_t ol_sync_event(ol_event_handle_t event) {
  OL_TRY(check(event));
  return result_of(queue_blame_kernels(event_of(event)->queue, queue_event_wait(event_of(event))));
}

ol_result_t ol_wait_events(ol_queue_handle_t queue, ol_event_handle_t *events, size_t count) {
  OL_TRY(ol_check_queue(queue));
  for (size_t i = 0; i < count; i++) OL_TRY(check(events[i]));
  for (size_t i = 0; i < count; i++)
    OL_TRY(result_of(queue_order_after(ol_queue(queue), event_of(events[i]))));
  return OL_SUCCESS;
}

ol_result_t ol_describe_event(ol_event_handle_t event, ol_event_info_t property, Answer *answer) {
  OL_TRY(check(event));
  if (property == OL_EVENT_INFO_QUEUE) return ANSWER(answer, Queue *, event_of(event)->queue);
  bool is_complete;
  OL_TRY(result_of(queue_event_query(event_of(event), &is_complete)));
  return ANSWER(answer, bool, is_complete);
}
