// Values and buffers of any type that a kernel's parameter can have. All throw LaunchError.
#pragma once

#include "clfold/Analysis/Signature.h"

#include "llvm/ADT/StringRef.h"

namespace clfold {

uint64_t scalarsIn(const DataType &type);

/// Reads the scalars of one or more elements, in order, with commas between. Braces are ignored.
Bytes parseElements(const DataType &type, llvm::StringRef text);

/// Reads one element. As in OpenCL C, one number stands for every component of a vector.
Bytes parseValue(const DataType &type, llvm::StringRef text);

/// As `randomElements` and `iotaElements` make them, field by field. Padding is zero.
Bytes randomData(const DataType &type, uint64_t count, uint64_t seed);
Bytes iotaData(const DataType &type, uint64_t count);

/// Scalars from `least` to `most`, both included.
Bytes boundedData(const DataType &type, uint64_t count, uint64_t seed, llvm::StringRef least,
                  llvm::StringRef most);

DataType plainType(ElementType element);

} // namespace clfold
