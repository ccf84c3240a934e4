clfold_library(Host Depfile.cpp HostHeader.cpp Manifest.cpp Sarif.cpp)
target_link_libraries(clfoldHost PUBLIC clfoldFold)
clfold_compile_together(clfoldHost Depfile.cpp HostHeader.cpp Manifest.cpp Sarif.cpp)
