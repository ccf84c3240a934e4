# Defines clfoldClang: Clang's and LLVM's headers and shared libraries.
set(CLFOLD_LLVM_VERSION 19 CACHE STRING "The major version of LLVM to build against: 19 or 22")
find_program(CLFOLD_LLVM_CONFIG NAMES llvm-config-${CLFOLD_LLVM_VERSION} llvm-config)
set(advice "Run tools/setup.sh, or set CLFOLD_LLVM_CONFIG to LLVM ${CLFOLD_LLVM_VERSION}'s llvm-config.")
if(NOT CLFOLD_LLVM_CONFIG)
  message(FATAL_ERROR "LLVM was not found. ${advice}")
endif()

foreach(fact version includedir libdir bindir)
  execute_process(COMMAND "${CLFOLD_LLVM_CONFIG}" --${fact} OUTPUT_VARIABLE CLFOLD_LLVM_${fact}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(NOT CLFOLD_LLVM_version MATCHES "^${CLFOLD_LLVM_VERSION}\\.")
  set(found "${CLFOLD_LLVM_CONFIG} is version ${CLFOLD_LLVM_version}.")
  unset(CLFOLD_LLVM_CONFIG CACHE)
  message(FATAL_ERROR "${found} ${advice}")
endif()

find_library(CLFOLD_CLANG_LIBRARY clang-cpp PATHS "${CLFOLD_LLVM_libdir}" NO_DEFAULT_PATH)
find_library(CLFOLD_LLVM_LIBRARY NAMES LLVM-${CLFOLD_LLVM_VERSION} LLVM PATHS "${CLFOLD_LLVM_libdir}" NO_DEFAULT_PATH)
set(CLFOLD_CLANG_HEADERS "${CLFOLD_LLVM_libdir}/clang/${CLFOLD_LLVM_VERSION}/include")
if(NOT CLFOLD_CLANG_LIBRARY OR NOT CLFOLD_LLVM_LIBRARY
   OR NOT EXISTS "${CLFOLD_LLVM_includedir}/clang/AST/AST.h"
   OR NOT EXISTS "${CLFOLD_CLANG_HEADERS}/opencl-c-base.h")
  message(FATAL_ERROR "Clang's libraries or headers are missing from ${CLFOLD_LLVM_libdir}. ${advice}")
endif()

find_package(Threads REQUIRED)
add_library(clfoldClang INTERFACE)
target_include_directories(clfoldClang SYSTEM INTERFACE "${CLFOLD_LLVM_includedir}")
target_link_libraries(clfoldClang INTERFACE "${CLFOLD_CLANG_LIBRARY}" "${CLFOLD_LLVM_LIBRARY}" Threads::Threads)
