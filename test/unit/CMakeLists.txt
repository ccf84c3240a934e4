# One executable holds every unit test. It may link Clang, so it never links clfoldWorker.
add_executable(clfold-unit-tests
  HandleTableTest.cpp
  LaunchFileTest.cpp
  LaunchPlanTest.cpp
  LaunchRoundTripTest.cpp
  PhysicalSizeTest.cpp
  ReleasedFormatsTest.cpp
  SelectionTest.cpp
  SizeTest.cpp
  TargetTest.cpp
  WireTest.cpp
  WorkerClientTest.cpp
)
target_link_libraries(clfold-unit-tests PRIVATE clfoldDevice GTest::gtest_main)
set_source_files_properties(ReleasedFormatsTest.cpp PROPERTIES COMPILE_DEFINITIONS
  "CLFOLD_SAMPLES=\"${PROJECT_SOURCE_DIR}/test/formats/Inputs\"")
add_dependencies(clfold-unit-tests clfold-device)

if(CLFOLD_BUILD_COMPILER)
  # Tests of the compiler.
  target_sources(clfold-unit-tests PRIVATE
    BuildOptionsTest.cpp
    EncodingTest.cpp
    ExpressionTest.cpp
    FoldsFileTest.cpp
    FoldTest.cpp
    RawLexerTest.cpp
    SlicesTest.cpp
    TreeTest.cpp
    TuneMacrosTest.cpp
    TuneTest.cpp
    TuneWorkersTest.cpp
    VerifyTest.cpp
  )
  target_link_libraries(clfold-unit-tests PRIVATE clfoldFold clfoldFoldsFile clfoldProgramTune clfoldTune clfoldVerify)
  target_include_directories(clfold-unit-tests PRIVATE "${PROJECT_SOURCE_DIR}/lib/Fold")
endif()

add_test(NAME unit COMMAND clfold-unit-tests --gtest_brief=1)
# Clang's library is not instrumented, so it never unpoisons what its inline allocators poison.
set_tests_properties(unit PROPERTIES ENVIRONMENT ASAN_OPTIONS=allow_user_poisoning=0)
