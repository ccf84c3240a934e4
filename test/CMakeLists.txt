# Neither GoogleTest nor lit is needed to build clfold.
find_package(GTest QUIET)
if(GTest_FOUND)
  add_subdirectory(unit)
else()
  message(STATUS "GoogleTest was not found (libgtest-dev), so the unit tests are left out")
endif()

# Without the compiler nothing has looked for LLVM, so Debian's folder is the best guess.
set(llvmHints ${CLFOLD_LLVM_bindir} /usr/lib/llvm-19/bin)
find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
find_program(CLFOLD_FILECHECK FileCheck HINTS ${llvmHints})
get_filename_component(llvmTools "${CLFOLD_FILECHECK}" DIRECTORY)
find_program(CLFOLD_LIT NAMES lit.py lit NAMES_PER_DIR HINTS "${llvmTools}/../build/utils/lit" "${llvmTools}")
if(NOT Python3_FOUND OR NOT CLFOLD_FILECHECK OR NOT CLFOLD_LIT)
  message(STATUS "Python 3.10, lit or FileCheck was not found (llvm-19-tools), "
                 "so the lit tests are left out")
  return()
endif()

if(CLFOLD_BUILD_COMPILER)
  set(hasCompiler True)
  add_executable(clfold-sample-pages tune/Inputs/SamplePages.cpp)
  target_link_libraries(clfold-sample-pages PRIVATE clfoldTune)
else()
  set(hasCompiler False)
endif()
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

if(CLFOLD_LIT MATCHES "\\.py$")
  set(litInterpreter "${Python3_EXECUTABLE}")
endif()
add_test(NAME lit COMMAND ${litInterpreter} "${CLFOLD_LIT}" --succinct --verbose --no-progress-bar
                          --show-unsupported "${CMAKE_CURRENT_BINARY_DIR}")
