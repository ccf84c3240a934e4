#include "clfold/Target/GpuTarget.h"

namespace clfold {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view hexadecimalDigits = "0123456789abcdef";

bool isGeneration(std::string_view text) {
  return (text.size() == 2 || text.size() == 3) &&
         text.find_first_not_of(digits) == std::string_view::npos;
}

} // namespace

std::optional<GpuTarget> GpuTarget::named(std::string_view processor) {
  // AMD's last digit is the stepping, which may be a letter.
  if (processor.starts_with("gfx") && isGeneration(processor.substr(3, processor.size() - 4)) &&
      hexadecimalDigits.find(processor.back()) != std::string_view::npos)
    return GpuTarget{Vendor::Amd, std::string(processor)};
  if (processor.starts_with("sm_") && isGeneration(processor.substr(3)))
    return GpuTarget{Vendor::Nvidia, std::string(processor)};
  return std::nullopt;
}

uint64_t GpuTarget::registers() const {
  if (vendor == Vendor::Nvidia)
    return processor == "sm_20" || processor == "sm_21" || processor == "sm_30" ? 63 : 255;
  // These can use their accumulators as ordinary registers.
  return processor == "gfx90a" || processor.starts_with("gfx94") ? 512 : 256;
}

/// ROCm names a device "gfx90a:xnack-", and Mesa puts the same word in brackets.
std::string amdProcessorIn(std::string_view deviceName) {
  size_t at = deviceName.find("gfx");
  if (at == std::string_view::npos)
    return deviceName == "Tahiti" ? "gfx600" : "";
  return std::string(
      deviceName.substr(at, deviceName.find_first_not_of(hexadecimalDigits, at + 3) - at));
}

std::string nvidiaProcessor(unsigned major, unsigned minor) {
  return "sm_" + std::to_string(10 * major + minor);
}

} // namespace clfold
