#include "Log.h"

#include "Settings.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

namespace clfold::layer {
namespace {

std::string onOneLine(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text;
}

void noteModestLimit(int status, void *) {
  if (status)
    dprintf(STDERR_FILENO,
            "clfold: note: the program asked for a kernel's limit first, and was shown less than "
            "1024 for the device's; if it needs more, set CLFOLD_ADVERTISE=1024\n");
}

} // namespace

void tell(Event event, const std::string &message, const Topic &topic) {
  static constexpr const char *kinds[] = {"loaded",   "folded",   "tuned",     "regrouped",
                                          "supplied", "captured", "raised",    "modest",
                                          "refused",  "warning",  "unbatched", "refused"};
  static std::mutex &guard = *new std::mutex;
  static std::set<std::string> &logged = *new std::set<std::string>;
  static std::set<std::string> &printed = *new std::set<std::string>;
  std::string text = onOneLine(message);
  std::string line = kinds[static_cast<int>(event)] + ("\t" + text);
  if (!topic.kernel.empty())
    for (const std::string &field : {topic.kernel, topic.program, topic.size})
      line += "\t" + onOneLine(field);
  line += "\n";
  std::scoped_lock lock(guard);
  if (!logged.insert(line).second)
    return;
  if (event >= Event::Warning && !settings().isQuiet && printed.insert(text).second)
    dprintf(STDERR_FILENO, "clfold: %s: %s\n", event == Event::Refused ? "error" : "warning",
            text.c_str());
  // There is no summary to say so.
  static bool owesNote = false;
  owesNote |= event == Event::Raised && settings().logFile.empty() && !settings().isQuiet;
  if (event == Event::Refused && std::exchange(owesNote, false))
    dprintf(STDERR_FILENO, "clfold: note: the program was shown more than the device's limits; if "
                           "it works without the layer, set CLFOLD_ADVERTISE=device\n");
  if (event == Event::Modest && settings().logFile.empty() && !settings().isQuiet)
    on_exit(noteModestLimit, nullptr);
  // One write keeps the lines of several processes apart.
  if (int log = open(settings().logFile.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC); log >= 0) {
    std::ignore = write(log, line.data(), line.size());
    close(log);
  }
}

} // namespace clfold::layer
