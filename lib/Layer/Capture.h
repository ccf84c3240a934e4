// Saves launches as launch files, with their data as it is before the kernel runs.
#pragma once

#include "Launch.h"

#include <filesystem>
#include <functional>

namespace clfold::layer {

/// Is told of the bytes that are about to be read, and may throw.
using CaptureBound = std::function<void(uint64_t)>;

/// The folder appears whole or not at all. Throws if the launch cannot be saved.
void saveLaunch(const Launch &launch, KernelState &state, const std::filesystem::path &folder,
                const CaptureBound &bound);

/// For --capture: saves the launch, unless one like it has been saved.
void capture(const Launch &launch, KernelState &state);

/// Saving waits for the queue, which it must not do while a user event holds that up.
void watchUserEvents(cl_icd_dispatch &table);

} // namespace clfold::layer
