clfold_library(LayerService Hollow.cpp LayerService.cpp Probe.cpp ServeLayer.cpp Units.cpp)
