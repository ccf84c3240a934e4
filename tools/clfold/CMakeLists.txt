add_executable(clfold
  DeviceOptions.cpp
  DevicesCommand.cpp
  FoldCommand.cpp
  FoldOptions.cpp
  LaunchFlags.cpp
  main.cpp
  Options.cpp
  ReportCommand.cpp
  RunCommand.cpp
  Settings.cpp
  TuneCommand.cpp
  VerifyCommand.cpp)
target_compile_definitions(clfold PRIVATE CLFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(clfold PRIVATE clfoldLayerService clfoldProducts clfoldReport clfoldSettings clfoldTune clfoldVerify)
# It finds its worker beside itself.
add_dependencies(clfold clfold-device)
add_dependencies(clfold clfoldLayer)
