// The one function that the library of clfold's commands offers to the program.
#pragma once

/// Returns the exit status.
extern "C" int runClfoldCommand(int count, char **arguments);
