clfold_library(FoldsFile Entries.cpp Format.cpp RecordJson.cpp Storage.cpp)
