// A sound's settings by name, from their table.

#include <cmath>

#include "convert.hpp"
#include "knell/setting_table.hpp"

namespace knell::c_api {
namespace {

template <class T>
constexpr knell_setting_type type_of(const T&) {
  if (std::is_same_v<T, bool>) return KNELL_SETTING_FLAG;
  if (std::is_integral_v<T>) return KNELL_SETTING_WHOLE;
  if (std::is_floating_point_v<T>) return KNELL_SETTING_NUMBER;
  if (std::is_same_v<T, Interval>) return KNELL_SETTING_INTERVAL;
  if (std::is_enum_v<T>) return KNELL_SETTING_CHOICE;
  return std::is_same_v<T, std::vector<Marker>> ? KNELL_SETTING_MARKERS : KNELL_SETTING_TEXT;
}

template <class T>
constexpr knell_setting_type type_of(const std::optional<T>&) {
  return type_of(T{});
}

template <class T>
std::vector<double> numbers_of(const T& value) {
  if constexpr (std::is_same_v<T, Interval>) return {value.from, value.to};
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) return {static_cast<double>(value)};
  return {};
}

template <class T>
std::vector<double> numbers_of(const std::optional<T>& value) {
  return value ? numbers_of(*value) : std::vector<double>{};
}

template <class T>
void set_numbers(T& value, const Setting& setting, std::span<const double> numbers) {
  if (numbers.size() > numbers_of(value).size()) refuse(std::string{setting.name} + " does not take that many numbers");
  if (!std::isfinite(numbers.front()) || !std::isfinite(numbers.back())) refuse("numbers must be finite");
  if constexpr (std::is_same_v<T, Interval>) value = {numbers.front(), numbers.back()};
  const double held = std::clamp(numbers.front(), setting.low, setting.high);
  if constexpr (std::is_arithmetic_v<T>) value = static_cast<T>(held);
  if constexpr (std::is_enum_v<T>) value = static_cast<T>(static_cast<int>(held));
}

template <class T>
void set_numbers(std::optional<T>& value, const Setting& setting, std::span<const double> numbers) {
  set_numbers(value.emplace(), setting, numbers);
}

const std::vector<knell_setting>& setting_list() {
  static Loan loan;
  static const std::vector<knell_setting> list = [] {
    const Writer writer{loan};
    const SoundSettings standard;
    std::string falloffs;
    for (const std::string_view name : falloff_names) falloffs.append(falloffs.empty() ? "" : ",").append(name);
    std::vector<knell_setting> rows;
    for_each_setting([&](const Setting& setting, auto member, auto...) {
      const std::vector<double> numbers = numbers_of(standard.*member);
      const knell_setting_type type = type_of(standard.*member);
      rows.push_back({sizeof(knell_setting), type, writer.lend(setting.name), writer.lend(setting.label),
                      writer.lend(setting.unit), writer.lend(setting.help),
                      writer.lend(setting_group_names[static_cast<std::size_t>(setting.group)]),
                      writer.lend(type == KNELL_SETTING_CHOICE ? falloffs : ""),
                      writer.lend(setting.name == "category" ? standard.category.name() : ""),
                      numbers.empty() ? KNELL_UNSET : numbers.front(), setting.low, setting.high, setting.slider.low,
                      setting.slider.high, setting.curves != nullptr});
    });
    return rows;
  }();
  return list;
}

/// Calls `visit(setting, member)` for the row of that name.
void with_setting(const char* name, const auto& visit) {
  const std::string_view wanted = given(name, "setting");
  bool found = false;
  for_each_setting([&](const Setting& setting, auto member, auto...) {
    if (setting.name != wanted) return;
    found = true;
    visit(setting, member);
  });
  if (!found) refuse("there is no setting \"" + std::string{wanted} + '"');
}

/// Calls `change(settings, setting, member)` on a copy of the sound's settings, and gives it those.
void change_setting(knell_sound* sound, const char* name, const auto& change) {
  SoundSettings settings = use(sound).settings();
  with_setting(name, [&](const Setting& setting, auto member) { change(settings, setting, member); });
  sound->sound = sound->sound.with(std::move(settings));
}

}  // namespace
}  // namespace knell::c_api

size_t knell_setting_count(void) { return api::setting_list().size(); }

knell_result knell_setting_get(size_t index, knell_setting* out, size_t size) {
  return api::guard(__func__, [&] {
    if (index >= knell_setting_count()) api::refuse("index must be less than knell_setting_count()");
    api::fill(out, size, api::setting_list()[index]);
  });
}

knell_result knell_sound_set_numbers(knell_sound* sound, const char* setting, const double* numbers, size_t count) {
  return api::guard(__func__, [&] {
    api::change_setting(sound, setting, [&](knell::SoundSettings& own, const knell::Setting& row, auto member) {
      own.*member = knell::SoundSettings{}.*member;
      if (count > 0) api::set_numbers(own.*member, row, api::items(numbers, count, "numbers"));
    });
  });
}

knell_result knell_sound_set_text(knell_sound* sound, const char* setting, const char* text) {
  return api::guard(__func__, [&] {
    api::change_setting(sound, setting, [&](knell::SoundSettings& own, const knell::Setting& row, auto member) {
      using Value = std::remove_reference_t<decltype(own.*member)>;
      if constexpr (std::is_same_v<Value, std::string> || std::is_same_v<Value, knell::Category>)
        own.*member = api::from_c<Value>(api::given(text, "text"));
      else
        api::refuse(std::string{row.name} + " is not text");
    });
  });
}

knell_result knell_sound_set_curve(knell_sound* sound, const char* setting, const char* parameter, const float* points,
                                   size_t count) {
  return api::guard(__func__, [&] {
    knell::Curve curve{api::given(parameter, "parameter")};
    const auto numbers = api::items(points, count, "points", 2);
    for (std::size_t i = 0; i < numbers.size(); i += 2) curve.points.push_back({numbers[i], numbers[i + 1]});
    if (const knell::Status good = curve.check(); count > 0 && !good) api::refuse(good.error().message);
    api::change_setting(sound, setting, [&](knell::SoundSettings& own, const knell::Setting& row, auto) {
      if (row.curves == nullptr) api::refuse(std::string{row.name} + " takes no curve");
      knell::Curves& curves = own.curves.*row.curves;
      std::erase_if(curves, [&](const knell::Curve& old) { return old.parameter == curve.parameter; });
      if (count > 0) curves.push_back(curve);
    });
  });
}

knell_result knell_sound_add_marker(knell_sound* sound, double seconds, const char* name, const char* caption) {
  return api::guard(__func__, [&] {
    if (!std::isfinite(seconds)) api::refuse("seconds must be finite");
    knell::SoundSettings own = api::use(sound).settings();
    own.markers.push_back({seconds, api::from_c<std::string>(name), api::from_c<std::string>(caption)});
    sound->sound = sound->sound.with(std::move(own));
  });
}

knell_result knell_sound_get_numbers(const knell_sound* sound, const char* setting, double* numbers, size_t* count) {
  api::clear(count);
  return api::guard(__func__, [&] {
    api::with_setting(setting, [&](const knell::Setting&, auto member) {
      const std::vector<double> own = api::numbers_of(api::use(sound).settings().*member);
      std::ranges::copy(own, api::given(numbers, "numbers"));
      *api::given(count, "count") = own.size();
    });
  });
}
