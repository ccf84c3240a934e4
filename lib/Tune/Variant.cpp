#include "clfold/Tune/Variant.h"

namespace clfold {

std::vector<std::string> Variant::shapeFlags() const {
  std::vector<std::string> flags;
  if (layout == Layout::Blocked)
    flags.insert(flags.end(), {"--layout", "blocked"});
  if (unroll)
    flags.insert(flags.end(), {"--unroll", std::to_string(*unroll)});
  if (jam)
    flags.emplace_back(*jam ? "--jam" : "--no-jam");
  if (!optimises)
    flags.emplace_back("--no-optimize");
  if (popcount == PopcountForm::AsWritten)
    flags.emplace_back("--no-popcount");
  if (popcount == PopcountForm::Masks)
    flags.insert(flags.end(), {"--popcount-form", "masks"});
  return flags;
}

std::vector<std::string> Variant::macroFlags(std::span<const TuningParameter> parameters) const {
  std::vector<std::string> flags;
  for (size_t index = 0; index < parameters.size() && index < macros.size(); ++index)
    flags.push_back("-D" + parameters[index].name + "=" + parameters[index].values[macros[index]]);
  return flags;
}

std::string Variant::describe(const Size &usual,
                              std::span<const TuningParameter> parameters) const {
  std::string text = physical.str() + (folds() ? "" : " (unfolded)");
  if (logical != usual)
    text += " --local-size " + logical.str(",");
  for (const std::string &flag : shapeFlags())
    text += " " + flag;
  for (const std::string &flag : macroFlags(parameters))
    text += " " + flag;
  return text;
}

} // namespace clfold
