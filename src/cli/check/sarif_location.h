// Places in the source, as SARIF wants them written.
#pragma once

#include "cli/json.h"
#include "observe/check/findings/journal.h"

// A file below the working directory gets a relative URI, and a column counts code points.
json_t *sarif_location_of(const Remark *remark);
// A run's originalUriBaseIds, from which those URIs start.
json_t *sarif_base_uris(void);
