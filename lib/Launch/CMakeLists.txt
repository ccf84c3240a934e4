clfold_library(Launch DataFile.cpp ElementType.cpp Image.cpp KernelLaunch.cpp LaunchFile.cpp
  LaunchFileWriter.cpp LaunchKeys.cpp NumpyFile.cpp)
