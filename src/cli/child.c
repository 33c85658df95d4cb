#include "cli/child.h"

#include "cli/cli.h"
#include "command/system.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t set_of(const int *signals, size_t count) {
  sigset_t set;
  sigemptyset(&set);
  for (size_t i = 0; i < count; i++) sigaddset(&set, signals[i]);
  return set;
}

// The signals stay blocked, so that a second one does not cut the command's own work short.
int child_run(Words *command) {
  static const int signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
  sigset_t awaited = set_of(signals, COUNT_OF(signals)), before;
  signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &before);
  pid_t child = fork();
  if (child < 0)
    die(error_new(ERROR_UNAVAILABLE, "cannot run %s: %s", *command->items, strerror(errno)));
  if (!child) {
    sigprocmask(SIG_SETMASK, &before, NULL);
    program_become(command);
  }
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info;
    int number = sigwaitinfo(&awaited, &info);
    // What the terminal sends has reached the program too.
    if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL) kill(child, number);
  }
  return status;
}

const char *child_outcome(int status) {
  if (!WIFSIGNALED(status)) return string_format("exited with status %d", WEXITSTATUS(status));
  const char *name = sigabbrev_np(WTERMSIG(status));
  return name ? string_format("was killed by SIG%s", name)
              : string_format("was killed by signal %d", WTERMSIG(status));
}

_Noreturn void child_pass_on(int status) {
  if (!WIFSIGNALED(status)) exit(WEXITSTATUS(status));
  int number = WTERMSIG(status);
  sigset_t set = set_of(&number, 1);
  fflush(NULL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0}); // the program's core file must stay
  signal(number, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &set, NULL);
  raise(number);
  abort();
}
