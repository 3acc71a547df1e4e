#pragma once

#include <gdextension_interface.h>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "knell/math.hpp"

/// As much of Godot's C interface as the add-on needs: values, calls, and classes that GDScript can use.
namespace knell::godot {

void load_api(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);
/// Any thread.
void warn(std::string_view message);

struct Vec2 {
  float x = 0, y = 0;
};

struct Transform {
  std::array<Vec3, 3> rows{};
  Vec3 origin{};

  Vec3 turn(Vec3 v) const { return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)}; }
  Vec3 apply(Vec3 point) const { return turn(point) + origin; }
  friend bool operator==(const Transform&, const Transform&) = default;
};

/// Of the Node3D with this instance id, which must be in the tree. None if it has been freed.
std::optional<Transform> global_transform(std::uint64_t node);

/// What switches a PhysicsBody3D or a CollisionShape3D off: its layers, or 1 if it is disabled. -1 if it has been
/// freed.
std::int64_t collision_state(std::uint64_t node, bool is_shape);

template <class T>
constexpr GDExtensionVariantType type_of() {
  if (std::same_as<T, bool>) return GDEXTENSION_VARIANT_TYPE_BOOL;
  if (std::integral<T> || std::is_enum_v<T>) return GDEXTENSION_VARIANT_TYPE_INT;
  if (std::floating_point<T>) return GDEXTENSION_VARIANT_TYPE_FLOAT;
  if (std::convertible_to<T, std::string_view>) return GDEXTENSION_VARIANT_TYPE_STRING;
  if (std::same_as<T, Vec2>) return GDEXTENSION_VARIANT_TYPE_VECTOR2;
  if (std::same_as<T, Vec3>) return GDEXTENSION_VARIANT_TYPE_VECTOR3;
  if (std::same_as<T, Transform>) return GDEXTENSION_VARIANT_TYPE_TRANSFORM3D;
  return GDEXTENSION_VARIANT_TYPE_NIL;
}

/// How Godot lays out a `T`.
template <class T>
using Stored = std::conditional_t<type_of<T>() == GDEXTENSION_VARIANT_TYPE_INT, std::int64_t,
                                  std::conditional_t<std::floating_point<T>, double, T>>;

/// Any value of Godot's. It keeps an object that is counted alive.
class Variant {
 public:
  Variant() = default;
  Variant(const Variant& other);
  Variant& operator=(Variant other) noexcept;
  ~Variant();

  template <class T>
    requires(type_of<T>() != GDEXTENSION_VARIANT_TYPE_NIL)
  Variant(const T& value) {
    if constexpr (type_of<T>() == GDEXTENSION_VARIANT_TYPE_STRING) {
      put_text(value);
    } else {
      auto stored = static_cast<Stored<T>>(value);
      put(type_of<T>(), &stored);
    }
  }
  static Variant array(std::initializer_list<Variant> items = {});
  static Variant dictionary(std::initializer_list<std::pair<std::string_view, Variant>> entries);
  static Variant bytes(std::span<const std::byte> bytes);

  /// Converted as GDScript would.
  template <class T>
  T as() const {
    if constexpr (std::same_as<T, Variant>) {
      return *this;
    } else if constexpr (std::same_as<T, std::string>) {
      return text();
    } else {
      Stored<T> stored{};
      take(type_of<T>(), &stored);
      return static_cast<T>(stored);
    }
  }
  /// The items of a packed array of bytes, floats or vectors, while this lasts. Empty for any other value.
  template <class T>
  std::span<const T> items() const {
    const auto [first, count] = packed(sizeof(T));
    return {static_cast<const T*>(first), count};
  }
  /// Null unless it is an object of that native class.
  template <class T>
  T* native() const {
    return static_cast<T*>(binding(static_cast<const void*>(&T::class_name)));
  }
  bool is_nil() const;
  /// Nil if it has no such key or property.
  Variant operator[](const Variant& key) const;
  /// Nil if it has no such method.
  Variant call(const char* method, std::initializer_list<Variant> arguments = {}) const;
  void append(const Variant& item) const { call("append", {item}); }

 private:
  void put(GDExtensionVariantType type, void* stored);
  void take(GDExtensionVariantType type, void* stored) const;
  void put_text(std::string_view utf8);
  std::string text() const;
  std::pair<void*, std::size_t> packed(std::size_t item_size) const;
  void* binding(const void* token) const;
  void* raw() const { return const_cast<std::uint64_t*>(words_.data()); }

  std::array<std::uint64_t, 3> words_{};
};

struct Method {
  const char* name;
  bool is_static;
  GDExtensionVariantType result;
  std::span<const GDExtensionVariantType> arguments;
  Variant (*call)(void* self, const Variant* const* arguments);
};

template <auto Function, class Self, class Returned, class... Arguments>
Method make_method(const char* name) {
  static constexpr std::array<GDExtensionVariantType, sizeof...(Arguments)> types{type_of<Arguments>()...};
  const auto call = []([[maybe_unused]] void* self, [[maybe_unused]] const Variant* const* given) -> Variant {
    const auto invoke = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      if constexpr (std::is_void_v<Self>)
        return Function(given[Index]->template as<Arguments>()...);
      else
        return (static_cast<Self*>(self)->*Function)(given[Index]->template as<Arguments>()...);
    };
    if constexpr (std::is_void_v<Returned>) {
      invoke(std::index_sequence_for<Arguments...>{});
      return {};
    } else {
      return invoke(std::index_sequence_for<Arguments...>{});
    }
  };
  return {name, std::is_void_v<Self>, type_of<std::conditional_t<std::is_void_v<Returned>, Variant, Returned>>(), types,
          call};
}

template <auto Function, class Self, class Returned, class... Arguments, bool Safe>
Method describe(const char* name, Returned (Self::*)(Arguments...) noexcept(Safe)) {
  return make_method<Function, Self, Returned, std::decay_t<Arguments>...>(name);
}
template <auto Function, class Self, class Returned, class... Arguments>
Method describe(const char* name, Returned (Self::*)(Arguments...) const) {
  return make_method<Function, Self, Returned, std::decay_t<Arguments>...>(name);
}
template <auto Function, class Returned, class... Arguments>
Method describe(const char* name, Returned (*)(Arguments...)) {
  return make_method<Function, void, Returned, std::decay_t<Arguments>...>(name);
}

/// A member function, or a static one, for GDScript to call.
template <auto Function>
Method method(const char* name) {
  return describe<Function>(name, Function);
}

struct Class {
  const char* const* name;  ///< Its address tells this class's objects from others.
  const char* parent;
  void* (*create)();
  void (*destroy)(void*);
  /// What overrides the parent's virtual method of this name, or null.
  GDExtensionClassCallVirtual (*find_virtual)(std::string_view);
};

void add_class(const Class& type, std::initializer_list<Method> methods);
/// Unless an object of theirs lives: at exit, the audio thread may still be fading one out.
void remove_classes();

template <class T>
void add_class(const char* parent, std::initializer_list<Method> methods,
               GDExtensionClassCallVirtual (*find_virtual)(std::string_view) = nullptr) {
  add_class({&T::class_name, parent, []() -> void* { return new T; }, [](void* self) { delete static_cast<T*>(self); },
             find_virtual},
            methods);
}

}  // namespace knell::godot
