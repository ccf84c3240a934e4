clfold_library(Rewrite
  Code.cpp
  Comments.cpp
  LineMap.cpp
  MacroBehaviour.cpp
  OtherEffects.cpp
  Output.cpp
  Pins.cpp
  PrintedCode.cpp
  Rewriter.cpp
  Speller.cpp
  Variants.cpp)
target_link_libraries(clfoldRewrite PUBLIC clfoldAnalysis)
