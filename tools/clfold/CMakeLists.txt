add_executable(clfold
  Files.cpp
  FoldCommand.cpp
  FoldOptions.cpp
  main.cpp
  Options.cpp)
target_compile_definitions(clfold PRIVATE CLFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(clfold PRIVATE clfoldFold)
