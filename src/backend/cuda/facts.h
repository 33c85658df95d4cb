// What NVIDIA's driver tells of a GPU beyond what Ferry needs: see Backend.read_facts.
#pragma once

#include "backend/backend.h"

size_t cuda_read_facts(int index, DeviceFact *facts, size_t room);
