clfold_library(LayerService CompleteFolds.cpp Hollow.cpp LayerService.cpp Probe.cpp ServeLayer.cpp Surroundings.cpp
  Trimming.cpp Units.cpp)
