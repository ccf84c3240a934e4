add_executable(clfold CommandLine.cpp Files.cpp main.cpp)
target_compile_definitions(clfold PRIVATE CLFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(clfold PRIVATE clfoldFold)
