// C's integer operators, applied to what is known of their operands.
#pragma once

#include "Analysis/Values.h"

namespace clfold {

Value constantValue(int64_t number);
Value symbolValue(Symbol symbol, std::optional<Range> range);

/// What the type holds on every device. Empty unless it is an integer.
std::optional<Range> capacityOf(Type type);

/// The value after its conversion to `type`.
Value fitted(Value value, Type type);

/// The result of an infix operator that computes in `type`.
Value apply(Op op, const Value &left, const Value &right, Type type);

} // namespace clfold
