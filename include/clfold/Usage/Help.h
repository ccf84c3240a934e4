// A command's options and texts, laid out for people.
#pragma once

#include "clfold/Usage/OptionTable.h"

namespace clfold {

/// For a terminal of 100 columns.
std::string helpText(const Command &command, const OptionTable &table);

/// In the language of man(7). It refers to the pages of the `related` commands.
std::string manualPage(const Command &command, const OptionTable &table,
                       std::span<const std::string_view> related);

} // namespace clfold
