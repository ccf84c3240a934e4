// What a host program and its build need to know of a fold. docs/building.md gives the formats.
#pragma once

#include "clfold/Fold/Fold.h"

namespace clfold {

/// How a host knows a device. What is empty matches any.
struct HostDevice {
  std::string name;
  std::string platform;
  uint64_t groupItems = 0; ///< Its limit, which stands in for a name.

  bool operator==(const HostDevice &) const = default;
};

/// The program, folded for one limit.
struct HostVariant {
  std::string text;
  std::string path; ///< As the manifest names it.
  std::vector<FoldedKernel> kernels;
  std::vector<FoldedKernel> unfolded; ///< As in a FoldResult.
  std::optional<HostDevice> device;   ///< The only one that gets it. Only a header has such.
  std::string macros;                 ///< The -D options that tuning chose.

  std::vector<FoldedKernel> allKernels() const;

  /// The least that a device must allow, for a group and for each dimension.
  uint64_t groupItems() const;
  Size extents() const;
};

/// `options` are those to build any variant with.
std::string writeManifest(const std::vector<HostVariant> &variants, const std::string &options);

/// A header for C99 and C++, whose names all start with `symbol`. The variants for all devices
/// come first.
std::string writeHostHeader(const std::vector<HostVariant> &variants, const std::string &options,
                            const std::string &symbol);

/// All three read ordinary paths alike. Only Make gives '=', '%', '|' and a few more a meaning.
enum class DepfileReader { Make, CMakeOrNinja };

/// A rule for a build tool. With `addsEmptyRules`, a deleted header is no error.
/// Throws std::invalid_argument for a path that such a file cannot hold.
std::string writeDepfile(const std::vector<std::string> &targets,
                         const std::vector<std::string> &inputs, bool addsEmptyRules,
                         DepfileReader reader = DepfileReader::Make);

/// A SARIF 2.1.0 log.
std::string writeSarif(const Diagnostics &diagnostics);

} // namespace clfold
