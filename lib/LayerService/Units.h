// Turns what a host gave the driver into one source that clfold can fold.
#pragma once

#include "Surroundings.h"
#include "clfold/Fold/Fold.h"
#include "clfold/Frontend/ParsedUnit.h"
#include "clfold/Target/Profile.h"

namespace clfold {

struct WholeProgram {
  SourceInput source;
  FoldOptions options;            ///< The build options and the device's macros.
  std::vector<std::string> words; ///< The build options again, for the driver.
};

/// From the request's `profile`, or else from its facts.
Profile deviceOf(const Record &request);

/// The units of the request. Headers that came as programs are written to the scratch folder.
std::vector<WholeProgram> readUnits(const Record &request, Surroundings &surroundings);

/// Those of an encoded unit, with what the device is shown to define.
std::string optionsOfUnit(const std::string &unit, const Record &request);

std::unique_ptr<ParsedUnit> parseUnit(const WholeProgram &unit);

/// Whether the compiler sees the same code in both.
bool readAlike(const WholeProgram &one, const WholeProgram &other);

/// The source with its headers pasted. Throws a Refusal.
std::string withHeaders(const WholeProgram &unit);

/// One source that means what the linked units do. Throws a Refusal if there is none.
WholeProgram linkUnits(const std::vector<WholeProgram> &units);

} // namespace clfold
