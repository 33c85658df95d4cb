// The shim for clang-linker-wrapper, which links each device's code and then the host's. Only here
// is a link's whole command line known, whoever put it together.
//
// The real wrapper builds an image for every device that any object has code for, from whichever
// objects have it. So this shim first refuses objects whose kernels would go missing, and hides the
// code for devices that the link is not for.
#pragma once

// Returns the exit status.
int shim_linker_wrapper(char **arguments);
