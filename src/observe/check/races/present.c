#include "observe/check/races/present.h"

#include "openmp/libomp/libomp.h"

enum { POLLS_IN_A_TURN = 64, POLLS_IN_A_TASK = 1 << 20 };

Present present;

const Agent *present_root(void) {
  const Agent *agent = present.agent;
  while (agent->parent) agent = agent->parent;
  return agent;
}

// libomp takes all the agents for one thread, whose tasks must end in the reverse of their order.
static bool is_in_task(void) { return omp_in_explicit_task && omp_in_explicit_task(); }

// The count starts again with each iteration.
void present_poll(void) {
  Agent *agent = present.agent;
  present.next_iteration = NO_ITERATION;
  if (++agent->polls % POLLS_IN_A_TURN || agent->reduction) return;
  if (agent->polls % POLLS_IN_A_TASK == 0 || !is_in_task()) agent->give_way();
}
