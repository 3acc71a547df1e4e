#include "mix/bus_form.hpp"

#include <QHBoxLayout>
#include <QToolButton>

#include "knell/mix_table.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {
namespace {

/// A file gives bands and duckings as a list, or as the only one.
std::vector<Place> one_or_more(const Place& place) {
  return place.as<Json::Object>() ? std::vector{place} : place.children();
}

template <class Part>
void add_mix_rows(Form& form, const Place& place) {
  const Part standard{};
  for (const MixSetting<Part>& row : mix_settings<Part>) {
    const NumberSpec spec = NumberSpec::of(row.setting, as_written((standard.*row.number).value));
    form.slider(place[row.setting.name], spec);
    form.curved(place[row.setting.name], spec, row.kind);
  }
}

void begin_part(Form& form, const Place& part, const QString& name) {
  form.set_prefix(name);
  form.heading(name, [part] {
    part.erase();
    if (part.index() && part.parent().children().empty()) part.parent().erase();
  });
}

/// Those that carry none of the bus's own sound, and that none of its duckings names but `own`.
std::vector<Choice> possible_duckers(const Place& bus, const std::vector<Category>& tree, const Place& own) {
  const Category ducked{bus.key()};
  std::vector<Choice> choices;
  for (const Category& each : tree) {
    const auto names_it = [&](const Place& duck) {
      return duck != own && category_named(duck["by"].text().toStdString()) == each;
    };
    if (!each.is_within(ducked) && !ducked.is_within(each) && std::ranges::none_of(one_or_more(bus["duck"]), names_it))
      choices.push_back({to_qt(each.name()), each.name()});
  }
  return choices;
}

QWidget* effect_buttons(const Place& bus, const std::vector<Category>& tree) {
  QHBoxLayout* row = row_of({}, 3);
  const auto add = [row](const QString& name, const Place& place, const Json& fresh, std::size_t most) {
    QToolButton* button = text_button(icon(Glyph::add), "Add " + name, "Add " + name + " to this bus", [=] {
      if (most > 1 && place.as<Json::Object>()) place.set(Json::Array(1, *place.get()));
      (most > 1 ? place.item(one_or_more(place).size()) : place).set(fresh);
      place.document().commit("Add " + name);
    });
    button->setText(name);
    button->setEnabled(one_or_more(place).size() < most);
    row->addWidget(button);
  };
  const std::vector<Choice> duckers = possible_duckers(bus, tree, bus);
  const bool by_voice = duckers.empty() || std::ranges::count(duckers, "voice", &Choice::label) > 0;
  add("EQ band", bus["eq"], Json::Object{}, max_eq_bands);
  add("Compressor", bus["compressor"], Json::Object{}, 1);
  add("Delay", bus["delay"], Json::Object{}, 1);
  add("Ducking", bus["duck"], Json{}.add("by", by_voice ? Json{"voice"} : duckers[0].value),
      duckers.empty() ? 0 : max_bus_duckings);
  row->addStretch();
  row->setContentsMargins(0, 0, 0, 4);
  return widget_of(row);
}

}  // namespace

QString bus_form_shape(const Place& bus) {
  QString shape = to_qt(bus.key());
  for (const char* key : {"eq", "compressor", "delay", "duck"}) {
    for (const Place& part : one_or_more(bus[key])) shape += to_qt(part.name());
  }
  return shape;
}

QWidget* bus_form(Workspace& workspace, const Place& bus, const std::vector<Category>& tree) {
  auto* form = new Form{workspace, bus.document()};
  form->setContentsMargins(0, 4, 6, 4);
  form->heading(to_qt(bus.key()));
  form->wide_row(effect_buttons(bus, tree));
  add_mix_rows<BusSettings>(*form, bus);
  form->flag(bus["own_time"], "Own time", "The pause and pitch of the buses above spare it.", bus.key() == "ui");
  for (const Place& band : one_or_more(bus["eq"])) {
    begin_part(*form, band, QString{"Band %1"}.arg(band.index().value_or(0) + 1));
    form->choice(band["shape"], "Shape",
                 {{"Bell", {}}, {"Low shelf", eq_shape_names[1]}, {"High shelf", eq_shape_names[2]}});
    add_mix_rows<EqBand>(*form, band);
  }
  for (const Place& compressor : one_or_more(bus["compressor"])) {
    begin_part(*form, compressor, "Compressor");
    add_mix_rows<BusCompressor>(*form, compressor);
  }
  for (const Place& delay : one_or_more(bus["delay"])) {
    begin_part(*form, delay, "Delay");
    add_mix_rows<BusDelay>(*form, delay);
  }
  for (const Place& duck : one_or_more(bus["duck"])) {
    begin_part(*form, duck, QString{"Ducking %1"}.arg(duck.index().value_or(0) + 1));
    form->changing_choice(duck["by"], "By", [=] { return possible_duckers(bus, tree, duck); });
    add_mix_rows<BusDucking>(*form, duck);
  }
  return form;
}

}  // namespace knell::studio
