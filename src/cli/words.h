#pragma once

#include "command/words.h"
