// Gives a loaded image what its device code asks of the host: see wire/services.h. An image that
// asks for nothing costs nothing.
#pragma once

#include "runtime/program/program.h"

MUST_USE Error *services_provide(Program *program);
// Also after the first has failed.
MUST_USE Error *services_withdraw(Program *program);
