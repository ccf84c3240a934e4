find_path(CLFOLD_BUDDY_HEADERS bdd.h)
find_library(CLFOLD_BUDDY_LIBRARY bdd)
if(NOT CLFOLD_BUDDY_HEADERS OR NOT CLFOLD_BUDDY_LIBRARY)
  message(FATAL_ERROR "BuDDy was not found. Run tools/setup.sh, or install libbdd-dev.")
endif()

set(sources Candidates.cpp Foreign.cpp Guards.cpp Liveness.cpp Marks.cpp Popcount.cpp Prover.cpp
  Rewrites.cpp Search.cpp Setting.cpp)
clfold_library(Popcount Helpers.cpp MapCounts.cpp ProofPins.cpp ${sources})
target_include_directories(clfoldPopcount SYSTEM PRIVATE "${CLFOLD_BUDDY_HEADERS}")
target_link_libraries(clfoldPopcount PRIVATE "${CLFOLD_BUDDY_LIBRARY}")
clfold_compile_together(clfoldPopcount ${sources})
