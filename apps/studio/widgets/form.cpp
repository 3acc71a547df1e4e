#include "widgets/form.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QToolButton>
#include <QWheelEvent>
#include <array>
#include <memory>

#include "audio/project_mix.hpp"
#include "document/sound_place.hpp"
#include "knell/internal/text.hpp"
#include "knell/scene.hpp"
#include "widgets/controls.hpp"
#include "widgets/curve_editor.hpp"

namespace knell::studio {
namespace {

class SteadyComboBox : public QComboBox {
 public:
  std::function<void()> on_show;

 protected:
  void showEvent(QShowEvent* event) override {
    if (on_show) on_show();
    QComboBox::showEvent(event);
  }
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

/// A value that is none of the choices is shown as it is.
void show_choice(QComboBox& box, const Place& place, const std::vector<Choice>& choices) {
  const std::string held = write_json(place ? *place.get() : Json{});
  const auto match = std::ranges::find_if(
      choices, [&held](const Choice& choice) { return equal_ignoring_case(write_json(choice.value), held); });
  box.setPlaceholderText(place.as<std::string>() ? place.text() : to_qt(held).simplified());
  box.setCurrentIndex(match == choices.end() ? -1 : static_cast<int>(match - choices.begin()));
}

/// Empty if the ranges in a sound or an emitter run forward.
QString backward_range(const Place& holder) {
  constexpr double none = Setting::unlimited;
  const auto end = [&holder](const char* key, std::size_t index) { return holder[key].item(index); };
  if (holder["min_distance"].number() > holder["max_distance"].number(none))
    return QObject::tr("Far range cannot be less than Near range");
  if (holder["loop_start"].number() >= holder["loop_end"].number(none))
    return QObject::tr("Loop end must be after Loop start");
  if (end("trim", 0).number() >= end("trim", 1).number(none)) return QObject::tr("Trim must end after it starts");
  if (end("repeat", 0).number() > end("repeat", 1).number(none))
    return QObject::tr("Repeat's longest time cannot be less than its shortest");
  return {};
}

}  // namespace

Form::Form(Workspace& workspace, Document& document)
    : workspace_(workspace), document_(document), grid_(new QGridLayout{this}) {
  grid_->setContentsMargins({});
  grid_->setHorizontalSpacing(6);
  grid_->setVerticalSpacing(3);
  grid_->setColumnStretch(1, 1);
  grid_->setAlignment(Qt::AlignTop);
}

void Form::heading(const QString& text) {
  QLabel* label = qt::heading_label(text);
  label->setContentsMargins(0, rows_ == 0 ? 0 : 8, 0, 1);
  wide_row(label);
}

void Form::heading(const QString& text, const std::function<void()>& remove) {
  const QString name = tr("Remove %1").arg(text);
  QWidget* bar =
      widget_of(row_of({qt::heading_label(text), nullptr, icon_button(Glyph::trash, name, name, [this, remove, name] {
                          remove();
                          document_.commit(name);
                        })}));
  bar->setContentsMargins(0, rows_ == 0 ? 0 : 5, 0, 0);
  wide_row(bar);
}

void Form::show_row_if(const std::function<bool()>& condition) {
  follow([this, condition, last = rows_ - 1] {
    for (const int column : {0, 1}) grid_->itemAtPosition(last, column)->widget()->setVisible(condition());
  });
}

void Form::row(const QString& label, QWidget* control) {
  QLabel* caption = qt::plain_label(plain_title(label));
  caption->setBuddy(control);  // A screen reader on Linux takes a combo box's name only from here.
  caption->setToolTip(control->toolTip());
  grid_->addWidget(caption, rows_, 0);
  grid_->addWidget(control, rows_++, 1);
}

void Form::wide_row(QWidget* control) { grid_->addWidget(control, rows_++, 0, 1, 3); }

void Form::follow(std::function<void()> show) {
  show();
  connect(&document_, &Document::changed, this, std::move(show));
}

NumberSpec Form::named(NumberSpec spec) const {
  spec.label = named(spec.label);
  return spec;
}

void Form::commit_in_order(const Place& place, const QString& label) {
  const QString fault = backward_range(place.parent());
  if (fault.isEmpty()) return document_.commit(label);
  const Json typed = *place.parent().get();
  document_.revert();
  if (backward_range(place.parent()) != fault)
    return workspace_.complain(tr("%1 was not changed: %2").arg(label, fault));
  place.parent().set(typed);  // The file came with that fault.
  document_.commit(label);
}

SliderRow* Form::slider(const NumberSpec& spec, const std::function<double()>& get,
                        const std::function<void(double)>& set) {
  auto* control = new SliderRow{named(spec), [this, get, set, label = named(spec.label)](double value, bool finished) {
                                  if (value != get()) set(value);
                                  document_.drag(label, finished);
                                }};
  row(spec.label, control);
  follow([control, get] { control->show_value(get()); });
  return control;
}

void Form::slider(const Place& place, const NumberSpec& spec) {
  slider(
      spec, [place, standard = spec.standard] { return place.number(standard); },
      [place, standard = spec.standard](double value) { place.set_unless(value, standard); });
}

void Form::number(const Place& place, const NumberSpec& spec, const QString& when_empty) {
  auto* field = new NumberField{named(spec), [this, place, label = named(spec.label)](std::optional<double> value) {
                                  place.set_unless(value ? Json{*value} : Json{}, {});
                                  commit_in_order(place, label);
                                }};
  field->setAlignment(Qt::AlignLeft);
  row(spec.unit.isEmpty() ? spec.label : spec.label + " (" + spec.unit + ')', field);
  follow([field, place, when_empty] {
    field->show_number(place.as<double>() ? std::optional{place.number()} : std::nullopt);
    field->setPlaceholderText(place.as<Json::Array>() ? tr("several numbers") : when_empty);
  });
}

void Form::curved(const Place& place, const NumberSpec& spec, CurveKind kind) {
  const int last = rows_ - 1;
  QWidget* plain = grid_->itemAtPosition(last, 1)->widget();
  auto* editor = new CurveEditor{workspace_, place, named(spec), kind};
  QToolButton* toggle =
      icon_button(Glyph::curve, tr("%1 curve").arg(named(spec.label)),
                  tr("Follow a parameter that the game sets, such as rpm or distance"), [editor] { editor->toggle(); });
  toggle->setCheckable(true);
  grid_->addWidget(toggle, last, 2);
  wide_row(editor);
  follow([place, plain, editor, toggle] {
    const bool is_curve = place.as<Json::Object>() != nullptr;
    plain->setVisible(!is_curve);
    toggle->setChecked(is_curve);
    editor->follow_document();
  });
}

void Form::interval(const Place& place, const NumberSpec& spec, const QString& when_empty, bool end_is_optional) {
  const auto read = [place] {
    std::array<std::optional<double>, 2> ends;
    if (place.as<double>()) ends[0] = place.number();
    if (place.as<Json::Array>()) ends = {place.item(0).number(), place.item(1).number()};
    if (ends[1] >= max_scene_seconds) ends[1].reset();
    return ends;
  };
  QHBoxLayout* fields = row_of({}, 3);
  for (std::size_t end = 0; end < 2; ++end) {
    NumberSpec own = named(spec);
    own.label += QStringList{tr(" start"), tr(" end"), {}, tr(" at most")}[(end_is_optional ? 2 : 0) + (end == 1)];
    const auto enter = [this, place, read, end, end_is_optional, label = own.label](std::optional<double> value) {
      auto ends = read();
      ends[end] = value;
      if (end_is_optional && !(ends[0] && ends[1])) {
        place.set_unless(ends[0] ? Json{*ends[0]} : Json{}, {});
      } else {
        place.set_unless(Json::Array{ends[0].value_or(0), ends[1].value_or(max_scene_seconds)},
                         Json::Array{0, max_scene_seconds});
      }
      commit_in_order(place, label);
    };
    auto* field = new NumberField{own, enter};
    field->setAlignment(Qt::AlignLeft);
    field->setPlaceholderText(end == 0 ? when_empty : end_is_optional ? tr("at most") : tr("its end"));
    fields->addWidget(field);
    follow([field, read, end] { field->show_number(read()[end]); });
  }
  row(spec.label + " (" + spec.unit + ')', widget_of(fields));
}

void Form::flag(const Place& place, const QString& label, const QString& help, bool standard) {
  auto* box = new QCheckBox{label};
  box->setAccessibleName(named(label));
  box->setToolTip(plain_tip(help));
  box->setFocusPolicy(Qt::TabFocus);
  connect(box, &QCheckBox::clicked, box, [place, name = named(label), standard](bool on) {
    place.set_unless(on, standard);
    place.document().commit(name);
  });
  wide_row(box);
  follow([box, place, standard] { box->setChecked(place.flag(standard)); });
}

void Form::choice(const Place& place, const QString& label, const std::vector<Choice>& choices) {
  changing_choice(place, label, [choices] { return choices; });
}

void Form::changing_choice(const Place& place, const QString& label,
                           const std::function<std::vector<Choice>()>& choices) {
  auto* box = static_cast<SteadyComboBox*>(steady_combo_box(named(label)));
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMaxVisibleItems(20);
  const auto listed = std::make_shared<std::vector<Choice>>();
  box->on_show = [box, place, listed, choices] {
    const std::vector<Choice> before = std::exchange(*listed, choices());
    if (!std::ranges::equal(before, *listed, {}, &Choice::label, &Choice::label)) {
      box->clear();
      for (const Choice& each : *listed) box->addItem(each.label);
    }
    show_choice(*box, place, *listed);
  };
  connect(&document_, &Document::state_changed, box, box->on_show);
  connect(box, &QComboBox::activated, box, [place, name = named(label), listed](int index) {
    place.set_unless((*listed)[static_cast<std::size_t>(index)].value, {});
    place.document().commit(name);
  });
  row(label, box);
  follow([box, place, listed] { show_choice(*box, place, *listed); });
}

void Form::category(const Place& place, const QString& label, const Category& standard) {
  changing_choice(place, label, [place, standard] {
    Mix mix = project_mix(folder_of(place.document().path()))->mix;
    for (const Place& own : place.root()["mix"]["categories"].children())
      mix.categories.push_back({Category{own.key()}});
    mix.categories.push_back({standard});
    std::vector<Choice> choices;
    for (const Category& each : category_tree(mix)) {
      if (each != Category::master || each == standard)
        choices.push_back({to_qt(each.name()), each == standard && !place ? Json{} : Json{each.name()}});
    }
    return choices;
  });
}

void Form::material(const Place& place, const QString& label, const QString& first) {
  changing_choice(place, label, [this, first] {
    std::vector<Choice> choices{{first, {}}};
    const MaterialTable table = materials_of(document_);
    for (const MaterialDesc& each : table.all()) {
      if (to_qt(each.name) != first) choices.push_back({to_qt(each.name), each.name});
    }
    return choices;
  });
}

void Form::text(const Place& place, const QString& label, const QString& when_empty) {
  auto* field = new TextField{named(label), [place, name = named(label)](const QString& typed) {
                                place.set_unless(typed.trimmed().toStdString(), "");
                                place.document().commit(name);
                              }};
  field->setPlaceholderText(when_empty);
  row(label, field);
  follow([field, place] { field->show_text(place.text()); });
}

void Form::point(const Place& place, const QString& label, Vec3 standard) {
  QHBoxLayout* axes = row_of({}, 3);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const NumberSpec spec{label + ' ' + "XYZ"[axis], "m", tr("On the plan, X runs right and Z down. Y is height."),
                          -max_scene_distance, max_scene_distance};
    auto* field = new NumberField{spec, [place, label, standard, axis](std::optional<double> value) {
                                    if (!place) place.set(standard);
                                    place.item(axis).set(value.value_or(0));
                                    place.document().commit(label);
                                  }};
    axes->addWidget(field);
    follow([field, place, axis, fallback = as_written(std::array{standard.x, standard.y, standard.z}[axis])] {
      field->show_number(place.item(axis).number(fallback));
    });
  }
  row(label, widget_of(axes));
}

void Form::button(Glyph glyph, const QString& text, const QString& tip, std::function<void()> clicked) {
  grid_->addWidget(text_button(icon(glyph), text, tip, std::move(clicked)), rows_++, 0, 1, 3, Qt::AlignLeft);
}

QComboBox* steady_combo_box(const QString& name) {
  auto* box = new SteadyComboBox;
  box->setAccessibleName(name);
  box->setAccessibleDescription(name);  // On Linux, Qt gives its value in place of its name.
  box->setFocusPolicy(Qt::TabFocus);
  return box;
}

}  // namespace knell::studio
