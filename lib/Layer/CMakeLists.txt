find_package(Threads REQUIRED)

# This is loaded into other people's programs. It links nothing of LLVM, and not the ICD loader either.
add_library(clfoldLayer MODULE Answers.cpp LibraryCaches.cpp StoredFolds.cpp
  Binaries.cpp Builds.cpp Cache.cpp Callbacks.cpp Capture.cpp Compiler.cpp Contexts.cpp
  DeviceFacts.cpp Driver.cpp Entry.cpp Events.cpp Extensions.cpp Folds.cpp Gaps.cpp Headers.cpp Kernels.cpp Launches.cpp
  Limits.cpp LocalMemory.cpp Log.cpp MacroProbe.cpp Programs.cpp Queues.cpp Registry.cpp Routes.cpp Scratch.cpp
  Settings.cpp StandIns.cpp SubGroups.cpp Substitutes.cpp)
target_sources(clfoldLayer PRIVATE CommandBuffers.cpp Failures.cpp HiddenLimits.cpp History.cpp LateFailures.cpp
  Timing.cpp Winners.cpp)
set_target_properties(clfoldLayer PROPERTIES
  OUTPUT_NAME clfold-layer LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map" UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Every launch passes through it.
target_compile_options(clfoldLayer PRIVATE -O2 -fvisibility-inlines-hidden)
target_compile_definitions(clfoldLayer PRIVATE CLFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(clfoldLayer PRIVATE clfoldLaunch clfoldTarget clfoldFoldsFile Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(clfoldLayer SYSTEM PRIVATE "${CLFOLD_OPENCL_HEADERS}")
target_link_options(clfoldLayer PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:-z,nodelete)
