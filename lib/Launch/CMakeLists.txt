clfold_library(Launch Size.cpp)
