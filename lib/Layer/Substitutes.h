// A substitute answers for a program that the driver cannot build, or would build wrongly. In it:
//  - a kernel with more local memory than the driver builds is spilled;
//  - a kernel that calls collectives which the driver lacks, or sub-group functions under
//    --sub-group-size, is hollow: it has its parameters and no body;
//  - a kernel has lost its required size if the driver does not build one so large, and the layer
//    holds its launches to that size;
//  - the macros of --sub-group-size are defined, and missing built-ins are supplied.
// Spilled and hollow kernels always run through a fold. They have a hidden argument that is never
// set, so nothing can launch them by another way, even from a binary. The others run as they are.
//
// What a kernel calls is known only once it is linked. So the substitute of an object or a library
// is an empty placeholder, and the link builds the real one from all the sources.
#pragma once

#include "Folds.h"

namespace clfold::layer {

/// Whether it is worth holding a callback up until the layer knows the outcome.
bool mayNeedSubstitute(const Making &making);

/// Call it before the driver is asked. Returns whether the program has a substitute now.
bool substituteAhead(const Making &making);

/// The same after the driver has failed. `canSubstitute` is false if the program has already been
/// told of that, or will be. `failed` has the log, and may be null.
bool repairBuild(const Making &making, cl_program failed, bool canSubstitute);

/// What to ask of substitutes in turn, until one builds. Drivers' logs differ too much to choose
/// by.
std::vector<Record> listRemedies(const Making &making, const Recipe &recipe,
                                 const std::optional<std::string> &failure);

/// Adds to the request for a fold what the program's substitute has needed.
void addRemedies(const Recipe &recipe, Record &request);

/// Null if the driver has no compiler, which `reason` then says.
Owned<cl_program> compilePlaceholder(const Making &making, std::string &reason);

/// The program's substitute, or else the program.
cl_program builtFor(cl_program program);

/// Notes what a new kernel must hide, if it comes from a substitute or from the binary of one.
void disguise(cl_kernel kernel, KernelState &state);

} // namespace clfold::layer
