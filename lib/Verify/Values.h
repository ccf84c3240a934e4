// Values and buffers of any type that a kernel's parameter can have. All throw LaunchError.
#pragma once

#include "clfold/Verify/Arguments.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace clfold {

uint64_t scalarsIn(const DataType &type);

/// A field's scalars are counted in the order of memory. As in ".body[2].at.s1".
std::string scalarName(const Field &field, uint64_t scalar);
uint64_t scalarOffset(const Field &field, uint64_t scalar);

/// As in " (width, height)". Empty if the type is no struct.
std::string listMembers(const DataType &type);

/// Signed numbers are extended to 64 bits.
uint64_t parseScalar(llvm::StringRef text, const Field &field);

/// Split at commas. The first drops braces, and the second keeps what they enclose together.
llvm::SmallVector<llvm::StringRef> splitNumbers(llvm::StringRef text);
std::vector<llvm::StringRef> splitOutsideBraces(llvm::StringRef text);

/// Reads one element such as {.width=128}. As in C, the members that it leaves out are zero.
Bytes parseDesignated(const DataType &type, llvm::StringRef text);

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

} // namespace clfold
