clfold_library(Survey Survey.cpp)
