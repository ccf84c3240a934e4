clfold_library(Usage Help.cpp OptionTable.cpp OptionValue.cpp PlainReader.cpp)
