clfold_library(Products FoldFile.cpp Products.cpp)
