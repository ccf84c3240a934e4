cmake_minimum_required(VERSION 3.22)
project(clfold VERSION 0.1.0 LANGUAGES C CXX)

option(CLFOLD_BUILD_COMPILER "Build clfold itself, which needs Clang's libraries" ON)
option(CLFOLD_BUILD_TESTS "Build the tests" ON)
option(CLFOLD_WERROR "Treat compiler warnings as errors" OFF)
set(CLFOLD_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(CompilerSettings)

add_subdirectory(lib/Launch)
add_subdirectory(lib/Device)
add_subdirectory(tools/clfold-device)

if(CLFOLD_BUILD_COMPILER)
  include(UseClang)
  add_subdirectory(lib/Frontend)
  add_subdirectory(lib/Analysis)
  add_subdirectory(lib/Popcount)
  add_subdirectory(lib/Fold)
  add_subdirectory(lib/Verify)
  add_subdirectory(tools/clfold)
endif()

if(CLFOLD_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
