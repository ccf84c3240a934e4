clfold_library(Host Depfile.cpp HostHeader.cpp Manifest.cpp Sarif.cpp)
clfold_compile_together(clfoldHost Depfile.cpp HostHeader.cpp Manifest.cpp Sarif.cpp)
