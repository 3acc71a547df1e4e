#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace knell {

/// The words of a name from a modelling tool, in lower case: "M_OakPlanks.02" gives m, oak and planks.
std::vector<std::string> name_words(std::string_view name);

}  // namespace knell
