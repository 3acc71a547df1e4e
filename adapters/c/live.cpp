#include "convert.hpp"
#include "knell/live_sound.hpp"
#include "sounds.hpp"

namespace knell::c_api {

void pair_fields(knell_live_settings& c, LiveSettings& own, const auto& both) {
  both(c.rate, own.rate);
  both(c.channels, own.channels);
  both(c.latency, own.latency);
  both(c.capacity, own.capacity);
  both(c.follow_drift, own.follow_drift);
}

}  // namespace knell::c_api

struct knell_live {
  knell::LiveSound live;
  int channels;
};

knell_result knell_live_settings_init(knell_live_settings* live, size_t size) {
  return api::init<knell::LiveSettings>(__func__, live, size);
}

knell_result knell_live_create(const knell_live_settings* live, const knell_sound_settings* settings, knell_live** out,
                               knell_sound** sound) {
  api::clear(out);
  api::clear(sound);
  return api::guard(__func__, [&] {
    api::given(out, "out");
    const auto own = api::read_or_default<knell::LiveSettings>(live, "live");
    auto made =
        std::make_unique<knell_live>(knell_live{knell::LiveSound{own, api::read_settings(settings)}, own.channels});
    api::hand_over(made->live.sound(), api::given(sound, "sound"));
    *out = made.release();
  });
}

void knell_live_destroy(knell_live* live) { delete live; }

knell_result knell_live_push(knell_live* live, const float* interleaved, size_t frames, size_t* taken) {
  api::clear(taken);
  return api::guard(__func__, [&] {
    const int channels = api::given(live, "live")->channels;
    api::offer(taken, live->live.push(api::frames(interleaved, frames, channels)));
  });
}

knell_result knell_live_get_buffered(knell_live* live, double* seconds) {
  return api::guard(__func__, [&] { *api::given(seconds, "seconds") = api::given(live, "live")->live.buffered(); });
}
