clfold_library(Launch PhysicalSize.cpp ScratchFolder.cpp Size.cpp)
