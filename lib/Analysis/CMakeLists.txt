clfold_library(Analysis Builtins.cpp Facts.cpp Hazards.cpp Kernels.cpp)
target_link_libraries(clfoldAnalysis PUBLIC clfoldFrontend clfoldLaunch)
