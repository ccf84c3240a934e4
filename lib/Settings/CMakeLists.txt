clfold_library(Settings CommandLine.cpp Matcher.cpp PastedText.cpp Settings.cpp SettingsFile.cpp)
target_link_libraries(clfoldSettings PUBLIC clfoldFrontend clfoldUsage clfoldWorkerClient)
