// Tasks that may outlive the call that submits them. A thread has a backlog from when it makes a
// detached task until that is complete, and meanwhile all its tasks pass through it. One that
// depends on an unfinished one waits there, and is run by the thread that fulfils the last event in
// its way.
#pragma once

#include "device/tasks/tasks.h"

// Nothing sets it in a program with no detach clause, and so all that follows folds away.
extern bool backlog_was_needed;
static inline INLINE bool backlog_is_possible(void) { return backlog_was_needed; }

// Of this thread.
bool backlog_has_tasks(void);

Task *backlog_allocate(size_t size);
// For a task that was never submitted.
void backlog_free(Task *task);

// Runs the task now or later, and frees it once it is complete.
void backlog_submit(Task *task, Dependences dependences);
// The same in two steps, for a task that the caller runs between them.
void backlog_add_started(Task *task);
void backlog_note_return(Task *task);

void backlog_await_children(void);
void backlog_await_dependences(Dependences dependences);
void backlog_await_group(const TaskGroup *group);
