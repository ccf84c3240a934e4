clfold_library(Scratch ScratchFolder.cpp)
