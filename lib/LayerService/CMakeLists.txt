clfold_library(LayerService ChildProcess.cpp LayerService.cpp Probe.cpp RunProgram.cpp Units.cpp)
target_link_libraries(clfoldLayerService PUBLIC clfoldRecord PRIVATE clfoldVerify)
