#include "convert.hpp"

namespace knell::c_api {

static_assert(KNELL_BANDS == band_count && KNELL_MAX_MODES == Timbre::max_modes);
static_assert(KNELL_MATERIAL_LEAVES + 1 == MaterialTable::built_in_count);
static_assert(KNELL_LOG_ERROR == static_cast<int>(LogLevel::error));

Category category(const char* name) {
  const std::string_view text = given(name, "category");
  within(std::ssize(text), 1, Category::longest_name, "the length of a category's name");
  return Category{text};
}

void check_size(std::size_t size, std::size_t newest, std::size_t alignment, const char* name) {
  if (size > 0 && size <= newest && size % alignment == 0) return;
  refuse("the size of " + std::string{name} + " is " + std::to_string(size) + ", where this library has " +
         std::to_string(newest) + ": fill it with its _init or _get function, and use a header that is no newer");
}

}  // namespace knell::c_api
