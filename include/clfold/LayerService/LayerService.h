// clfold's side of the layer: the questions that need Clang.
#pragma once

#include "clfold/Support/Record.h"

namespace clfold {

/// A request holds the program's `unit`s (each a Record of `text`, `options` and `header`s), the
/// `folder` that it was built in, the device's facts, and any `macro`s that the device was asked
/// for.
///
/// With a `kernel`, a `logical` size and limits, the answer has the folded `text`, its `options`,
/// the `physical` size and `warning`s. Without, it has the program as one `text`, and a Record for
/// each `kernel`: its `name`, a letter for each of its `parameters`, and any `refusal`.
/// Either may be just a `refusal`. Each `dependency` is a path that was looked at.
Record answerLayer(const Record &request);

} // namespace clfold
