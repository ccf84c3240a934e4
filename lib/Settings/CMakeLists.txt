clfold_library(Settings CommandLine.cpp Matcher.cpp PastedText.cpp Settings.cpp SettingsFile.cpp)
