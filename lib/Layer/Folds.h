// From a program's recipe to what clfold says of it, and to folded programs that the driver has
// built.
#pragma once

#include "Registry.h"

namespace clfold::layer {

class StoredProgram;
struct Launch;

/// A build, a compilation or a link.
struct Making {
  cl_context context;
  ProgramState &program;
  std::vector<cl_device_id> devices;
  bool isObject = false; ///< Or a library.
};

/// If it is not made and has no refusal, it was not needed.
struct Substitution {
  bool isMade = false;
  std::string refusal;
};

/// One program on one device, and mostly one kernel of it.
class Original {
public:
  Original(cl_kernel kernel, ProgramState &program, cl_device_id device);
  Original(cl_context context, ProgramState &program, cl_device_id device, std::string name = "");

  /// Gives the program a substitute for all the devices, as Substitutes.h describes. `failure` is
  /// the log of the driver, if that has been asked.
  Substitution substitute(const Making &making, const std::optional<std::string> &failure);

  /// Under --profile, stores the substitute that the other device will ask for if its build fails.
  void foreseeSubstitute(const Making &making) const;

  /// Whether clfold finds something of sub-groups in the program. If it cannot read that, any such
  /// word counts.
  bool concernsSubGroups();

  /// Whether the driver's own kernel may differ from one with the width that the user has set.
  bool dependsOnWidth();

  /// Whether lockstep may change the results of this launch.
  bool needsLockstep(const Demand &demand);

  /// The kernel's `parameters`, whether it `is blind`, and the program's `text` and `options`; or a
  /// `refusal`.
  Record survey();

  /// Whether the global size may be no multiple of the local size. True if nothing says otherwise.
  bool allowsShortGroups() const;

  /// An earlier fold that serves the launch within `limits`, or else a new one.
  std::shared_ptr<const Fold> fold(const Demand &demand, Limits limits,
                                   const KernelArguments &arguments);

  /// For the ledger of --tune.
  Record describeSite(const Launch &launch);

  /// The plain fold that tuning has found faster on this device, for launches with that local size
  /// or with none; or null.
  std::shared_ptr<const Fold> winner(const std::optional<Size> &logical,
                                     const KernelArguments &arguments);

  const std::string name;

private:
  StoredProgram stored() const;
  /// With the user's settings and what is known of the program.
  Record completed(Record question) const;
  Record tuningQuestion(const std::optional<Size> &logical) const;
  std::string findOutdatedHeader() const;
  Record ask(const Record &request);
  /// Under --profile, has the file of folds hold that device's answer. Returns it if it is safe
  /// here.
  std::optional<Record> askForProfile(const Record &request) const;
  std::shared_ptr<const Fold> takeStoredFold(const Demand &demand, const Limits &limits,
                                             const KernelArguments &arguments);
  const Record &surveyProgram();
  uint64_t widthToKeep(const Demand &demand) const;
  bool learnMacros(const Record &answer);
  Fold build(const Record &answer, const KernelArguments &arguments) const;
  std::shared_ptr<const Fold> foldAsAsked(const Record &request, const KernelArguments &arguments);
  std::shared_ptr<const Fold> foldToFit(const Demand &demand, Limits limits,
                                        const KernelArguments &arguments, uint64_t anyUpTo);

  cl_kernel kernel = nullptr;
  bool requiresSize = false;
  ProgramState &program;
  cl_context context;
  cl_device_id device;
  std::unique_lock<std::mutex> lock;
  std::shared_ptr<const Recipe> recipe;
  Knowledge &known;
};

/// Runs a kernel that tells what the device defines of the names that conditionals in `texts` test.
/// Each result is NAME=VALUE, or NAME alone if that is no macro. Returns nothing if a callback
/// kept it from asking, so that a later attempt may do better.
std::optional<std::vector<std::string>> probeMacros(cl_context context, cl_device_id device,
                                                    const std::vector<std::string> &texts,
                                                    const std::string &options);

} // namespace clfold::layer
