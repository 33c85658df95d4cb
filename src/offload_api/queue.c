#include "offload_api/queue.h"

#include "offload_api/implementation.h"

ol_result_t ol_check_queue(ol_queue_handle_t queue) {
  REFUSE_IF(!queue_is_live(ol_queue(queue)), OL_ERRC_INVALID_QUEUE, "the queue has been destroyed");
  return OL_SUCCESS;
}

ol_result_t ol_submit(ol_queue_handle_t queue, Device *device, const Command *command) {
  return result_of(queue ? queue_submit(ol_queue(queue), command)
                         : command_run_now(command, device));
}

ol_result_t ol_create_queue(ol_device_handle_t device, ol_queue_handle_t *made) {
  OL_TRY(ol_open(device));
  return result_of(queue_create(device->core, API_OFFLOAD, device, (Queue **)made));
}

ol_result_t ol_destroy_queue(ol_queue_handle_t queue) {
  OL_TRY(ol_check_queue(queue));
  queue_destroy(ol_queue(queue));
  return OL_SUCCESS;
}

ol_result_t ol_sync_queue(ol_queue_handle_t queue) {
  OL_TRY(ol_check_queue(queue));
  return result_of(queue_wait(ol_queue(queue)));
}

ol_result_t ol_describe_queue(ol_queue_handle_t queue, ol_queue_info_t property, Answer *answer) {
  OL_TRY(ol_check_queue(queue));
  if (property == OL_QUEUE_INFO_DEVICE)
    return ANSWER(answer, ol_device_handle_t, ol_device_of_queue(queue));
  return ANSWER(answer, bool, queue_is_finished(ol_queue(queue)));
}

ol_result_t ol_launch_host_function(ol_queue_handle_t queue, ol_host_function_cb_t function,
                                    void *argument) {
  OL_TRY(ol_check_queue(queue));
  return ol_submit(queue, NULL, &(Command){COMMAND_HOST_FUNCTION, .host = {function, argument}});
}
