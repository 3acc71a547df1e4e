#pragma once

#include <atomic>
#include <forward_list>
#include <memory>
#include <string>
#include <vector>

#include "guard.hpp"
#include "knell/engine.hpp"
#include "knell/loudness.hpp"

/// The handles that more than one file knows, and the memory that handles lend to the caller.
namespace knell::c_api {

/// What the results of one function point to, until that function is next called.
struct Loan {
  std::forward_list<std::string> texts;
  std::forward_list<std::vector<knell_point>> outlines;
  std::forward_list<knell_sound> sounds;
};

/// A list for the caller: its items, and a pointer to each.
template <class C>
struct Listing {
  Loan loan;
  std::vector<C> items;
  std::vector<const C*> pointers;
};

/// An engine, shared by every handle that needs it, so that they can be destroyed in any order.
struct SharedEngine {
  explicit SharedEngine(EngineSettings settings) : engine(std::move(settings)) {}

  Engine engine;
  std::atomic<bool> has_device = false;
  std::shared_ptr<LoudnessMeter> meter;
};

/// A callback's own data, which is handed back when knell has finished with it.
class UserData {
 public:
  UserData(knell_release_fn release, void* user) : release_(release), user_(user) {}
  ~UserData() {
    if (release_ != nullptr) release_(user_);
  }
  UserData(const UserData&) = delete;
  UserData& operator=(const UserData&) = delete;

  void* get() const { return user_; }

 private:
  knell_release_fn release_;
  void* user_;
};

}  // namespace knell::c_api

struct knell_sound {
  knell::Sound sound;
  std::unique_ptr<api::Loan> settings{};
};

struct knell_engine {
  std::shared_ptr<api::SharedEngine> shared;
  api::Listing<knell_cue> cues{};
  api::Listing<knell_voice> ended{}, voices{};
  api::Listing<knell_marker> markers{};
  api::Listing<knell_gain_stage> stages{};
  api::Listing<knell_parameter> parameters{};
  std::vector<knell::ParameterValue> first_parameters{};  ///< Kept, so that a play does not allocate.
  std::vector<std::byte> saved{};
  api::Listing<const char*> device_names{};
  api::Loan material{};
};

namespace knell::c_api {

inline const std::shared_ptr<SharedEngine>& share(const knell_engine* engine) {
  return given(engine, "engine")->shared;
}
inline Engine& use(const knell_engine* engine) { return share(engine)->engine; }
inline const Sound& use(const knell_sound* sound) { return given(sound, "sound")->sound; }

}  // namespace knell::c_api
