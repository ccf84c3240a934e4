// Searches the kernel's own macros together with the choices of the fold.
#pragma once

#include "clfold/Tune/MacroWalk.h"
#include "clfold/Tune/Search.h"
#include "clfold/Tune/Surrogate.h"

#include <set>

namespace clfold {

/// A configuration is one value for each parameter. After the openings of the first, it proposes
/// new configurations in the folds that have done best, and new folds of the best configurations.
/// One model of all times so far picks those that promise most for what they cost to try.
class JointSearch : public Search {
public:
  /// Gives the folds of a configuration, or nothing if the kernel cannot even be read with it.
  using Opener = std::function<std::optional<Space>(const MacroChoice &)>;

  JointSearch(const Space &first, Opener opener);
  JointSearch(const JointSearch &) = delete;

  std::optional<Variant> next() override;
  void skip(const Variant &variant) override { taken.insert(variant); }
  void record(const Variant &variant, std::optional<double> seconds, double cost) override;
  void dropFoldsOf(const Variant &variant) override;
  /// A configuration that was never tried counts once.
  size_t untried() const override;

  /// How many the restrictions allow. An estimate unless `hasListedAll`.
  double configurationCount() const;
  bool hasListedAll() const { return walk.isCounted(); }

private:
  struct Configuration {
    std::optional<Space> space;
    size_t foldsLeft = 0;
    std::set<Size> droppedSizes;
    /// Until one fold has had its say, nobody knows whether the macros work at all.
    bool hasAnswered = false;
    double bestSeconds = INFINITY;
  };

  struct Lesson {
    Variant variant;
    std::optional<double> seconds;
    double cost;
  };

  /// If its macros are new, the variant only says how to fold them.
  struct Offer {
    Variant variant;
    double promise;
  };

  Configuration &open(const MacroChoice &macros);
  Surrogate::Point pointOf(const Variant &variant) const;
  void refit();
  void refill();
  bool mayOpenMore() const;
  std::vector<MacroChoice> fastestConfigurations() const;
  std::vector<Variant> exemplars() const;
  double promiseOf(const Variant &variant, double handicap = 0) const;
  std::optional<Offer> offerFarConfiguration() const;
  std::optional<Offer> offerConfiguration();
  std::optional<Offer> offerFold();
  std::vector<Variant> foldsLeftOf(Configuration &configuration);
  Variant take(Variant variant);

  Space first;
  Opener opener;
  MacroWalk walk{first};
  std::vector<std::vector<double>> coordinates; ///< By parameter, then by value.
  Surrogate surrogate;
  std::vector<Variant> openings;
  std::vector<MacroChoice> unopened; ///< Some from the walk.
  std::map<MacroChoice, Configuration> configurations;
  std::set<Variant> taken;
  std::set<Variant> pending;
  std::vector<Lesson> lessons;
  size_t lessonsAtReweighing = 0;
  size_t turn = 0;
};

} // namespace clfold
