#include "observe/check/races/present.h"

enum { POLLS_IN_A_TURN = 64 };

Present present;

// The count starts again with each iteration.
void present_poll(void) {
  Agent *agent = present.agent;
  present.next_iteration = NO_ITERATION;
  if (++agent->polls % POLLS_IN_A_TURN == 0 && !agent->is_reducing) agent->give_way();
}
