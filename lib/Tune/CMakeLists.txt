clfold_library(Tune
  DeviceBench.cpp
  Ranking.cpp
  Results.cpp
  Search.cpp
  Space.cpp
  Tuner.cpp
  Variant.cpp)
target_link_libraries(clfoldTune PUBLIC clfoldVerify)
