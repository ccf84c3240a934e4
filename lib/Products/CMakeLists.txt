clfold_library(Products FoldFile.cpp Products.cpp)
target_link_libraries(clfoldProducts PUBLIC clfoldHost clfoldVerify PRIVATE clfoldReport)
