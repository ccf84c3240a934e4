// Keeps the layer's own programs out of a context's reference count.
#pragma once

#include "Driver.h"

namespace clfold::layer {

/// Lives as long as one program that the layer has built in the context.
class HiddenReference {
public:
  explicit HiddenReference(cl_context context);
  HiddenReference(const HiddenReference &) = delete;
  HiddenReference &operator=(const HiddenReference &) = delete;
  ~HiddenReference();

private:
  cl_context context;
};

} // namespace clfold::layer
