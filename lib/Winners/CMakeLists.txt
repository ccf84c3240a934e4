clfold_library(Winners Winners.cpp)
