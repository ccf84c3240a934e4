#include "clfold/Launch/Image.h"

#include <algorithm>
#include <cctype>

namespace clfold {
namespace {

using Channel = Image::Channel;
using Order = Image::Order;
using Type = Image::Type;

/// Names are listed in the order of their values, from `first`. Gaps are empty.
struct Names {
  uint32_t first;
  std::vector<std::string_view> names;
};

Names namesFor(Type) {
  return {static_cast<uint32_t>(Type::Image2D),
          {"image2d_t", "image3d_t", "image2d_array_t", "image1d_t", "image1d_array_t",
           "image1d_buffer_t"}};
}

Names namesFor(Order) {
  return {static_cast<uint32_t>(Order::R),
          {"R",  "A",   "RG",   "RA",    "RGB", "RGBA", "BGRA",  "ARGB",  "INTENSITY", "LUMINANCE",
           "Rx", "RGx", "RGBx", "DEPTH", "",    "sRGB", "sRGBx", "sRGBA", "sBGRA",     "ABGR"}};
}

Names namesFor(Channel) {
  return {static_cast<uint32_t>(Channel::SnormInt8),
          {"SNORM_INT8", "SNORM_INT16", "UNORM_INT8", "UNORM_INT16", "UNORM_SHORT_565",
           "UNORM_SHORT_555", "UNORM_INT_101010", "SIGNED_INT8", "SIGNED_INT16", "SIGNED_INT32",
           "UNSIGNED_INT8", "UNSIGNED_INT16", "UNSIGNED_INT32", "HALF_FLOAT", "FLOAT", "",
           "UNORM_INT_101010_2"}};
}

Names namesFor(Sampler::Addressing) {
  return {static_cast<uint32_t>(Sampler::Addressing::None),
          {"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"}};
}

Names namesFor(Sampler::Filter) {
  return {static_cast<uint32_t>(Sampler::Filter::Nearest), {"NEAREST", "LINEAR"}};
}

ElementType scalarType(Channel channel) {
  using Kind = ElementType::Kind;
  switch (channel) {
  case Channel::SnormInt8:
  case Channel::SignedInt8: return {Kind::Signed, 1};
  case Channel::SnormInt16:
  case Channel::SignedInt16: return {Kind::Signed, 2};
  case Channel::SignedInt32: return {Kind::Signed, 4};
  case Channel::UnormInt8:
  case Channel::UnsignedInt8: return {Kind::Unsigned, 1};
  case Channel::UnormInt16:
  case Channel::UnsignedInt16:
  case Channel::UnormShort565:
  case Channel::UnormShort555: return {Kind::Unsigned, 2};
  case Channel::UnsignedInt32:
  case Channel::UnormInt101010:
  case Channel::UnormInt101010_2: return {Kind::Unsigned, 4};
  case Channel::HalfFloat: return {Kind::Float, 2};
  case Channel::Float: return {Kind::Float, 4};
  }
  throw LaunchError("unknown channel type " + std::to_string(static_cast<uint32_t>(channel)));
}

unsigned scalarsPerPixel(Order order, Channel channel) {
  if (channel == Channel::UnormShort565 || channel == Channel::UnormShort555 ||
      channel == Channel::UnormInt101010 || channel == Channel::UnormInt101010_2)
    return 1;
  switch (order) {
  case Order::R:
  case Order::A:
  case Order::Intensity:
  case Order::Luminance:
  case Order::Depth: return 1;
  case Order::RG:
  case Order::RA:
  case Order::Rx: return 2;
  case Order::RGB:
  case Order::RGx:
  case Order::SRGB: return 3;
  default: return 4;
  }
}

} // namespace

ElementType Image::pixelType() const {
  ElementType pixel = scalarType(channel);
  // A vector of three has padding, which such a pixel lacks.
  if (unsigned scalars = scalarsPerPixel(order, channel); scalars != 3)
    pixel.width = scalars;
  return pixel;
}

uint64_t Image::pixels() const {
  uint64_t count = 1;
  for (uint64_t extent : size) {
    if (extent == 0 || extent > maxArgumentBytes / count)
      throw LaunchError("the image is empty or too large");
    count *= extent;
  }
  return count;
}

uint64_t Image::bytes() const {
  return pixels() * scalarsPerPixel(order, channel) * scalarType(channel).scalarBytes;
}

unsigned extentCount(Type type) {
  if (type == Type::Image1D || type == Type::Image1DBuffer)
    return 1;
  return type == Type::Image2D || type == Type::Image1DArray ? 2 : 3;
}

template <typename Enum> std::string nameOf(Enum value) {
  auto [first, names] = namesFor(value);
  uint32_t index = static_cast<uint32_t>(value) - first;
  if (index >= names.size() || names[index].empty())
    throw LaunchError("a launch cannot describe the image or sampler constant " +
                      std::to_string(static_cast<uint32_t>(value)));
  return std::string(names[index]);
}

template <typename Enum> Enum parseName(std::string_view name) {
  auto isSameLetter = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  auto [value, names] = namesFor(Enum{});
  std::string known;
  for (std::string_view candidate : names) {
    if (!candidate.empty()) {
      if (std::ranges::equal(candidate, name, isSameLetter))
        return static_cast<Enum>(value);
      known.append(known.empty() ? "" : ", ").append(candidate);
    }
    ++value;
  }
  throw LaunchError("\"" + std::string(name) + "\" is not one of " + known);
}

template std::string nameOf(Type);
template std::string nameOf(Order);
template std::string nameOf(Channel);
template std::string nameOf(Sampler::Addressing);
template std::string nameOf(Sampler::Filter);
template Type parseName(std::string_view);
template Order parseName(std::string_view);
template Channel parseName(std::string_view);
template Sampler::Addressing parseName(std::string_view);
template Sampler::Filter parseName(std::string_view);

} // namespace clfold
