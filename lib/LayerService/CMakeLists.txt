clfold_library(LayerService CompleteFolds.cpp Hollow.cpp Inspect.cpp LayerService.cpp Probe.cpp ServeLayer.cpp
  Substitute.cpp Surroundings.cpp Trimming.cpp Units.cpp)
