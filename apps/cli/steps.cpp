#include <fmt/format.h>

#include "inputs.hpp"
#include "knell/animation.hpp"
#include "knell/internal/json.hpp"
#include "terminal.hpp"

namespace knell::cli {
namespace {

const char* foot_of(const ClipStep& step) { return step.left ? "left" : "right"; }

Json steps_json(const ClipSteps& found) {
  Json::Array steps;
  for (const ClipStep& step : found.steps)
    steps.emplace_back(
        Json::Object{{"time", static_cast<float>(step.time)}, {"foot", foot_of(step)}, {"strength", step.strength}});
  return Json::Object{{"steps", std::move(steps)},
                      {"clip", found.clip},
                      {"seconds", static_cast<float>(found.seconds)},
                      {"clips", Json::Array(found.clips.begin(), found.clips.end())}};
}

}  // namespace

Outcome steps(const Arguments& arguments) {
  const Result<ClipSteps> found =
      find_steps(path_from_utf8(arguments.input), {arguments.clip, arguments.left_foot, arguments.right_foot});
  if (!found) return found.error();
  if (arguments.json) {
    print(write_json(steps_json(*found)));
    return {};
  }
  print_line(fmt::format("{}: {} step{} in {:.2f} s", found->clip.empty() ? arguments.input : found->clip,
                         found->steps.size(), found->steps.size() == 1 ? "" : "s", found->seconds));
  for (const ClipStep& step : found->steps)
    print_line(fmt::format("{:8.3f} s  {:5}  strength {:.2f}", step.time, foot_of(step), step.strength));
  if (found->clips.size() > 1) print_line(fmt::format("Clips, for --clip: {}", fmt::join(found->clips, ", ")));
  return {};
}

}  // namespace knell::cli
