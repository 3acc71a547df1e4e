#include "engine/name_checker.hpp"

#include <algorithm>
#include <string>

#include "knell/internal/spelling.hpp"

namespace knell {
namespace {

template <class Name>
bool is_listed(const std::vector<Name>& names, const Name& name) {
  return std::ranges::find(names, name) != names.end();
}

template <class Name>
void report_undefined(std::string message, const Name& name, const std::vector<Name>& defined, Logger& logger) {
  std::vector<std::string_view> words(defined.size());
  std::ranges::transform(defined, words.begin(), &Name::name);
  message.append(" \"").append(name.name()).append("\"");
  if (const std::string_view nearest = nearest_word(name.name(), words); !nearest.empty())
    message.append("; did you mean \"").append(nearest).append("\"?");
  logger.log(LogLevel::warning, message);
}

}  // namespace

NameChecker::NameChecker() : parameters_{Parameter::distance, Parameter::speed, Parameter::indoors} {
  categories_.push_back(Category::master);
  for (const Category category : built_in_categories) categories_.push_back(category);
  parameters_.reserve(max_parameters);
  noticed_.reserve(max_parameters);
}

void NameChecker::define(Category category) {
  for (; !is_listed(categories_, category); category = category.parent()) categories_.push_back(category);
}

void NameChecker::define(const Parameter& parameter) {
  if (!is_listed(parameters_, parameter)) parameters_.push_back(parameter);
}

void NameChecker::define_parameters_of(const SoundDefinition& sound) {
  if (sound.has_curves) for_each_curve(sound.settings.curves, [&](const Curve& curve) { define(curve.parameter); });
  for (const auto& part : sound.parts) define_parameters_of(*part);
}

void NameChecker::check_now(Category category, Logger& logger) {
  if (is_listed(categories_, category) || is_listed(reported_categories_, category)) return;
  if (reported_categories_.size() == max_categories) return;
  reported_categories_.push_back(category);
  report_undefined("the mix has no category", category, categories_, logger);
}

void NameChecker::notice(const Parameter& parameter) {
  if (noticed_.size() < max_parameters && !is_listed(noticed_, parameter)) noticed_.push_back(parameter);
}

void NameChecker::check_noticed(Logger& logger) {
  while (on_ && checked_ < noticed_.size()) {
    const Parameter parameter = noticed_[checked_++];
    if (!is_listed(parameters_, parameter))
      report_undefined("neither the mix nor a loaded sound has the parameter", parameter, parameters_, logger);
  }
}

}  // namespace knell
