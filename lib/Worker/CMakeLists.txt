find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND)
  message(FATAL_ERROR "clfold-device needs OpenCL's headers and ICD loader. "
                      "Run tools/setup.sh, or install ocl-icd-opencl-dev.")
endif()
find_package(Threads REQUIRED)

clfold_library(Worker Arguments.cpp BuiltProgram.cpp OpenCL.cpp Parameters.cpp Query.cpp RunKernel.cpp
  Serve.cpp Tasks.cpp Worker.cpp)
target_link_libraries(clfoldWorker PRIVATE OpenCL::OpenCL Threads::Threads)
