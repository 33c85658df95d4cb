#pragma once

#include "command/response_file.h"
