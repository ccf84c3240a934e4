#include "clfold/LayerService/ServeLayer.h"

#include "clfold/Frontend/Files.h"

#include <sys/socket.h>
#include <unistd.h>

namespace clfold {

void serveLayer(const FlagReader &readFlags) {
  std::optional<Record> request = Record::decode(readInput("-"));
  if (!request)
    throw UsageError("this is how the layer talks to clfold, and the request is not from a layer "
                     "of this version");
  replaceOutput("-", answerLayer(*request, readFlags).encode());
  // A child that the program has forked meanwhile may hold our end of the socket open.
  shutdown(STDOUT_FILENO, SHUT_WR);
}

} // namespace clfold
