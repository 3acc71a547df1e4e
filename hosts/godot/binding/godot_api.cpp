#include "godot_api.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <exception>
#include <vector>

namespace knell::godot {
namespace {

GDExtensionInterfaceGetProcAddress find_function;
GDExtensionClassLibraryPtr this_library;
std::deque<Class> classes;
std::deque<Method> all_methods;
std::atomic<int> living_objects;

/// Looks a function of the interface up once.
template <class Function>
Function api(const char* name, auto /*unique to the caller*/) {
  static const auto function = reinterpret_cast<Function>(find_function(name));
  return function;
}
#define GODOT(Type, name) api<GDExtensionInterface##Type>(name, [] {})

/// A String or a StringName, each of which is one pointer.
template <GDExtensionVariantType Type>
struct Text {
  void* pointer = nullptr;

  Text() = default;
  explicit Text(const char* name) { GODOT(StringNameNewWithUtf8Chars, "string_name_new_with_utf8_chars")(this, name); }
  ~Text() { GODOT(VariantGetPtrDestructor, "variant_get_ptr_destructor")(Type)(this); }
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;
};
using String = Text<GDEXTENSION_VARIANT_TYPE_STRING>;
using Name = Text<GDEXTENSION_VARIANT_TYPE_STRING_NAME>;

Variant empty_of(GDExtensionVariantType type) {
  Variant value;
  GDExtensionCallError error;
  GODOT(VariantConstruct, "variant_construct")(type, &value, nullptr, 0, &error);
  return value;
}

/// The hash is of the method's signature, as `godot --dump-extension-api` gives it.
GDExtensionMethodBindPtr method_bind(const char* type, const char* method, GDExtensionInt hash) {
  const Name type_name{type}, method_name{method};
  return GODOT(ClassdbGetMethodBind, "classdb_get_method_bind")(&type_name, &method_name, hash);
}

void call_bind(GDExtensionMethodBindPtr bind, void* object, const void* const* arguments, void* result) {
  GODOT(ObjectMethodBindPtrcall, "object_method_bind_ptrcall")(bind, object, arguments, result);
}

GDExtensionObjectPtr create_object(void* user, GDExtensionBool notify) {
  const Class& type = *static_cast<Class*>(user);
  const Name parent{type.parent}, name{*type.name};
  void* const object = GODOT(ClassdbConstructObject2, "classdb_construct_object2")(&parent);
  void* const self = type.create();
  ++living_objects;
  GODOT(ObjectSetInstance, "object_set_instance")(object, &name, self);
  const auto* const token = static_cast<const void*>(type.name);
  static constexpr GDExtensionInstanceBindingCallbacks none{};
  GODOT(ObjectSetInstanceBinding, "object_set_instance_binding")(object, const_cast<void*>(token), self, &none);
  if (notify) {
    static const auto notification = method_bind("Object", "notification", 4023243586);
    const std::int64_t post_initialize = 0;
    const bool reversed = false;
    call_bind(notification, object, std::array<const void*, 2>{&post_initialize, &reversed}.data(), nullptr);
  }
  return object;
}

GDExtensionClassCallVirtual find_virtual(void* user, GDExtensionConstStringNamePtr name, std::uint32_t /*hash*/) {
  const Class& type = *static_cast<Class*>(user);
  Variant text;
  GODOT(GetVariantFromTypeConstructor, "get_variant_from_type_constructor")
  (GDEXTENSION_VARIANT_TYPE_STRING_NAME)(&text, const_cast<void*>(name));
  return type.find_virtual ? type.find_virtual(text.as<std::string>()) : nullptr;
}

void call_method(void* user, void* self, const GDExtensionConstVariantPtr* arguments, GDExtensionInt count,
                 GDExtensionVariantPtr result, GDExtensionCallError* error) {
  const Method& method = *static_cast<Method*>(user);
  if (count < std::ssize(method.arguments)) {
    *error = {GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, static_cast<std::int32_t>(method.arguments.size())};
    return;
  }
  try {
    *static_cast<Variant*>(result) = method.call(self, reinterpret_cast<const Variant* const*>(arguments));
  } catch (const std::exception& fault) {
    warn(std::string{method.name} + " failed: " + fault.what());
  }
}

void add_method(const Name& type, Method& method) {
  Name name{method.name}, unnamed{""};
  String no_hint;
  const auto property = [&](GDExtensionVariantType kind) {
    constexpr std::uint32_t usual = 6, nil_is_variant = 1U << 17U;
    return GDExtensionPropertyInfo{kind, &unnamed, &unnamed, 0, &no_hint, usual | nil_is_variant};
  };
  GDExtensionPropertyInfo result = property(method.result);
  std::vector<GDExtensionPropertyInfo> arguments;
  for (const GDExtensionVariantType kind : method.arguments) arguments.push_back(property(kind));
  std::vector<GDExtensionClassMethodArgumentMetadata> metadata(arguments.size());

  GDExtensionClassMethodInfo info{};
  info.name = &name;
  info.method_userdata = &method;
  info.call_func = call_method;
  // GDScript calls a method that takes any number of arguments through Variants only, so it needs no second form.
  info.method_flags = GDEXTENSION_METHOD_FLAG_VARARG |
                      (method.is_static ? GDEXTENSION_METHOD_FLAG_STATIC : GDEXTENSION_METHOD_FLAG_NORMAL);
  info.has_return_value = 1;
  info.return_value_info = &result;
  info.argument_count = static_cast<std::uint32_t>(arguments.size());
  info.arguments_info = arguments.data();
  info.arguments_metadata = metadata.data();
  GODOT(ClassdbRegisterExtensionClassMethod, "classdb_register_extension_class_method")(this_library, &type, &info);
}

GDExtensionVariantType type_in(const Variant& value) { return GODOT(VariantGetType, "variant_get_type")(&value); }

}  // namespace

void load_api(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
  find_function = find;
  this_library = library;
}

void warn(std::string_view message) {
  const std::string line = "knell: " + std::string{message};
  GODOT(PrintWarning, "print_warning")(line.c_str(), "knell", "", 0, 0);
}

std::optional<Transform> global_transform(std::uint64_t node) {
  static const auto getter = method_bind("Node3D", "get_global_transform", 3229777777);
  void* const object = GODOT(ObjectGetInstanceFromId, "object_get_instance_from_id")(node);
  if (!object) return {};
  Transform transform;
  call_bind(getter, object, nullptr, &transform);
  return transform;
}

std::int64_t collision_state(std::uint64_t node, bool is_shape) {
  static const auto is_disabled = method_bind("CollisionShape3D", "is_disabled", 36873697);
  static const auto get_layer = method_bind("CollisionObject3D", "get_collision_layer", 3905245786);
  void* const object = GODOT(ObjectGetInstanceFromId, "object_get_instance_from_id")(node);
  if (!object) return -1;
  bool disabled = false;
  std::int64_t layers = 0;
  is_shape ? call_bind(is_disabled, object, nullptr, &disabled) : call_bind(get_layer, object, nullptr, &layers);
  return disabled ? 1 : layers;
}

Variant::Variant(const Variant& other) { GODOT(VariantNewCopy, "variant_new_copy")(raw(), other.raw()); }

Variant& Variant::operator=(Variant other) noexcept {
  std::swap(words_, other.words_);
  return *this;
}

Variant::~Variant() { GODOT(VariantDestroy, "variant_destroy")(raw()); }

Variant Variant::array(std::initializer_list<Variant> items) {
  const Variant list = empty_of(GDEXTENSION_VARIANT_TYPE_ARRAY);
  for (const Variant& item : items) list.append(item);
  return list;
}

Variant Variant::dictionary(std::initializer_list<std::pair<std::string_view, Variant>> entries) {
  const Variant table = empty_of(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
  for (const auto& [key, value] : entries) table.call("set", {key, value});
  return table;
}

Variant Variant::bytes(std::span<const std::byte> bytes) {
  const Variant list = empty_of(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
  list.call("resize", {bytes.size()});
  const auto [first, count] = list.packed(1);  // Nothing shares them yet.
  std::copy_n(bytes.begin(), count, static_cast<std::byte*>(first));
  return list;
}

bool Variant::is_nil() const { return type_in(*this) == GDEXTENSION_VARIANT_TYPE_NIL; }

Variant Variant::operator[](const Variant& key) const {
  Variant value;
  GDExtensionBool is_valid = 0;
  GODOT(VariantGet, "variant_get")(raw(), &key, &value, &is_valid);
  return is_valid ? value : Variant{};
}

Variant Variant::call(const char* method, std::initializer_list<Variant> arguments) const {
  std::vector<const void*> pointers;
  for (const Variant& argument : arguments) pointers.push_back(&argument);
  const Name name{method};
  Variant result;
  GDExtensionCallError error;
  GODOT(VariantCall, "variant_call")(raw(), &name, pointers.data(), std::ssize(pointers), &result, &error);
  return result;
}

void Variant::put(GDExtensionVariantType type, void* stored) {
  GODOT(GetVariantFromTypeConstructor, "get_variant_from_type_constructor")(type)(raw(), stored);
}

void Variant::take(GDExtensionVariantType type, void* stored) const {
  GODOT(GetVariantToTypeConstructor, "get_variant_to_type_constructor")(type)(stored, raw());
}

void Variant::put_text(std::string_view utf8) {
  String text;
  GODOT(StringNewWithUtf8CharsAndLen2, "string_new_with_utf8_chars_and_len2")(&text, utf8.data(), std::ssize(utf8));
  put(GDEXTENSION_VARIANT_TYPE_STRING, &text);
}

std::string Variant::text() const {
  if (is_nil()) return {};
  String text;
  take(GDEXTENSION_VARIANT_TYPE_STRING, &text);
  const auto to_utf8 = GODOT(StringToUtf8Chars, "string_to_utf8_chars");
  std::string utf8(static_cast<std::size_t>(to_utf8(&text, nullptr, 0)), '\0');
  to_utf8(&text, utf8.data(), std::ssize(utf8));
  return utf8;
}

std::pair<void*, std::size_t> Variant::packed(std::size_t item_size) const {
  const GDExtensionVariantType type = type_in(*this);
  const auto items = [&](auto at) -> std::pair<void*, std::size_t> {
    const auto count = call("size").as<std::size_t>();
    if (count == 0) return {};
    std::array<std::uint64_t, 2> list{};  // A copy, which shares the items.
    take(type, list.data());
    const void* const first = at(list.data(), 0);
    GODOT(VariantGetPtrDestructor, "variant_get_ptr_destructor")(type)(list.data());
    return {const_cast<void*>(first), count};
  };
  if (type == GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY && item_size == 1)
    return items(GODOT(PackedByteArrayOperatorIndexConst, "packed_byte_array_operator_index_const"));
  if (type == GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY && item_size == sizeof(float))
    return items(GODOT(PackedFloat32ArrayOperatorIndexConst, "packed_float32_array_operator_index_const"));
  if (type == GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY && item_size == sizeof(Vec2))
    return items(GODOT(PackedVector2ArrayOperatorIndexConst, "packed_vector2_array_operator_index_const"));
  if (type == GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY && item_size == sizeof(Vec3))
    return items(GODOT(PackedVector3ArrayOperatorIndexConst, "packed_vector3_array_operator_index_const"));
  return {};
}

void* Variant::binding(const void* token) const {
  if (type_in(*this) != GDEXTENSION_VARIANT_TYPE_OBJECT) return nullptr;
  void* object = nullptr;
  take(GDEXTENSION_VARIANT_TYPE_OBJECT, static_cast<void*>(&object));
  if (!object) return nullptr;
  return GODOT(ObjectGetInstanceBinding, "object_get_instance_binding")(object, const_cast<void*>(token), nullptr);
}

void add_class(const Class& type, std::initializer_list<Method> methods) {
  GDExtensionClassCreationInfo5 info{};
  info.is_exposed = 1;
  info.create_instance_func = create_object;
  info.free_instance_func = [](void* user, void* self) {
    static_cast<Class*>(user)->destroy(self);
    --living_objects;
  };
  info.get_virtual_func = find_virtual;
  info.class_userdata = &classes.emplace_back(type);
  const Name name{*type.name}, parent{type.parent};
  GODOT(ClassdbRegisterExtensionClass5, "classdb_register_extension_class5")(this_library, &name, &parent, &info);
  for (const Method& method : methods) add_method(name, all_methods.emplace_back(method));
}

void remove_classes() {
  if (living_objects > 0) return;
  for (; !classes.empty(); classes.pop_back()) {
    const Name name{*classes.back().name};
    GODOT(ClassdbUnregisterExtensionClass, "classdb_unregister_extension_class")(this_library, &name);
  }
  all_methods.clear();
}

}  // namespace knell::godot
