clfold_library(Tune
  DeviceBench.cpp
  ProgressDisplay.cpp
  Ranking.cpp
  Results.cpp
  Search.cpp
  Space.cpp
  TuneFile.cpp
  Tuner.cpp
  Variant.cpp)
target_link_libraries(clfoldTune PUBLIC clfoldVerify PRIVATE clfoldSettings)
