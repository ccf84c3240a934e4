find_package(Threads REQUIRED)

clfold_library(Worker Arguments.cpp BuiltProgram.cpp DriverLibrary.cpp OpenCL.cpp Parameters.cpp Query.cpp
  RunKernel.cpp Serve.cpp Tasks.cpp Worker.cpp)
target_include_directories(clfoldWorker SYSTEM PRIVATE "${CLFOLD_OPENCL_HEADERS}")
target_link_libraries(clfoldWorker PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
