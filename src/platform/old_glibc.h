// What Ferry uses of glibc 2.32, for the 2.28 of RHEL 8 and the 2.31 of SLES 15, which many
// clusters run. The build puts this before every C file there, and nowhere else.
#pragma once

#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#if !__GLIBC_PREREQ(2, 30)
static inline pid_t gettid(void) { return (pid_t)syscall(SYS_gettid); }

// If the time of day is set meanwhile, the wait is longer or shorter by as much.
static inline int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                         clockid_t clock, const struct timespec *deadline) {
  const long long second = 1000000000;
  struct timespec now, day;
  clock_gettime(clock, &now);
  clock_gettime(CLOCK_REALTIME, &day);
  long long nanoseconds = day.tv_nsec + deadline->tv_nsec - now.tv_nsec + second;
  day.tv_sec += deadline->tv_sec - now.tv_sec - 1 + nanoseconds / second;
  day.tv_nsec = nanoseconds % second;
  return pthread_cond_timedwait(condition, mutex, &day);
}
#endif

#if !__GLIBC_PREREQ(2, 32)
static inline const char *sigabbrev_np(int number) {
  extern const char *const sys_sigabbrev[]; // exported, but in no header
  return number > 0 && number < NSIG ? sys_sigabbrev[number] : NULL;
}
#endif
