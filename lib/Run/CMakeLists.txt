clfold_library(Run ChildProcess.cpp RunOptions.cpp RunProgram.cpp Summary.cpp)
