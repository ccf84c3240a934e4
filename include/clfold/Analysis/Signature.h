// What a host must know to launch a kernel, as plain data.
#pragma once

#include "clfold/Frontend/ParsedUnit.h"
#include "clfold/Geometry/Size.h"
#include "clfold/Launch/ElementType.h"

namespace clfold {

/// A scalar or vector inside a type, or an array of them.
struct Field {
  std::string path; ///< As in ".body[2].mass". Empty if the type is no struct.
  uint64_t offset = 0;
  ElementType type;
  std::vector<uint64_t> extents; ///< Of the array, if it is one.
  bool isBool = false;

  uint64_t count() const;
};

/// Bytes that no field covers are padding, or pointers, which mean nothing to the host. A union
/// has the fields of its largest member, and `void` counts as `uchar`.
struct DataType {
  std::string name;
  uint64_t bytes = 0;
  std::vector<Field> fields;

  /// The scalar or vector type, unless this is a struct or an array.
  std::optional<ElementType> element() const;
};

struct Parameter {
  enum class Kind { Value, Pointer, Image, Sampler, Unsupported };
  enum class Space { Private, Global, Constant, Local };

  std::string name;        ///< "arg2" for the third, if the source gives it none.
  std::string declaration; ///< As in "const __global float *in".
  Kind kind = Kind::Value;
  Space space = Space::Private; ///< Where a pointer points.
  bool isReadOnly = false;      ///< Of what a pointer points to, or of an image.
  DataType type;                ///< Of a value, or what a pointer points to; an image has a name.
};

struct Signature {
  std::string kernel;
  std::vector<Parameter> parameters;
  std::optional<Size> requiredSize;
  bool usesFloats = false;      ///< Two drivers may then give different results.
  bool seesAtomicOrder = false; ///< It exchanges atomically, or uses what an atomic returns.

  /// As in "kernel void sum(const __global float *in, int n)".
  std::string str() const;
};

/// The kernels that the program defines, in order.
std::vector<Signature> findSignatures(const ParsedUnit &unit);

} // namespace clfold
