clfold_library(Fold
  Code.cpp
  Comments.cpp
  Counters.cpp
  Fold.cpp
  FoldKernel.cpp
  Gotos.cpp
  GroupOperations.cpp
  Header.cpp
  Initialisers.cpp
  Isolate.cpp
  Lift.cpp
  LiftConditionals.cpp
  LiftDeclarations.cpp
  LiftExpressions.cpp
  LiftGuards.cpp
  LiftStatements.cpp
  LiftTokens.cpp
  MacroBehaviour.cpp
  Names.cpp
  Pins.cpp
  Place.cpp
  Plan.cpp
  PrintedCode.cpp
  Printer.cpp
  Rewriter.cpp
  Shape.cpp
  Speller.cpp
  Split.cpp
  Tree.cpp
  Uniformity.cpp
  UnreadVariables.cpp
  Variants.cpp
  WorkItems.cpp)
target_link_libraries(clfoldFold PUBLIC clfoldAnalysis)
clfold_compile_together(clfoldFold Lift.cpp LiftConditionals.cpp LiftDeclarations.cpp
  LiftExpressions.cpp LiftGuards.cpp LiftStatements.cpp LiftTokens.cpp)
