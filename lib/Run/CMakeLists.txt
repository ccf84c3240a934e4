clfold_library(Run ChildProcess.cpp Pretence.cpp RunOptions.cpp RunProgram.cpp Summary.cpp)
