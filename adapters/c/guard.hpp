#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "knell/knell.h"
#include "knell/listener.hpp"
#include "knell/result.hpp"
#include "knell/samples.hpp"

#ifndef KNELL_WITH_DATA
#define KNELL_WITH_DATA 0
#endif
#ifndef KNELL_WITH_FILES
#define KNELL_WITH_FILES 0
#endif
#ifndef KNELL_WITH_DEVICE
#define KNELL_WITH_DEVICE 0
#endif
#ifndef KNELL_WITH_IMPORT
#define KNELL_WITH_IMPORT 0
#endif
#ifndef KNELL_WITH_MESH
#define KNELL_WITH_MESH 0
#endif
#ifndef KNELL_WITH_SOFA
#define KNELL_WITH_SOFA 0
#endif

/// Checks arguments, and turns every failure into a result code and a message.
namespace knell::c_api {

/// Thrown inside a call, and caught by its `guard()`.
struct Failure {
  knell_result result;
  std::string message;
};

[[noreturn]] void refuse(std::string message);
[[noreturn]] void refuse_null(const char* name);
[[noreturn]] void fail(std::string message);
knell_result report_exception(const char* function) noexcept;
knell_result report_not_built(const char* function, const char* adapter) noexcept;

template <class Call>
knell_result guard(const char* function, Call call) noexcept {
  try {
    call();
    return KNELL_OK;
  } catch (...) {
    return report_exception(function);
  }
}

template <bool is_built>
struct Adapter {
  const char* name;

  /// `call` is a generic lambda, so that its body needs the adapter's symbols only if it is called here.
  template <class Call>
  knell_result guard(const char* function, [[maybe_unused]] Call call) const noexcept {
    if constexpr (is_built) {
      return c_api::guard(function, call);
    } else {
      return report_not_built(function, name);
    }
  }
};

inline constexpr Adapter<KNELL_WITH_DATA != 0> data{"data"};
inline constexpr Adapter<KNELL_WITH_FILES != 0> files{"files"};
inline constexpr Adapter<KNELL_WITH_DEVICE != 0> device{"device"};
inline constexpr Adapter<KNELL_WITH_IMPORT != 0> importer{"import"};
inline constexpr Adapter<KNELL_WITH_MESH != 0> mesh{"mesh"};
inline constexpr Adapter<KNELL_WITH_SOFA != 0> sofa{"SOFA"};

template <class T>
T* given(T* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  return pointer;
}

/// For a result that the caller need not take.
template <class T>
void offer(T* out, T value) {
  if (out != nullptr) *out = value;
}

/// What a caller finds after a call that failed.
template <class T>
void clear(T* out) {
  offer(out, T{});
}

int within(std::int64_t value, int low, int high, const char* name);

inline std::size_t listener_index(std::uint32_t index) {
  return static_cast<std::size_t>(within(index, 0, max_listeners - 1, "a listener's index"));
}

/// `count` groups of `group` items. With none, the pointer may be null.
template <class T>
std::span<T> items(T* first, std::size_t count, const char* name, std::size_t group = 1) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items may well be pointers.
  if (count > PTRDIFF_MAX / sizeof(T) / group) refuse(std::string{name} + " cannot be that long");
  return {count > 0 ? given(first, name) : first, count * group};
}

template <class Sample>
std::span<Sample> frames(Sample* interleaved, std::size_t count, int channels) {
  return items(interleaved, count, "interleaved", within(channels, 1, max_sound_channels, "channels"));
}

inline void check(const Status& status) {
  if (!status) fail(status.error().message);
}

template <class T>
T check(Result<T> result) {
  if (!result) fail(result.error().message);
  return *std::move(result);
}

}  // namespace knell::c_api

namespace api = knell::c_api;
