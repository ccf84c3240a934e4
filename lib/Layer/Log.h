// What the layer tells the user, and `clfold run` for its summary.
#pragma once

#include <string>

namespace clfold::layer {

enum class Event {
  Loaded,
  Folded,
  Tuned,
  Regrouped,
  Supplied,
  Captured,
  Raised, ///< The program has been shown a limit above the device's.
  Modest, ///< It has been shown less than usual for the device, since it asked a kernel first.
  Failed, ///< A launch whose error is for the program to report. It counts as refused.
  Warning,
  Unbatched,
  Refused
};

/// What a message is about, so that the summary can tell namesakes apart, and join sizes.
struct Topic {
  std::string kernel;
  std::string program;
  std::string size; ///< If the message names it, as "groups of SIZE".
};

/// Tells `clfold run`. Those from `Warning` on also go to standard error, once each.
void tell(Event event, const std::string &message, const Topic &topic = {});

} // namespace clfold::layer
