clfold_library(Analysis Builtins.cpp Facts.cpp Hazards.cpp Kernels.cpp Signature.cpp)
target_link_libraries(clfoldAnalysis PUBLIC clfoldFrontend clfoldLaunch)
clfold_compile_together(clfoldAnalysis Facts.cpp Hazards.cpp Kernels.cpp Signature.cpp)
