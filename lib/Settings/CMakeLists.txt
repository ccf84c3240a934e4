clfold_library(Settings CommandLine.cpp Matcher.cpp PastedText.cpp SavedWinner.cpp
  Settings.cpp SettingsFile.cpp)
