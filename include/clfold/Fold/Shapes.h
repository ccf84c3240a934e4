// Which choices of shape hold for which kernel.
#pragma once

#include "clfold/Fold/Fold.h"

namespace clfold {

/// `below`, with each choice that `above` makes.
ShapeChoices overlaid(ShapeChoices below, const ShapeChoices &above);

/// `shape`, with each choice left open that `other` makes.
ShapeChoices withoutChoicesOf(ShapeChoices shape, const ShapeChoices &other);

/// Makes these the choices for all kernels that have none of their own.
void applyShape(const ShapeChoices &shape, FoldOptions &options);

/// Whether the user has chosen the kernel's physical size, so that no lower limit can change it.
bool fixesPhysicalSize(const FoldOptions &options, const std::string &kernel);

/// The options as they are for one kernel, with no shape left that goes by name.
FoldOptions optionsForKernel(FoldOptions options, const std::string &kernel);

} // namespace clfold
