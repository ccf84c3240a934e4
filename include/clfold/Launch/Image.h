// Images and samplers as plain data. Enumerations have the values of OpenCL's constants.
#pragma once

#include "clfold/Launch/ElementType.h"

#include <vector>

namespace clfold {

struct Image {
  enum class Type : uint32_t {
    Image2D = 0x10F1,
    Image3D,
    Image2DArray,
    Image1D,
    Image1DArray,
    Image1DBuffer
  };
  enum class Order : uint32_t {
    R = 0x10B0,
    A,
    RG,
    RA,
    RGB,
    RGBA,
    BGRA,
    ARGB,
    Intensity,
    Luminance,
    Rx,
    RGx,
    RGBx,
    Depth,
    SRGB = 0x10BF,
    SRGBx,
    SRGBA,
    SBGRA,
    ABGR
  };
  enum class Channel : uint32_t {
    SnormInt8 = 0x10D0,
    SnormInt16,
    UnormInt8,
    UnormInt16,
    UnormShort565,
    UnormShort555,
    UnormInt101010,
    SignedInt8,
    SignedInt16,
    SignedInt32,
    UnsignedInt8,
    UnsignedInt16,
    UnsignedInt32,
    HalfFloat,
    Float,
    UnormInt101010_2 = 0x10E0
  };

  Type type = Type::Image2D;
  /// Width, height and depth as far as the type has them, and then an array's layers.
  std::vector<uint64_t> size;
  Order order = Order::RGBA;
  Channel channel = Channel::UnormInt8;

  bool operator==(const Image &) const = default;

  /// A pixel as it is stored, such as uchar4 for RGBA and UnormInt8. For packed formats,
  /// and for three channels, it is a scalar.
  ElementType pixelType() const;
  uint64_t pixels() const;
  /// Rows and layers have no padding.
  uint64_t bytes() const;
};

/// How many numbers the size of such an image has.
unsigned extentCount(Image::Type type);

struct Sampler {
  enum class Addressing : uint32_t { None = 0x1130, ClampToEdge, Clamp, Repeat, MirroredRepeat };
  enum class Filter : uint32_t { Nearest = 0x1140, Linear };

  bool isNormalized = false;
  Addressing addressing = Addressing::ClampToEdge;
  Filter filter = Filter::Nearest;

  bool operator==(const Sampler &) const = default;
};

/// The names in launch files: "image2d_t", and OpenCL's constants without their prefixes, as in
/// "RGBA", "UNORM_INT8", "CLAMP_TO_EDGE" and "LINEAR". Throws LaunchError for an unknown value.
/// `Enum` is one of the five enumerations above, here and below.
template <typename Enum> std::string nameOf(Enum value);

/// Ignores case. Throws a LaunchError that lists the names.
template <typename Enum> Enum parseName(std::string_view name);

} // namespace clfold
