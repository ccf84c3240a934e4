// clfold's side of the layer: the questions that need Clang.
#pragma once

#include "clfold/Fold/Fold.h"
#include "clfold/Support/Record.h"

#include <functional>

namespace clfold {

/// Gives effect to the flags that choose the shape of a kernel's fold. Throws a UsageError.
using FlagReader = std::function<void(std::span<const std::string> words, const std::string &kernel,
                                      FoldOptions &)>;

/// A request holds the program's `unit`s (each a Record of `text`, `options` and `header`s), the
/// `folder` that it was built in, the device's facts or a `profile`, and any `macro`s that the
/// device was asked for. It has the `sub-group size` and `lockstep` if the user has set those. If
/// it `is recorded`, the folder is another machine's, and it has each `file` that it needs there.
///
/// A request to fold names a `kernel`, and may have:
///  - a `logical` size or `any up to`, with the limits `group items` and `extents`;
///  - `is ragged`, `max groups` and `fold flags`;
///  - the `driver's width` of sub-groups, which the answer repeats if the fold rests on it;
///  - the `local bytes` to spill down to, with `argument bytes` for each argument.
/// The answer has the folded `text`, its `options`, the launch `plan`, a `summary`, a letter for
/// each of the kernel's `parameters`, and `warning`s.
///
/// If such a request `asks lockstep`, the answer only says whether that `is needless`.
///
/// Without a kernel, the answer has the program as one `text`, and a Record for each `kernel`: its
/// `name`, its `parameters`, whether it `is blind` to its grouping or `calls sub-groups`, its
/// `required width`, and any `refusal`. It also says whether the program `concerns sub-groups`, and
/// whether it `needs macros`: then its answers are to be trusted only once the device has been
/// asked.
///
/// Where kernels with more local memory than `shrunk to` keep the driver from building the program,
/// a fold has the others of them spilled too. A kernel's Record then says whether it `is shrunk`,
/// and its `local bytes`.
///
/// For a request that `wants substitute`, the `text` is what lib/Layer/Substitutes.h describes. The
/// answer has a Record like those for each `hollow kernel`, and names each function that is
/// `supplied`. It says if the substitute `is needless`.
///
/// Kernels that require more than `most required`  items lose that
/// attribute in a substitute and in others' folds. The substitute's answer has the `name` and
/// `size` of each `required size`, and says why any other `keeps size`. A request that `distrusts`
/// the device gets the built-ins that it claims supplied too: "all", or "all but collectives".
///
/// Any answer may be just a `refusal`. Each `dependency` is a path that was looked at. For use on
/// another machine, it names the `absent faults` that it does not work round, and the files that it
/// `rests on`: the `path` of each as the source names it, with a `checksum` if it was there.
Record answerLayer(const Record &request, const FlagReader &readFlags);

} // namespace clfold
