// An option as the user gave it, and the forms that its value can have.
#pragma once

#include "clfold/Geometry/Size.h"
#include "clfold/Support/UsageError.h"

#include <span>
#include <vector>

namespace clfold {

/// Its readers throw a UsageError that names the option and the form.
struct OptionValue {
  std::string name;
  std::string text;
  std::vector<std::string> words; ///< One or two.

  [[noreturn]] void reject(const std::string &expected) const;

  const std::string &nonEmpty() const;
  const std::string &fileName() const;
  /// Letters, digits and underscores, or nothing.
  const std::string &partOfName() const;
  uint64_t count() const;
  uint64_t countOrZero() const;
  /// A real number of at least 0.
  double amount() const;
  /// A real number above 0.
  double seconds(uint64_t most) const;
  /// The parts between commas.
  std::vector<OptionValue> list() const;
  /// Of NAME=VALUE. The value may be empty.
  std::pair<std::string, std::string> assignment() const;
  /// Reads `part` of the text as the size of a work-group.
  Size groupSize(std::string_view part) const;
  /// A limit for each of the three dimensions.
  Size extents() const;
  uint64_t subGroupWidth() const;
  std::vector<uint64_t> globalSize() const;
  std::vector<uint64_t> globalOffset() const;
};

} // namespace clfold
