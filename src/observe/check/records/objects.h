// The instrumented executable, libraries and CPU images. Thread-safe, without the records' lock.
#pragma once

#include "observe/check/link.h"
#include "observe/check/records/shadow.h"

// Fills in the view. On the host, marks the object's globals and watches those on devices too.
void objects_attach(ProbeView *view);
Extent objects_extent_around(const void *address);
// Whether any has attached. If not, the checker follows only the events.
bool objects_are_instrumented(void);

typedef enum { CODE_PLAIN, CODE_HOST, CODE_DEVICE, CODE_RUNTIME } CodeKind;
// CODE_RUNTIME is Ferry and libomp, and CODE_PLAIN anything else that is not instrumented.
CodeKind objects_kind_at(const void *address);
// `caller` if that is instrumented host code, or else the nearest such on this thread's stack. NULL
// if there is none.
const void *objects_host_caller(const void *caller);

// Device code runs during a launch, and while an image is loaded: the loader ends what the image's
// attachment began.
void objects_enter_device(void);
void objects_leave_device(void);
// Returns whether the image that this thread has loaded is instrumented.
bool objects_end_loading(void);
bool objects_device_is_running(void);
