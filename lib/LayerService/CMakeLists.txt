clfold_library(LayerService ChildProcess.cpp LayerService.cpp Probe.cpp RunProgram.cpp Units.cpp)
