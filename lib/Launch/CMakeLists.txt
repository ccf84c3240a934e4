clfold_library(Launch PhysicalSize.cpp Size.cpp)
