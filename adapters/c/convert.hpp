#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>
#include <optional>
#include <string_view>
#include <type_traits>

#include "handles.hpp"
#include "knell/contact.hpp"
#include "knell/earcons.hpp"
#include "knell/material.hpp"

/// Values between C and C++. Each struct has one `pair_fields(c, own, both)` that names its twin fields; a `Reader` as
/// `both` copies them from C, and a `Writer` to C.
namespace knell::c_api {

struct EnumRange {
  const char* name;
  int last;
};

/// A C constant is its C++ twin's number.
template <auto last_own, int last_c>
constexpr EnumRange enum_range(const char* name) {
  static_assert(static_cast<int>(last_own) == last_c);
  return {name, last_c};
}

constexpr EnumRange range_of(OutputMode) { return enum_range<OutputMode::custom, KNELL_MODE_CUSTOM>("mode"); }
constexpr EnumRange range_of(Space::Up) { return enum_range<Space::Up::z, KNELL_UP_Z>("up"); }
constexpr EnumRange range_of(Falloff) { return enum_range<Falloff::none, KNELL_FALLOFF_NONE>("falloff"); }
constexpr EnumRange range_of(Storage) { return enum_range<Storage::stream, KNELL_STORAGE_STREAM>("storage"); }
constexpr EnumRange range_of(CueKind) { return enum_range<CueKind::ping, KNELL_CUE_PING>("kind"); }
constexpr EnumRange range_of(RoomPreset) { return enum_range<RoomPreset::cave, KNELL_ROOM_CAVE>("preset"); }
constexpr EnumRange range_of(Earcon) { return enum_range<Earcon::error, KNELL_EARCON_ERROR>("earcon"); }
constexpr EnumRange range_of(MarkerEvent::Kind) {
  return enum_range<MarkerEvent::Kind::marker, KNELL_MARKER_NAMED>("kind");
}
constexpr EnumRange range_of(Form) { return enum_range<Form::cylinder, KNELL_FORM_CYLINDER>("form"); }
constexpr EnumRange range_of(Shoe) { return enum_range<Shoe::boot, KNELL_SHOE_BOOT>("shoe"); }
constexpr EnumRange range_of(Material) { return {"material", MaterialTable::capacity - 1}; }

void pair_fields(knell_vec3& c, Vec3& own, const auto& both) {
  both(c.x, own.x);
  both(c.y, own.y);
  both(c.z, own.z);
}

void pair_fields(knell_voice& c, Voice& own, const auto& both) {
  both(c.index, own.index);
  both(c.generation, own.generation);
}

/// The number that says whether an optional value is set.
template <class C>
auto& first_number(C& c) {
  if constexpr (std::is_same_v<C, knell_vec3>) {
    return c.x;
  } else if constexpr (std::is_array_v<C>) {
    return c[0];
  } else {
    return c;
  }
}

template <class C>
bool is_unset(C& c) {
  if constexpr (std::is_pointer_v<C>) {
    return c == nullptr;
  } else {
    return static_cast<double>(first_number(c)) == KNELL_UNSET;
  }
}

Category category(const char* name);
/// Refuses a size that no version of the descriptor has had.
void check_size(std::size_t size, std::size_t newest, std::size_t alignment, const char* name);

struct Reader {
  template <class C, class Own>
  void operator()(C& c, Own& own) const {
    if constexpr (std::is_enum_v<Own>) {
      constexpr EnumRange range = range_of(Own{});
      own = static_cast<Own>(within(c, 0, range.last, range.name));
    } else if constexpr (std::is_arithmetic_v<Own>) {
      own = static_cast<Own>(c);
    } else {
      pair_fields(c, own, *this);
    }
  }
  template <class C, class Own>
  void operator()(C& c, std::optional<Own>& own) const {
    own.reset();
    if (!is_unset(c)) (*this)(c, own.emplace());
  }
  template <std::size_t size>
  void operator()(float (&c)[size], std::array<float, size>& own) const {
    std::ranges::copy(c, own.begin());
  }
  template <class C, std::size_t size, class Own>
  void operator()(C (&c)[size], std::uint32_t& count, std::vector<Own>& own) const {
    own.resize(within(count, 0, size, "a count"));
    for (std::size_t i = 0; i < own.size(); ++i) (*this)(c[i], own[i]);
  }
  void operator()(const char*& c, std::string_view& own) const { own = c != nullptr ? c : ""; }
  void operator()(const char*& c, std::string& own) const { own = c != nullptr ? c : ""; }
  void operator()(const char*& c, Category& own) const {
    if (c != nullptr) own = category(c);
  }
  void operator()(const knell_sound*& c, Sound& own) const { own = c != nullptr ? c->sound : Sound{}; }
};

struct Writer {
  Loan& loan;

  template <class C, class Own>
  void operator()(C& c, Own& own) const {
    if constexpr (std::is_enum_v<Own> || std::is_arithmetic_v<Own>) {
      c = static_cast<C>(own);
    } else {
      pair_fields(c, own, *this);
    }
  }
  template <class C, class Own>
  void operator()(C& c, std::optional<Own>& own) const {
    if (own) {
      (*this)(c, *own);
    } else if constexpr (!std::is_pointer_v<C>) {
      first_number(c) = KNELL_UNSET;
    }
  }
  template <std::size_t size>
  void operator()(float (&c)[size], std::array<float, size>& own) const {
    std::ranges::copy(own, c);
  }
  template <class C, std::size_t size, class Own>
  void operator()(C (&c)[size], std::uint32_t& count, std::vector<Own>& own) const {
    count = static_cast<std::uint32_t>(std::min(own.size(), size));
    for (std::size_t i = 0; i < count; ++i) (*this)(c[i], own[i]);
  }
  void operator()(const char*& c, std::string_view& own) const { c = lend(own); }
  void operator()(const char*& c, std::string& own) const { c = lend(own); }
  void operator()(const char*& c, Parameter& own) const { c = lend(own.name()); }
  void operator()(const char*& c, Category& own) const { c = lend(own.name()); }
  void operator()(const knell_sound*& c, Sound& own) const {
    if (own) c = &loan.sounds.emplace_front(knell_sound{own});
  }

  const char* lend(std::string_view text) const { return text.empty() ? "" : loan.texts.emplace_front(text).c_str(); }
};

template <class Own, class C>
Own from_c(C c, Own own = {}) {
  Reader{}(c, own);
  return own;
}

template <class C, class Own>
C to_c(Own own, Loan& loan) {
  C c{};
  Writer{loan}(c, own);
  return c;
}

/// For a value with no text in it.
template <class C, class Own>
C to_c(Own own) {
  Loan unused;
  return to_c<C>(std::move(own), unused);
}

// Descriptors

/// The C++ defaults, so that they are written once. Their text lasts as long as the library.
template <class C, class Own>
const C& defaults() {
  static Loan loan;
  static const C c = to_c<C>(Own{}, loan);
  return c;
}

/// The caller's descriptor, with `rest` for the fields that an older one lacks.
template <class C>
C complete(const C* c, const C& rest, const char* name) {
  const std::size_t size = given(c, name)->struct_size;
  if (size == sizeof(C)) return *c;
  check_size(size, sizeof(C), alignof(C), name);
  C whole = rest;
  std::memcpy(&whole, c, size);
  return whole;
}

template <class Own, class C>
Own read(const C* c, const char* name) {
  return from_c<Own>(complete(c, defaults<C, Own>(), name));
}

template <class Own, class C>
Own read_or_default(const C* c, const char* name) {
  return c != nullptr ? read<Own>(c, name) : Own{};
}

template <class Own, class C>
std::optional<Own> read_optional(const C* c, const char* name) {
  if (c == nullptr) return std::nullopt;
  return read<Own>(c, name);
}

/// Changes `own`, keeping whatever the descriptor has no field for.
template <class Own, class C>
Own read_over(Own own, const C* c, const char* name) {
  Loan loan;
  const C whole = complete(c, to_c<C>(own, loan), name);
  return from_c(whole, std::move(own));
}

/// Writes as much as the caller's descriptor has room for.
template <class C>
void fill(C* out, std::size_t size, const C& whole) {
  given(out, "the descriptor");
  if (size == sizeof(C)) {
    *out = whole;  // Much quicker than a copy whose length varies.
  } else {
    check_size(size, sizeof(C), alignof(C), "the descriptor");
    std::memcpy(out, &whole, size);
  }
  out->struct_size = static_cast<std::uint32_t>(size);
}

template <class Own, class C>
knell_result init(const char* function, C* out, std::size_t size) {
  return guard(function, [&] { fill(out, size, defaults<C, Own>()); });
}

// Lists

template <class C>
void relist(Listing<C>& list, const auto& range) {
  list.loan = {};
  list.items.clear();
  list.pointers.clear();
  for (const auto& own : range) list.items.push_back(to_c<C>(own, list.loan));
  for (const C& item : list.items) list.pointers.push_back(&item);
}

template <class C>
void lend(const std::vector<C>& items, const C** out, std::size_t* count) {
  given(count, "count");
  *given(out, "the list") = items.data();
  *count = items.size();
}

}  // namespace knell::c_api
