#include "knell/device.hpp"

#include "convert.hpp"
#include "knell/files.hpp"

namespace knell::c_api {

void pair_fields(knell_device_settings& c, DeviceSettings& own, const auto& both) {
  both(c.buffer, own.buffer);
  both(c.name, own.name);
  both(c.silent, own.silent);
  both(c.obey_environment, own.obey_environment);
}

void pair_fields(knell_recorder_settings& c, RecorderSettings& own, const auto& both) {
  both(c.float_samples, own.float_samples);
  both(c.channels, own.channels);
}

}  // namespace knell::c_api

// A shared_ptr takes its deleter when it is made, so these compile and link without the adapter.

struct knell_device {
  std::shared_ptr<api::SharedEngine> shared;
  std::shared_ptr<knell::Device> device;
  std::string name{};
};

struct knell_recorder {
  std::shared_ptr<api::SharedEngine> shared;
  std::shared_ptr<knell::Recorder> recorder;
};

knell_result knell_device_settings_init(knell_device_settings* settings, size_t size) {
  return api::init<knell::DeviceSettings>(__func__, settings, size);
}

knell_result knell_device_create(knell_engine* engine, const knell_device_settings* settings, knell_device** out) {
  api::clear(out);
  return api::device.guard(__func__, [&](auto...) {
    api::given(out, "out");
    if (api::share(engine)->has_device) api::refuse("the engine has a device already");
    const auto own = api::read_or_default<knell::DeviceSettings>(settings, "settings");
    *out = new knell_device{engine->shared, std::make_shared<knell::Device>(api::use(engine), own)};
    engine->shared->has_device = true;
  });
}

void knell_device_destroy(knell_device* device) {
  if (device == nullptr) return;
  device->device.reset();
  device->shared->has_device = false;
  delete device;
}

knell_result knell_device_select(knell_device* device, const char* name) {
  return api::device.guard(
      __func__, [&](auto...) { api::given(device, "device")->device->select(api::from_c<std::string>(name)); });
}

knell_result knell_device_finish_recording(knell_device* device) {
  return api::device.guard(__func__,
                           [&](auto...) { api::check(api::given(device, "device")->device->finish_recording()); });
}

knell_result knell_device_get_status(knell_device* device, knell_device_status* out, size_t size) {
  return api::device.guard(__func__, [&](auto...) {
    const knell::Device& own = *api::given(device, "device")->device;
    device->name = own.name();
    api::fill(out, size, {0, own.is_audible(), device->name.c_str(), own.channels(), own.load(), own.latency()});
  });
}

knell_result knell_list_devices(knell_engine* engine, const char* const** names, size_t* count) {
  api::clear(count);
  return api::device.guard(__func__, [&](auto...) {
    auto& list = api::given(engine, "engine")->device_names;
    api::relist(list, api::check(knell::output_devices()));
    api::lend(list.items, names, count);
  });
}

knell_result knell_recorder_settings_init(knell_recorder_settings* settings, size_t size) {
  return api::init<knell::RecorderSettings>(__func__, settings, size);
}

knell_result knell_recorder_create(knell_engine* engine, const char* path, const knell_recorder_settings* settings,
                                   knell_recorder** out) {
  api::clear(out);
  return api::device.guard(__func__, [&](auto...) {
    api::given(out, "out");
    const auto own = api::read_or_default<knell::RecorderSettings>(settings, "settings");
    api::within(own.channels, 0, knell::max_sound_channels, "channels");
    auto recorder =
        std::make_shared<knell::Recorder>(api::use(engine), knell::path_from_utf8(api::given(path, "path")), own);
    api::check(recorder->status());
    *out = new knell_recorder{engine->shared, std::move(recorder)};
  });
}

knell_result knell_recorder_finish(knell_recorder* recorder) {
  return api::device.guard(__func__,
                           [&](auto...) { api::check(api::given(recorder, "recorder")->recorder->finish()); });
}

void knell_recorder_destroy(knell_recorder* recorder) { delete recorder; }
