clfold_library(Run ChildProcess.cpp Preloading.cpp Pretence.cpp RunOptions.cpp RunProgram.cpp Summary.cpp)
