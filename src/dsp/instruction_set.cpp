#include "dsp/instruction_set.hpp"

#include <hwy/targets.h>

#include <array>
#include <string>

#include "knell/internal/text.hpp"
#include "knell/output.hpp"

namespace knell {
namespace {

struct InstructionSet {
  std::string_view option, name;
  std::int64_t target;
};

// Highway gives better targets lower bits.
constexpr std::array<InstructionSet, 4> instruction_sets{{{"avx512", "AVX-512", HWY_AVX3},
                                                          {"avx2", "AVX2", HWY_AVX2},
                                                          {"sse4", "SSE4", HWY_SSE4},
                                                          {"scalar", "scalar", HWY_EMU128}}};

}  // namespace

std::string_view instruction_set() {
  const std::int64_t target = dsp::running_target();
  if (target >= HWY_EMU128) return "scalar";
  for (const InstructionSet& set : instruction_sets)
    if (target <= set.target) return set.name;
  return hwy::TargetName(target);
}

Status limit_instruction_set(std::string_view name) {
  for (const InstructionSet& set : instruction_sets) {
    if (!equal_ignoring_case(name, set.option) && !equal_ignoring_case(name, set.name)) continue;
#ifndef HWY_COMPILE_ONLY_STATIC
    // DisableTargets() would not do: any later SupportedTargets() undoes it.
    hwy::SetSupportedTargetsForTest(0);
    hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & ~(set.target - 1));
    dsp::running_target();
#endif
    return {};
  }
  return Error{"unknown instruction set \"" + std::string{name} + "\"; use avx512, avx2, sse4 or scalar"};
}

}  // namespace knell
