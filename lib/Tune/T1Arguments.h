// The Arguments and ReferenceArguments of a T1 file.
#pragma once

#include "T1File.h"

namespace clfold {

/// Those that do not depend on the choice are copied from `first`, unless that is empty.
std::vector<Argument> readT1Arguments(const T1File &file, const ExpressionNames &names,
                                      const MacroChoice &choice, const ArgumentSetting &setting,
                                      const std::vector<Argument> &first);

/// Gives the subject of the first values its known results, and the file's tolerance unless it has
/// one.
void readT1References(const T1File &file, const ExpressionNames &names, Subject &subject);

/// All of their expressions, as one text.
std::string t1ArgumentFormulas(const T1File &file);

} // namespace clfold
