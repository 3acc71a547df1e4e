#pragma once

#include <vector>

#include "base/logger.hpp"
#include "knell/category.hpp"
#include "knell/parameter.hpp"
#include "sound/sound_data.hpp"

namespace knell {

/// Catches misspelt names. Once a mix is loaded, it reports each category or parameter that nothing defines, once.
class NameChecker {
 public:
  NameChecker();

  void set_on(bool on) { on_ = on; }
  bool is_on() const { return on_; }

  /// Its parents too.
  void define(Category category);
  void define(const Parameter& parameter);
  /// The parameters that it follows, and those that its parts do.
  void define_parameters_of(const SoundDefinition& sound);

  void check(Category category, Logger& logger) {
    if (on_) check_now(category, logger);
  }
  /// It is checked in the next update, since a sound that follows it may be played before then.
  void notice(const Parameter& parameter);
  void check_noticed(Logger& logger);

 private:
  void check_now(Category category, Logger& logger);

  bool on_ = false;
  std::vector<Category> categories_, reported_categories_;
  std::vector<Parameter> parameters_, noticed_;
  std::size_t checked_ = 0;  // Of `noticed_`.
};

}  // namespace knell
