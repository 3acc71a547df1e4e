// KnellEngine: an engine that is also the AudioStreamPlayback through which Godot hears it.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <vector>

#include "attenuation.hpp"
#include "godot_api.hpp"
#include "knell/access.hpp"
#include "knell/body_traits.hpp"
#include "knell/engine.hpp"
#include "knell/footsteps.hpp"
#include "knell/material.hpp"
#include "knell/mix.hpp"
#include "knell/mix_file.hpp"
#include "knell/physics.hpp"
#include "level.hpp"
#include "side_output.hpp"
#include "sound_data.hpp"

namespace knell::godot {
namespace {

using VoiceId = std::uint64_t;

Voice voice_of(VoiceId id) { return std::bit_cast<Voice>(id); }
VoiceId id_of(Voice voice) { return voice ? std::bit_cast<VoiceId>(voice) : 0; }
std::string error_of(const Status& status) { return status ? "" : status.error().message; }
Variant variant_of(Colour colour) {
  return std::uint32_t{colour.red} << 24U | std::uint32_t{colour.green} << 16U | std::uint32_t{colour.blue} << 8U |
         colour.alpha;
}

/// Decodes while the game's thread is held up, as when it loads a scene. Updates decode too, because a movie is mixed
/// as fast as its frames come.
class Decoding {
 public:
  explicit Decoding(Engine& engine)
      : engine_(engine), thread_([this] {
          for (; !is_done_; std::this_thread::sleep_for(std::chrono::milliseconds{10})) top_up();
        }) {}
  ~Decoding() {
    is_done_ = true;
    thread_.join();
  }
  Decoding(const Decoding&) = delete;
  Decoding& operator=(const Decoding&) = delete;

  void add(VoiceId voice, std::unique_ptr<LivePlayback> playback) {
    const std::scoped_lock lock{mutex_};
    playbacks_[voice] = std::move(playback);
  }
  void remove(VoiceId voice) {
    const std::scoped_lock lock{mutex_};
    playbacks_.erase(voice);
  }
  void top_up() {
    const std::scoped_lock lock{mutex_};
    engine_.service();
    for (const auto& [voice, playback] : playbacks_) playback->top_up();
  }

 private:
  Engine& engine_;
  std::mutex mutex_;
  std::map<VoiceId, std::unique_ptr<LivePlayback>> playbacks_;
  std::atomic<bool> is_done_ = false;
  std::thread thread_;
};

class EngineObject {
 public:
  static constexpr const char* class_name = "KnellEngine";
  static void register_class();
  /// The rate of the engines that are made from now on.
  static void set_rate(int rate) { next_rate = rate; }
  static Material guess_by_traits(float mass, float volume, float friction, float bounce) {
    return guess_body_material({mass, volume, friction, bounce});
  }
  static Variant material_names() {
    const Variant names = Variant::array();
    for (const MaterialTable table; const MaterialDesc& material : table.all()) names.append(material.name);
    return names;
  }
  /// Godot frees a stopped playback only after mixing it once more, and would report one that it has not as leaked.
  static void wait_for_last_mix() {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{2};
    while (awaited_mixes > 0 && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }

  EngineObject() = default;
  ~EngineObject() { awaited_mixes -= is_closing_.exchange(false) ? 1 : 0; }
  EngineObject(const EngineObject&) = delete;
  EngineObject& operator=(const EngineObject&) = delete;

 private:
  /// A voice whose place or level is set at each update.
  struct Placed {
    std::uint64_t node = 0;  ///< 0 stays where it is.
    Vec3 position{};
    Attenuation attenuation{};
    std::optional<Cone> cone{};
    float gain = 0;
  };

  struct Body {
    ContactBody traits{};
    Form form = Form::usual;
    Vec3 low{}, high{};
  };

  // The world

  void open(const Variant& level) {
    if (const Level* own = level.native<Level>()) engine_.set_geometry(own->geometry);
    engine_.render({}, WideBlock::channels);  // So that the first update knows how many there are.
    decoding_.emplace(engine_);
  }
  void open_side(const Variant& side, std::size_t pair) {
    if (SideOutput* own = side.native<SideOutput>()) *own = {block_, pair % (WideBlock::channels / 2)};
  }
  /// Godot may keep the playback until after scripts and streams have gone, so the thread ends first.
  void close() {
    decoding_.reset();
    awaited_mixes += is_closing_.exchange(true) ? 0 : 1;
  }

  void set_options(const Variant& options) {
    if (const auto mode = parse_output_mode(options["mode"].as<std::string>())) engine_.set_mode(*mode);
    AcousticSettings acoustics = engine_.acoustics().settings();
    acoustics.occlusion = acoustics.paths = options["occlusion"].as<bool>();
    acoustics.reverb = acoustics.echoes = options["reverb"].as<bool>();
    acoustics.ray_budget = options["ray_budget"].as<int>();
    engine_.acoustics().set_settings(acoustics);
    PhysicsSettings physics = engine_.physics().settings();
    physics.min_distance = options["impact_unit_size"].as<float>();
    engine_.physics().set_settings(physics);
  }

  void set_listener(std::size_t index, std::size_t count, const Transform& transform, BodyId body) {
    if (index >= max_listeners) return;
    engine_.set_listener_count(std::min(count, max_listeners));
    ears_.resize(engine_.listener_count());
    ears_.at(index) = transform.origin;
    engine_.listener_at(index).set({.position = transform.origin,
                                    .forward = transform.turn({0, 0, -1}),
                                    .up = transform.turn({0, 1, 0}),
                                    .body = body});
  }

  /// Returns the voices that ended.
  Variant update(double seconds) {
    for (auto& [id, placed] : placed_) follow(voice_of(id), placed);
    if (decoding_) decoding_->top_up();
    engine_.update(seconds);
    for (std::optional<Access>& own : access_)
      if (own) own->update(seconds);
    const Variant ended = Variant::array();
    for (const Voice voice : engine_.ended()) {
      placed_.erase(id_of(voice));
      if (decoding_) decoding_->remove(id_of(voice));
      ended.append(id_of(voice));
    }
    return ended;
  }

  Variant hear(Vec3 noise, BodyId maker, Vec3 ears, BodyId body) {
    const Hearer hearer{ears, body};
    NoiseHeard heard;
    engine_.acoustics().heard_by({noise, maker}, {&hearer, 1}, {&heard, 1});
    return Variant::dictionary({{"gain_db", heard.gain_db},
                                {"direction", heard.direction},
                                {"distance", heard.distance},
                                {"muffled", heard.muffled}});
  }

  Variant markers() const {
    const Variant events = Variant::array();
    for (const MarkerEvent& event : engine_.markers())
      events.append(Variant::array(
          {id_of(event.voice), event.kind == MarkerEvent::Kind::marker, event.name, event.bar, event.beat}));
    return events;
  }

  Variant stats() {
    const VoiceStats voices = engine_.stats();
    return Variant::dictionary({{"playing", voices.playing},
                                {"mixed", voices.mixed},
                                {"started", voices.started},
                                {"rays", engine_.acoustics().rays().total}});
  }

  Variant debug_lines() {
    const Variant lines = Variant::array();
    for (const DebugLine& line : engine_.acoustics().debug_lines())
      lines.append(Variant::array({line.from, line.to, line.kind}));
    return lines;
  }

  // Files and materials. Each returns its error, or nothing.

  std::string load_sound(const Variant& into, const Variant& loader, const std::string& text) {
    SoundData* const data = into.native<SoundData>();
    if (data) data->sound = knell::load_sound(text, ProjectFiles{loader, engine_.materials()}.context);
    return preload(into);
  }
  std::string preload(const Variant& sound) {
    const SoundData* const data = sound.native<SoundData>();
    return data ? error_of(data->sound.preload()) : "that is not a sound";
  }
  std::string load_mix(const Variant& loader, const std::string& path) {
    const Result<Mix> mix = knell::load_mix(path_from_utf8(path), ProjectFiles{loader, engine_.materials()}.context);
    return mix ? error_of(engine_.set_mix(*mix)) : mix.error().message;
  }
  /// Takes only the materials of a mix.
  std::string add_materials(const Variant& loader, const std::string& json, const std::string& source) {
    const Result<Mix> mix = parse_mix(json, source, ProjectFiles{loader, engine_.materials()}.context);
    if (!mix) return mix.error().message;
    for (const MaterialDesc& material : mix->materials) engine_.set_material(material);
    return "";
  }
  /// -1 if the name says nothing.
  int guess_material(const std::string& name) const {
    const std::optional<Material> material = engine_.materials().guess(name);
    return material ? static_cast<int>(*material) : -1;
  }

  // Voices

  /// `source` is a KnellSoundData, or an AudioStreamPlayback that has been started.
  VoiceId play(const Variant& source, const Variant& given) {
    const SoundData* const data = source.native<SoundData>();
    auto live = data ? nullptr : std::make_unique<LivePlayback>(source, engine_.rate());
    const auto caption = given["caption"].as<std::string>();
    PlayOptions options{.pitch = given["pitch"].as<float>(),
                        .offset = data ? given["offset"].as<double>() : 0,
                        .category = Category{given["category"].as<std::string>()},
                        .body = given["body"].as<BodyId>(),
                        .caption = caption};
    Placed placed{.node = given["node"].as<std::uint64_t>(), .position = given["position"].as<Vec3>()};
    read_level(given, placed);
    if (given["spatial"].as<bool>()) options.position = placed.position;
    if (placed.attenuation.model != Attenuation::Model::own) {
      const DistanceCurve curve = placed.attenuation.curve = placed.attenuation.fitting_curve();
      options.min_distance = curve.min_distance;
      options.max_distance = curve.max_distance;
      options.falloff = curve.falloff;
      options.doppler = given["doppler"].as<bool>();
    }
    options.volume = placed.gain = gain_of(placed);
    const VoiceId voice = id_of(engine_.play(data ? data->sound : live->sound(), options));
    if (voice != 0) placed_[voice] = placed;
    if (voice != 0 && live && decoding_) decoding_->add(voice, std::move(live));
    return voice;
  }

  static void read_level(const Variant& given, Placed& placed) {
    Attenuation& level = placed.attenuation;
    level.model = std::min(given["model"].as<Attenuation::Model>(), Attenuation::Model::own);
    level.volume = gain_from_db(given["volume_db"].as<float>());
    level.unit_size = std::max(given["unit_size"].as<float>(), 0.01F);
    level.max_gain = gain_from_db(given["max_db"].as<float>());
    level.max_distance = given["max_distance"].as<float>();
    const auto degrees = given["cone_degrees"].as<float>();
    constexpr float cone_edge = 30;  // Degrees. Godot's own edge is a step.
    placed.cone.reset();
    if (degrees > 0) placed.cone = Cone{{}, degrees, degrees + cone_edge, gain_from_db(given["cone_db"].as<float>())};
  }

  float gain_of(const Placed& placed) const {
    float nearest = distance(placed.position, ears_[0]);
    for (const Vec3 ears : ears_) nearest = std::min(nearest, distance(placed.position, ears));
    return placed.attenuation.gain(nearest);
  }

  void follow(Voice voice, Placed& placed) {
    if (const std::optional<Transform> transform = placed.node != 0 ? global_transform(placed.node) : std::nullopt) {
      engine_.set_position(voice, placed.position = transform->origin);
      if (placed.cone) placed.cone->direction = transform->turn({0, 0, -1});
      if (placed.cone) engine_.set_cone(voice, placed.cone);
    }
    const float gain = gain_of(placed);
    if (std::abs(gain - placed.gain) > 1e-3F * gain) engine_.set_volume(voice, placed.gain = gain);
  }

  /// Takes the same as `play`, and changes what can change.
  void adjust(VoiceId voice, const Variant& given) {
    const auto placed = placed_.find(voice);
    if (placed == placed_.end()) return;
    placed->second.node = given["node"].as<std::uint64_t>();
    Attenuation::Model& model = placed->second.attenuation.model;
    const Attenuation::Model before = model;
    read_level(given, placed->second);
    // Only a voice that was played on the fitting curve can follow Godot's models.
    if (before == Attenuation::Model::own || model == Attenuation::Model::own) model = before;
    if (!placed->second.cone) engine_.set_cone(voice_of(voice), {});
    engine_.set_pitch(voice_of(voice), given["pitch"].as<float>());
  }
  void stop(VoiceId voice, float fade) {
    if (const auto placed = placed_.find(voice); placed != placed_.end()) placed->second.node = 0;
    engine_.stop(voice_of(voice), fade);
  }
  void release(VoiceId voice) { engine_.release(voice_of(voice)); }
  void seek(VoiceId voice, double seconds) { engine_.seek(voice_of(voice), seconds); }
  double position(VoiceId voice) const { return engine_.playback_position(voice_of(voice)); }
  std::string why(VoiceId voice) const { return engine_.inspect(voice_of(voice)).why; }
  void set_voice_paused(VoiceId voice, bool paused) {
    paused ? engine_.pause(voice_of(voice)) : engine_.resume(voice_of(voice));
  }
  void set_paused(bool paused) { paused ? engine_.pause(Category::master) : engine_.resume(Category::master); }
  /// A voice of 0 stands for the engine.
  void set_parameter(VoiceId voice, const std::string& name, float value, float seconds) {
    voice == 0 ? engine_.set_parameter(Parameter{name}, value, seconds)
               : engine_.set_parameter(voice_of(voice), Parameter{name}, value, seconds);
  }
  void set_volume(const std::string& category, float gain, float fade) {
    engine_.set_volume(Category{category}, gain, fade);
  }

  /// It crossfades, unless the category `is_new`. Returns its error, or nothing.
  std::string set_output(const std::string& category, std::size_t pair, bool is_new) {
    const auto [entry, is_first] = shifts_.try_emplace(category, std::make_shared<PairShift>(is_new ? pair : 0));
    entry->second->pair = pair;
    return is_first ? error_of(engine_.bus(Category{category}).add_effect(entry->second)) : "";
  }

  // Bodies and feet

  /// The bounds are along the body's own axes, and are empty for one that cannot move.
  void set_body(BodyId id, Material material, float mass, Form form, Vec3 low, Vec3 high) {
    bodies_[id] = {{.id = id, .material = material, .mass = mass}, form, low, high};
  }
  void forget(BodyId id) {
    bodies_.erase(id);
    walkers_.erase(id);
  }

  ContactBody body_touched(BodyId id, Vec3 point) const {
    const auto known = bodies_.find(id);
    if (known == bodies_.end()) return {.id = id};
    auto [body, form, low, high] = known->second;
    if (const std::optional<Transform> place = body.mass > 0 ? global_transform(id) : std::nullopt) {
      const Vec3 arm = point - place->origin;
      const Vec3 local = place->rows[0] * arm.x + place->rows[1] * arm.y + place->rows[2] * arm.z;
      describe_collider(body, form, 1, low, high, local, 1);
    }
    return body;
  }

  void contact(BodyId a, BodyId b, Vec3 point, Vec3 normal, Vec3 velocity, Vec3 travel, Vec3 carried) {
    Contact touch{.point = point, .normal = normal, .velocity = velocity, .travel = travel};
    touch.carried = carried;
    if (is_still(touch) || !engine_.physics().wants(touch)) return;
    touch.a = body_touched(a, point);
    touch.b = body_touched(b, point);
    touch.b.is_resting = touch.b.mass > 0 && was_at_rest(carried, 1);
    if (touch.b.mass == 0 && engine_.geometry()) {
      // A level may be of many materials. A fast body is found well inside what it hit.
      constexpr float reach = 0.25F;
      const Ray ray{point + normal * reach, -normal, 2 * reach, a};
      RayHit hit;
      engine_.geometry()->cast({&ray, 1}, {&hit, 1});
      if (hit && hit.body == b) touch.b.material = hit.material;
    }
    engine_.physics().report(touch);
  }

  /// Returns the bones of the ankles and then of the toes, or the error.
  Variant add_walker(std::uint64_t id, BodyId body, const Variant& bones, const std::string& left,
                     const std::string& right) {
    std::vector<std::string> names(bones.call("size").as<std::size_t>());
    std::vector<Bone> skeleton;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Variant bone = bones[i];
      names[i] = bone[0].as<std::string>();
      skeleton.push_back({names[i], bone[1].as<int>(), bone[2].as<Vec3>()});
    }
    const Result<Legs> legs = left.empty() && right.empty() ? find_legs(skeleton) : find_legs(skeleton, left, right);
    if (!legs) return legs.error().message;
    const bool has_toes = legs->toes[0] != no_bone && legs->toes[1] != no_bone;
    const Legs own{{0, 1}, {has_toes ? 2 : no_bone, has_toes ? 3 : no_bone}, legs->length};
    walkers_.insert_or_assign(id, Character{engine_, own, body});
    return has_toes ? Variant::array({legs->ankles[0], legs->ankles[1], legs->toes[0], legs->toes[1]})
                    : Variant::array({legs->ankles[0], legs->ankles[1]});
  }

  /// Returns the strength of the left foot's step and the right's, or -1 for none.
  Vec2 walk(std::uint64_t id, const Variant& bones, double seconds) {
    const auto walker = walkers_.find(id);
    const Steps steps = walker == walkers_.end() ? Steps{} : walker->second.update(bones.items<Vec3>(), seconds);
    return {steps[0].value_or(-1), steps[1].value_or(-1)};
  }

  // Marks and captions, which cost nothing until they are asked for

  Access& access(std::size_t listener) {
    std::optional<Access>& own = access_.at(listener);
    if (!own) own.emplace(engine_).set_listener(listener);
    return *own;
  }

  void set_access(std::size_t listener, const Variant& given) {
    AccessSettings settings = access(listener).settings();
    for (const AccessSwitch& row : access_switches)
      if (!given[row.key].is_nil()) settings.*row.value = given[row.key].as<bool>();
    for (const AccessNumber& row : access_numbers)
      if (!given[row.key].is_nil()) settings.*row.value = given[row.key].as<float>();
    if (const Status status = access(listener).set_settings(settings); !status) warn(status.error().message);
  }

  Variant draw(std::size_t listener, Vec2 size) {
    const DrawList list = access(listener).draw(size.x, size.y);
    const Variant shapes = Variant::array(), texts = Variant::array();
    for (const DrawShape& shape : list.shapes) {
      const Variant points = Variant::array();
      for (const ScreenPoint point : shape.points) points.append(Vec2{point.x, point.y});
      shapes.append(Variant::array({points, variant_of(shape.colour), shape.stroke, shape.closed}));
    }
    for (const DrawText& text : list.texts)
      texts.append(Variant::array({text.text, Vec2{text.centre.x, text.centre.y}, text.size, variant_of(text.colour),
                                   variant_of(text.backing), Vec2{text.backing_width(0), text.backing_height()}}));
    return Variant::array({shapes, texts});
  }

  std::string describe_surroundings(std::size_t listener) { return access(listener).describe(); }

  // AudioStreamPlayback

  static void mix(EngineObject& object, std::span<float> stereo) {
    object.block_->render(object.engine_, stereo);
    awaited_mixes -= object.is_closing_.exchange(false) ? 1 : 0;
  }

  static inline int next_rate = 48000;
  static inline std::atomic<int> awaited_mixes = 0;
  Engine engine_{{.rate = next_rate, .log = [](LogLevel level, std::string_view message) {
                    // The add-on does update every frame; one that compiles shaders can take seconds.
                    if (level != LogLevel::info && message.find("call update()") == std::string_view::npos)
                      warn(message);
                  }}};
  std::shared_ptr<WideBlock> block_ = std::make_shared<WideBlock>();
  std::map<std::string, std::shared_ptr<PairShift>> shifts_;
  std::atomic<bool> is_closing_ = false;
  std::array<std::optional<Access>, max_listeners> access_;
  std::vector<Vec3> ears_{Vec3{}};
  std::map<VoiceId, Placed> placed_;
  std::unordered_map<BodyId, Body> bodies_;
  std::map<std::uint64_t, Character> walkers_;
  std::optional<Decoding> decoding_;
};

void EngineObject::register_class() {
  using E = EngineObject;
#define METHOD(name) method<&E::name>(#name)
  add_class<E>("AudioStreamPlayback",
               {METHOD(set_rate),
                METHOD(open),
                METHOD(open_side),
                METHOD(close),
                METHOD(set_options),
                METHOD(set_listener),
                METHOD(update),
                METHOD(hear),
                METHOD(markers),
                METHOD(stats),
                METHOD(debug_lines),
                METHOD(load_sound),
                method<&E::preload>("prepare"),
                METHOD(load_mix),
                METHOD(add_materials),
                METHOD(guess_material),
                METHOD(guess_by_traits),
                METHOD(material_names),
                METHOD(play),
                METHOD(adjust),
                method<&E::stop>("stop_voice"),
                METHOD(release),
                method<&E::seek>("seek_voice"),
                METHOD(position),
                METHOD(why),
                METHOD(set_voice_paused),
                METHOD(set_paused),
                METHOD(set_parameter),
                METHOD(set_volume),
                METHOD(set_output),
                METHOD(set_body),
                METHOD(forget),
                METHOD(contact),
                METHOD(add_walker),
                METHOD(walk),
                METHOD(set_access),
                METHOD(draw),
                METHOD(describe_surroundings)},
               endless_playback<E, mix>);
#undef METHOD
}

}  // namespace
}  // namespace knell::godot

#ifdef _WIN32
#define KNELL_GODOT_EXPORT __declspec(dllexport)
#else
#define KNELL_GODOT_EXPORT __attribute__((visibility("default")))
#endif

extern "C" KNELL_GODOT_EXPORT GDExtensionBool knell_godot_init(GDExtensionInterfaceGetProcAddress find,
                                                               GDExtensionClassLibraryPtr library,
                                                               GDExtensionInitialization* initialization) {
  using namespace knell::godot;
  load_api(find, library);
  initialization->minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE;
  initialization->initialize = [](void*, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    SoundData::register_class();
    Level::register_class();
    SideOutput::register_class();
    EngineObject::register_class();
  };
  initialization->deinitialize = [](void*, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    EngineObject::wait_for_last_mix();
    remove_classes();
  };
  return 1;
}
