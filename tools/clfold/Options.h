// Every option of clfold, and where its value goes.
#pragma once

#include "clfold/Products/FoldFile.h"
#include "clfold/ProgramTune/TuneProgram.h"
#include "clfold/Report/ListDevices.h"
#include "clfold/Report/ReportFile.h"
#include "clfold/Run/RunOptions.h"
#include "clfold/Settings/Settings.h"
#include "clfold/Tune/TuneFile.h"
#include "clfold/Usage/OptionTable.h"
#include "clfold/Verify/VerifyFile.h"

namespace clfold {

enum CommandId : CommandSet {
  ForFold = 1 << 0, ///< Plain `clfold`.
  ForVerify = 1 << 1,
  ForTune = 1 << 2,
  ForReport = 1 << 3,
  ForDevices = 1 << 4,
  ForRun = 1 << 5,
  ForFolds = 1 << 6,
};

/// All that the options of one command say. What several commands share is in the base.
struct Invocation : LaunchOptions {
  FoldJob plain;
  VerifyOptions verify;
  TuneOptions tune;
  ReportJob report;
  DeviceListing devices;
  RunOptions run;
  ProgramTuning programTuning;

  ShapeChoices shape; ///< What was chosen for all kernels, which `fold` has too.
  Winners winners;
  std::vector<std::string> shapeWords; ///< The options that choose the shape of a fold.
  bool showsSettings = false;
  UsedSettings settings;
  Diagnostics warnings; ///< About the command line.
};

/// Its effects write to `to`.
OptionTable optionTable(Invocation &to);

/// Reads the saved winners of a source, for a command whose own options are `typed`. Throws a
/// LocatedUsageError.
Winners readWinners(const std::vector<SavedWinner> &saved, const CommandLine &typed,
                    const Command &command);

/// Gives effect to an invocation's `shapeWords`, for one kernel. Throws a UsageError.
void readShapeFlags(std::span<const std::string> words, const std::string &kernel, FoldOptions &to);

} // namespace clfold
