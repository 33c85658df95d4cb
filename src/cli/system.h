#pragma once

#include "command/system.h"
