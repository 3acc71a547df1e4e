#include "knell/access.hpp"

#include "convert.hpp"
#include "knell/access_file.hpp"
#include "knell/files.hpp"
#include "knell/sofa.hpp"

struct knell_access {
  std::shared_ptr<api::SharedEngine> shared;
  knell::Access access;
  api::Listing<const char*> captions{};
  api::Listing<knell_shape> shapes{};
  api::Listing<knell_text> texts{};
  knell_draw_list draw_list{};
  std::string description{};
  api::Loan settings{};
};

namespace knell::c_api {

void pair_fields(knell_cue& c, Cue& own, const auto& both) {
  both(c.voice, own.voice);
  both(c.played_as, own.played_as);
  both(c.category, own.category);
  both(c.caption, own.caption);
  both(c.name, own.name);
  both(c.kind, own.kind);
  both(c.priority, own.priority);
  both(c.material, own.material);
  both(c.loudness, own.loudness);
  both(c.began, own.began);
  both(c.muffled, own.muffled);
  both(c.spatial, own.spatial);
  both(c.position, own.position);
  both(c.direction, own.direction);
  both(c.distance, own.distance);
}

void pair_fields(knell_access_settings& c, AccessSettings& own, const auto& both) {
  both(c.visualizer, own.visualizer);
  both(c.captions, own.captions);
  both(c.narrow_range, own.narrow_range);
  both(c.ring_size, own.ring_size);
  both(c.mark_size, own.mark_size);
  both(c.opacity, own.opacity);
  both(c.quietest_db, own.quietest_db);
  both(c.linger, own.linger);
  both(c.caption_size, own.caption_size);
  both(c.mode, own.mode);
  both(c.sofa, own.sofa);
}

void pair_fields(knell_colour& c, Colour& own, const auto& both) {
  both(c.red, own.red);
  both(c.green, own.green);
  both(c.blue, own.blue);
  both(c.alpha, own.alpha);
}

void pair_fields(knell_category_settings& c, CategorySettings& own, const auto& both) {
  both(c.visible, own.visible);
  both(c.colour, own.colour);
  both(c.volume, own.volume);
}

void pair_fields(knell_point& c, ScreenPoint& own, const auto& both) {
  both(c.x, own.x);
  both(c.y, own.y);
}

void pair_fields(knell_text& c, DrawText& own, const auto& both) {
  both(c.text, own.text);
  both(c.centre, own.centre);
  both(c.size, own.size);
  both(c.colour, own.colour);
  both(c.backing, own.backing);
}

void pair_fields(knell_shape& c, DrawShape& own, const Writer& write) {
  std::vector<knell_point>& points = write.loan.outlines.emplace_front(own.points.size());
  for (std::size_t i = 0; i < points.size(); ++i) write(points[i], own.points[i]);
  c.points = points.data();
  c.point_count = points.size();
  write(c.colour, own.colour);
  write(c.stroke, own.stroke);
  write(c.closed, own.closed);
}

namespace {

Access& use_access(knell_access* access) { return given(access, "access")->access; }

EarsLoader ears_loader() {
  if constexpr (KNELL_WITH_SOFA != 0) return use_sofa;
  return {};
}

}  // namespace
}  // namespace knell::c_api

knell_result knell_list_cues(knell_engine* engine, const knell_cue* const** cues, size_t* count) {
  api::clear(count);
  return api::guard(__func__, [&] {
    const auto own = api::use(engine).cues();
    api::relist(engine->cues, own);
    api::lend(engine->cues.pointers, cues, count);
  });
}

knell_result knell_list_cues_at(knell_engine* engine, uint32_t listener, const knell_cue* const** cues, size_t* count) {
  api::clear(count);
  return api::guard(__func__, [&] {
    const auto own = api::use(engine).listener_at(api::listener_index(listener)).cues();
    api::relist(engine->cues, own);
    api::lend(engine->cues.pointers, cues, count);
  });
}

knell_result knell_access_create(knell_engine* engine, knell_access** out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    api::given(out, "out");
    *out = new knell_access{api::share(engine), knell::Access{api::use(engine), api::ears_loader()}};
  });
}

void knell_access_destroy(knell_access* access) { delete access; }

knell_result knell_access_update(knell_access* access, double seconds) {
  return api::guard(__func__, [&] { api::use_access(access).update(seconds); });
}

knell_result knell_access_list_captions(knell_access* access, const char* const** lines, size_t* count) {
  api::clear(count);
  return api::guard(__func__, [&] {
    const auto own = api::use_access(access).captions();
    api::relist(access->captions, own);
    api::lend(access->captions.items, lines, count);
  });
}

knell_result knell_access_draw(knell_access* access, float width, float height, const knell_draw_list** out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    api::given(out, "out");
    const knell::DrawList own = api::use_access(access).draw(width, height);
    knell_draw_list& list = access->draw_list;
    api::relist(access->shapes, own.shapes);
    api::relist(access->texts, own.texts);
    api::lend(access->shapes.pointers, &list.shapes, &list.shape_count);
    api::lend(access->texts.pointers, &list.texts, &list.text_count);
    *out = &list;
  });
}

knell_result knell_access_describe(knell_access* access, const char** text) {
  api::clear(text);
  return api::guard(__func__, [&] {
    std::string own = api::use_access(access).describe();
    access->description = std::move(own);
    *api::given(text, "text") = access->description.c_str();
  });
}

knell_result knell_access_set_wording(knell_access* access, const char* key, const char* text) {
  return api::guard(__func__,
                    [&] { api::use_access(access).wording().set(api::given(key, "key"), api::given(text, "text")); });
}

knell_result knell_access_play_earcon(knell_access* access, knell_earcon earcon, float value) {
  return api::guard(__func__,
                    [&] { api::use_access(access).earcons().play(api::from_c<knell::Earcon>(earcon), value); });
}

knell_result knell_ping(knell_engine* engine) {
  return api::guard(__func__, [&] { knell::ping(api::use(engine)); });
}

knell_result knell_ping_at(knell_engine* engine, uint32_t listener) {
  return api::guard(__func__, [&] { knell::ping(api::use(engine), {.listener = api::listener_index(listener)}); });
}

knell_result knell_access_set_listener(knell_access* access, uint32_t listener) {
  return api::guard(__func__, [&] { api::use_access(access).set_listener(api::listener_index(listener)); });
}

knell_result knell_access_get_settings(knell_access* access, knell_access_settings* out, size_t size) {
  return api::guard(__func__, [&] {
    const knell::AccessSettings& own = api::use_access(access).settings();
    access->settings = {};
    api::fill(out, size, api::to_c<knell_access_settings>(own, access->settings));
  });
}

knell_result knell_access_set_settings(knell_access* access, const knell_access_settings* settings) {
  return api::guard(__func__, [&] {
    knell::Access& own = api::use_access(access);
    api::check(own.set_settings(api::read_over(own.settings(), settings, "settings")));
  });
}

knell_result knell_access_get_category(knell_access* access, const char* category, knell_category_settings* out,
                                       size_t size) {
  return api::guard(__func__, [&] {
    api::fill(out, size,
              api::to_c<knell_category_settings>(api::use_access(access).settings().of(api::category(category))));
  });
}

knell_result knell_access_set_category(knell_access* access, const char* category,
                                       const knell_category_settings* settings) {
  return api::guard(__func__, [&] {
    knell::AccessSettings all = api::use_access(access).settings();
    knell::CategorySettings& one = all.edit(api::category(category));
    one = api::read_over(one, settings, "settings");
    api::check(access->access.set_settings(std::move(all)));
  });
}

knell_result knell_access_load(knell_access* access, const char* path) {
  return api::data.guard(__func__, [&](auto...) {
    api::check(knell::use_access_file(api::use_access(access), knell::path_from_utf8(api::given(path, "path"))));
  });
}

knell_result knell_access_save(knell_access* access, const char* path) {
  return api::data.guard(__func__, [&](auto...) {
    const auto file = knell::path_from_utf8(api::given(path, "path"));
    api::check(knell::save_access_settings(file, api::use_access(access).settings()));
  });
}
