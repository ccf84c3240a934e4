// What `clfold run --tune` needs to know of a launch, and the folds that it has found faster.
#include "Folds.h"
#include "Launch.h"
#include "Settings.h"
#include "StoredFolds.h"

namespace clfold::layer {

Record Original::tuningQuestion(const std::optional<Size> &logical) const {
  Record question;
  question.add("tuning of", name)
      .add("driver", textOf(next.clGetDeviceInfo, device, CL_DRIVER_VERSION));
  if (logical)
    question.add("logical", logical->str(","));
  // A winner over the plain fold may be slower than the original.
  if (logical && !limitsOf(kernel, device).allows(*logical))
    question.add("is too large", "yes");
  return recipe ? completed(std::move(question)).without("macro") : question;
}

Record Original::describeSite(const Launch &launch) {
  std::optional<Size> logical = launch.groupSize();
  Record found = survey();
  std::string obstacle = found.text("refusal");
  if (obstacle.empty() && !logical && found.text("is blind").empty())
    obstacle = "it can tell its local size, which the program leaves to the driver";
  if (obstacle.empty() && !found.text("calls sub-groups").empty() && !settings().subGroupSize)
    obstacle = "a fold might change its sub-groups; --sub-group-size fixes their width";
  Record site;
  site.add("question", tuningQuestion(logical).encode()).add("obstacle", obstacle);
  if (!recipe)
    return site;
  StoredProgram program = stored();
  Limits limits = limitsOf(kernel, device);
  return site.add("source", program.source().encode())
      .add("device", program.entryFor({}).device.encode())
      .add("survey", found.without("text").append(known.survey->only("rests on")).encode())
      .add("group items", std::to_string(*limits.groupItems))
      .add("extents", limits.extents->str(","));
}

std::shared_ptr<const Fold> Original::winner(const std::optional<Size> &logical,
                                             const KernelArguments &arguments) {
  auto [entry, isNew] = known.folds[name].winners.try_emplace(logical);
  if (!isNew || !recipe || !findOutdatedHeader().empty())
    return entry->second;
  std::optional<Record> answer = stored().findAnswer(tuningQuestion(logical));
  if (!answer || answer->text("text").empty())
    return nullptr;
  Fold fold = build(*answer, arguments);
  if (fold.program && fold.plan.isPlain())
    entry->second = std::make_shared<const Fold>(std::move(fold));
  else
    tell(Event::Warning, "the tuned fold of '" + name + "' is not used: " + fold.refusal);
  return entry->second;
}

} // namespace clfold::layer
