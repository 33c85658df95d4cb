// OpenMP's tool interface, for devices. libomp finds the tool and keeps its callbacks; these files
// make the calls, and write the traces.
#pragma once

// Costs constructs nothing unless there is a tool.
void ompt_start(void);
// Delivers what is left of the traces, and finalizes the devices. The tool hears no more.
void ompt_finish(void);
