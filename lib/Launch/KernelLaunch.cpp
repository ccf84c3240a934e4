#include "clfold/Launch/KernelLaunch.h"

namespace clfold {

void checkArguments(const std::vector<Argument> &arguments) {
  using Kind = Argument::Kind;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Argument &argument = arguments[index];
    std::string subject = "argument " + std::to_string(index);
    size_t ownerIndex = argument.kind == Kind::Alias ? argument.target : index;
    if (argument.kind == Kind::Alias &&
        (ownerIndex >= arguments.size() || !arguments[ownerIndex].ownsMemory()))
      throw LaunchError(subject + " is an alias of argument " + std::to_string(ownerIndex) +
                        ", which is not a buffer or an image");
    if (argument.kind == Kind::Local
            ? argument.localBytes == 0
            : argument.data.empty() && (argument.ownsMemory() || argument.kind == Kind::Value))
      throw LaunchError(subject + " is empty");
    if (argument.kind == Kind::Image &&
        (argument.image.size.size() != extentCount(argument.image.type) ||
         argument.image.bytes() != argument.data.size()))
      throw LaunchError(subject + " has " + std::to_string(argument.data.size()) +
                        " bytes, which is not an " + nameOf(argument.image.type) + " of " +
                        formatExtents(argument.image.size) + " such pixels");
    if (!argument.window)
      continue;
    if (arguments[ownerIndex].kind != Kind::Buffer)
      throw LaunchError(subject + " has an offset or a size, but it is not a buffer");
    uint64_t total = arguments[ownerIndex].data.size();
    if (argument.window->offset >= total ||
        argument.window->bytes > total - argument.window->offset)
      throw LaunchError(subject + " reaches beyond the " + std::to_string(total) +
                        " bytes of its buffer");
  }
}

void prependGuard(std::vector<Argument> &arguments, size_t index, const Bytes &guard) {
  Argument &owner = arguments.at(index);
  owner.data.insert(0, guard);
  Window window = owner.window.value_or(Window{});
  owner.window = Window{window.offset + guard.size(), window.bytes};
  for (Argument &other : arguments)
    if (other.kind == Argument::Kind::Alias && other.target == index && other.window)
      other.window->offset += guard.size();
}

} // namespace clfold
