// What tuning has found for a source, and which of it holds for a later fold.
#pragma once

#include "clfold/Settings/SavedWinner.h"
#include "clfold/Verify/FoldSetup.h"

namespace clfold {

struct Winner {
  std::string kernel;
  TunedDevice device;
  std::optional<Size> logical;  ///< Absent if the kernel was tuned with several sizes, or any.
  std::optional<Size> replaced; ///< The size that it had before, if tuning changed that.
  ShapeChoices shape;
  std::vector<MacroOption> macros;
  std::set<DriverFault> absentFaults;
  std::optional<uint64_t> subGroupSize;
  bool isLockstep = false;
  Diagnostic place;
};

struct Winners {
  std::vector<Winner> all;
  /// What the command line says, which wins over them.
  FoldOptions typed;
  ShapeChoices typedShape;

  /// In the order of the file.
  std::vector<TunedDevice> devices() const;

  /// The one of `devices` that is this device or profile.
  std::optional<TunedDevice> findDevice(const Profile &profile) const;
};

TunedDevice tunedDeviceOf(const Profile &profile);

/// What the winners for one device change in a fold.
struct WinnersInForce {
  std::vector<Winner> winners;
  std::map<std::string, Size> sizes; ///< By kernel, where the fold had none or another.
  std::vector<MacroOption> macros;
  Diagnostics diagnostics; ///< Why others are passed over.

  void applyTo(FoldSetup &setup) const;
};

/// `options` are those of the fold without winners, with the macros of its device.
WinnersInForce chooseWinners(const Winners &winners, const TunedDevice &device,
                             const SourceInput &source, const FoldOptions &options);

/// Nothing unless the two need different values of one macro.
std::optional<Diagnostic> findClash(const Winner &one, const Winner &other);

} // namespace clfold
