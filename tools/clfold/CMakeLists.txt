add_executable(clfold
  DeviceOptions.cpp
  DevicesCommand.cpp
  Files.cpp
  FoldCommand.cpp
  FoldOptions.cpp
  LaunchOptions.cpp
  main.cpp
  Options.cpp
  ReportCommand.cpp
  TuneCommand.cpp
  VerifyCommand.cpp)
target_compile_definitions(clfold PRIVATE CLFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(clfold PRIVATE clfoldFold clfoldReport clfoldTune clfoldVerify)
# It finds its worker beside itself.
add_dependencies(clfold clfold-device)
