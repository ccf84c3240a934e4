clfold_library(Offline Amd.cpp Nvidia.cpp Offline.cpp Toolchain.cpp)
set_source_files_properties(Toolchain.cpp PROPERTIES
  COMPILE_DEFINITIONS "CLFOLD_LLVM_BINDIR=\"${CLFOLD_LLVM_bindir}\";CLFOLD_LLVM_VERSION=\"${CLFOLD_LLVM_VERSION}\"")
