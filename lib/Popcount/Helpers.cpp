#include "clfold/Popcount/Helpers.h"

#include "clfold/Rewrite/HelperNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace clfold {
namespace {

using llvm::formatv;

// OpenCL C 1.1 has neither the built-in nor `static`.
constexpr const char *withBuiltin = R"({3} __OPENCL_C_VERSION__ >= 120
static inline {0} {{ return popcount(clfold_x); }
{1}#else
{0} {{
{2}}
#endif
)";

// Intel's CPU runtime, which alone has this extension, vectorises Clang's count far better than its
// own.
constexpr const char *withClang =
    R"(#if __OPENCL_C_VERSION__ >= 120 && defined(cl_intel_vec_len_hint) && defined(__clang__)
static inline {0} {{ return __builtin_popcount{1}(clfold_x); }
#elif)";

constexpr const char *withVendors = R"(#elif defined(cl_amd_popcnt)
#pragma OPENCL EXTENSION cl_amd_popcnt : enable
{0} {{ return popcnt(clfold_x); }
#elif defined(__NVPTX__) || defined(__NV_CL_C_VERSION) || defined(cl_nv_pragma_unroll)
{0} {{
  uint clfold_count;
  __asm__("popc.b{1} %0, %1;" : "=r"(clfold_count) : "{2}"(clfold_x));
  return clfold_count;
}
)";

constexpr const char *withoutBuiltin = R"(#if __OPENCL_C_VERSION__ >= 120
static inline
#endif
{0} {{
{1}}
)";

constexpr const char *masks = R"(  clfold_x -= (clfold_x >> 1) & {0};
  clfold_x = (clfold_x & {1}) + ((clfold_x >> 2) & {1});
  clfold_x = (clfold_x + (clfold_x >> 4)) & {2};
  return (clfold_x * {3}) >> {4};
)";

/// Tells helpers with masks from those of the same program that use the built-in.
constexpr std::string_view masksFamily = "masks_";

std::string helperName(size_t width, size_t lanes, std::string_view family = "") {
  IntegerType taken{lanes == 1 ? std::max<size_t>(width, 32) : width, lanes};
  return std::string(helperPrefix).append(family) + taken.name();
}

std::string portableBody(IntegerType type) {
  auto mask = [&](const char *byte) {
    std::string digits = "0x";
    for (size_t i = 0; i < type.width / 8; ++i)
      digits += byte;
    digits += type.width == 64 ? "UL" : "U";
    return type.lanes == 1 ? digits : "(" + type.name() + ")(" + digits + ")";
  };
  return formatv(masks, mask("55"), mask("33"), mask("0f"), mask("01"), type.width - 8);
}

/// Under OpenCL C 1.1, the vendors' instructions are reached through the scalar helper.
std::string laneByLaneBody(IntegerType type) {
  std::string text;
  for (size_t lane = 0; lane < type.lanes; ++lane)
    text += formatv("  clfold_x.s{0} = {1}(clfold_x.s{0});\n", llvm::hexdigit(lane, true),
                    helperName(type.width, 1));
  return text + "  return clfold_x;\n";
}

std::string definition(IntegerType type, PopcountForm form, std::string_view family) {
  std::string signature = formatv("{0} {1}({2} clfold_x)", type.lanes == 1 ? "uint" : type.name(),
                                  helperName(type.width, type.lanes, family), type.name());
  if (form == PopcountForm::Masks)
    return formatv(withoutBuiltin, signature, portableBody(type));
  if (type.lanes > 1)
    return formatv(withBuiltin, signature, "", laneByLaneBody(type), "#if");
  std::string vendors = formatv(withVendors, signature, type.width, type.width == 64 ? "l" : "r");
  return formatv(withBuiltin, signature, vendors, portableBody(type),
                 formatv(withClang, signature, type.width == 64 ? "l" : "").str());
}

} // namespace

std::string Helpers::nameFor(size_t width, size_t lanes) {
  if (usesMasks) {
    neededWithMasks.emplace(lanes, lanes > 1 ? width : std::max<size_t>(width, 32));
    return helperName(width, lanes, masksFamily);
  }
  needed.emplace(1, std::max<size_t>(width, 32));
  if (lanes > 1)
    needed.emplace(lanes, width);
  return helperName(width, lanes);
}

std::string Helpers::definitions(PopcountForm form) const {
  std::string text;
  // The guards let several outputs be built as one program.
  auto define = [&](IntegerType type, PopcountForm own, std::string_view family) {
    text += formatv("#ifndef {0}\n#define {0}\n{1}#endif\n\n",
                    llvm::StringRef(helperName(type.width, type.lanes, family)).upper(),
                    definition(type, own, family));
  };
  for (auto [lanes, width] : needed)
    define({width, lanes}, form, "");
  for (auto [lanes, width] : neededWithMasks)
    define({width, lanes}, PopcountForm::Masks, masksFamily);
  return text.empty() ? ""
                      : "// clfold mapped this program's bit counts to these functions.\n" + text;
}

} // namespace clfold
