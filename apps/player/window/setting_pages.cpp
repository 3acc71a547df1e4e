#include "window/setting_pages.hpp"

#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSlider>
#include <functional>
#include <utility>

#include "game/session.hpp"
#include "knell/qt.hpp"
#include "knell/qt_plan.hpp"
#include "window/labels.hpp"

namespace knell::player {
namespace {

// Rows of controls, each with the name that a screen reader gives it.
class SettingsForm {
 public:
  explicit SettingsForm(Session& session) : session_(session), page_(new QWidget), form_(new QFormLayout(page_)) {}

  QWidget* page() const { return page_; }
  QString word(std::string_view group, std::string_view name) const {
    return QString::fromStdString(session_.access().wording().word(group, name));
  }

  void heading(const QString& text) { form_->addRow(section_label(text)); }
  void row(QLayout* layout) { form_->addRow(layout); }
  void row(const QString& name, QWidget* control, QWidget* beside) {
    control->setAccessibleName(name);
    auto* line = new QHBoxLayout;
    line->addWidget(control, 1);
    if (beside) line->addWidget(beside);
    QLabel* label = wrapping_label({}, name);
    label->setWordWrap(false);
    form_->addRow(label, line);
  }

  void slider(const QString& name, float value, float low, float high, float step, std::function<void(float)> set) {
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setRange(qRound(low / step), qRound(high / step));
    slider->setValue(qRound(value / step));
    slider->setPageStep(4);
    auto* shown = new QLabel(QString::number(value, 'g', 3));
    shown->setMinimumWidth(shown->fontMetrics().horizontalAdvance("0.00"));
    shown->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QObject::connect(slider, &QSlider::valueChanged, [shown, step, apply = std::move(set)](int steps) {
      shown->setText(QString::number(static_cast<float>(steps) * step, 'g', 3));
      apply(shown->text().toFloat());
    });
    row(name, slider, shown);
  }

  void toggle(const QString& name, bool on, std::function<void(bool)> set) {
    form_->addRow(check_box(name, on, std::move(set)));
  }

  void toggle(std::string_view key, bool AccessSettings::* value) {
    toggle(word("setting", key), session_.access().settings().*value, [&session = session_, value](bool on) {
      session.change_settings([&](AccessSettings& settings) { settings.*value = on; });
    });
  }

  static QCheckBox* check_box(QString name, bool on, std::function<void(bool)> set) {
    auto* box = new QCheckBox(name.replace("&", "&&"));
    box->setChecked(on);
    QObject::connect(box, &QCheckBox::toggled, std::move(set));
    return box;
  }

 private:
  Session& session_;
  QWidget* page_;
  QFormLayout* form_;
};

QIcon swatch(const QColor& colour) {
  QPixmap square(32, 32);
  square.fill(colour);
  return square;
}

QLayout* material_buttons(Session& session) {
  constexpr int columns = 3;
  auto* grid = new QGridLayout;
  for (int id = 0; const MaterialDesc& desc : session.engine().materials().all()) {
    const auto material = static_cast<Material>(id);
    QString name = QString::fromStdString(desc.name);
    auto* button = new QPushButton(swatch(qt::colour_of(material)), QString(name).replace("&", "&&"));
    button->setAccessibleName("Hear " + name);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QObject::connect(button, &QPushButton::clicked, [&session, material] { session.sound_material(material); });
    grid->addWidget(button, id / columns, id % columns);
    ++id;
  }
  return grid;
}

// The engine's mode can also be set by the scene and the environment, so the list looks it up as it appears.
class ModeList : public QComboBox {
 public:
  ModeList(Session& session, const SettingsForm& form) : session_(session) {
    for (const OutputMode mode : player_modes) addItem(form.word("mode", name_of(mode)), static_cast<int>(mode));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(this, &QComboBox::activated, [this](int index) {
      session_.change_settings([&](AccessSettings& settings) { settings.mode = player_modes[index]; });
      session_.engine().set_mode(player_modes[index]);  // It may be the saved one, which the environment overrode.
    });
  }

  void show_mode() { setCurrentIndex(findData(static_cast<int>(session_.engine().mode()))); }

 private:
  void showEvent(QShowEvent* event) override {
    show_mode();
    QComboBox::showEvent(event);
  }

  Session& session_;
};

void add_ears(SettingsForm& form, Session& session, ModeList* modes) {
  auto* path = new QLineEdit(QString::fromStdString(session.access().settings().sofa));
  path->setPlaceholderText("Built-in ears");
  const auto apply = [&session, path, modes] {
    const std::string file = path->text().trimmed().toStdString();
    if (file == session.access().settings().sofa) return;
    session.change_settings([&](AccessSettings& settings) {
      settings.sofa = file;
      if (!file.empty()) settings.mode = OutputMode::hrtf;
    });
    modes->show_mode();
  };
  QObject::connect(path, &QLineEdit::editingFinished, apply);
  auto* browse = new QPushButton("Open…");
  browse->setAccessibleName("Choose a SOFA file");
  QObject::connect(browse, &QPushButton::clicked, [path, apply] {
    const QString file = QFileDialog::getOpenFileName(path, "Measured ears", path->text(), "SOFA files (*.sofa)");
    if (file.isEmpty()) return;
    path->setText(file);
    apply();
  });
  form.row(form.word("setting", "sofa"), path, browse);
}

QLayout* category_row(const SettingsForm& form, Session& session, Category category) {
  const QString name = form.word("category", category.name());
  const CategorySettings current = session.access().settings().of(category);
  QCheckBox* visible = SettingsForm::check_box(name, current.visible, [&session, category](bool on) {
    session.change_settings([&](AccessSettings& settings) { settings.edit(category).visible = on; });
  });
  visible->setAccessibleName("Show " + name);
  auto* button = new QPushButton(swatch(qt::to_qt(current.colour)), "Colour…");
  button->setAccessibleName("Colour of " + name);
  QObject::connect(button, &QPushButton::clicked, [&session, category, button] {
    const QColor chosen = QColorDialog::getColor(qt::to_qt(session.access().settings().of(category).colour), button);
    if (!chosen.isValid()) return;
    const Colour colour{static_cast<std::uint8_t>(chosen.red()), static_cast<std::uint8_t>(chosen.green()),
                        static_cast<std::uint8_t>(chosen.blue())};
    session.change_settings([&](AccessSettings& settings) { settings.edit(category).colour = colour; });
    button->setIcon(swatch(chosen));
  });
  auto* line = new QHBoxLayout;
  line->addWidget(visible, 1);
  line->addWidget(button);
  return line;
}

}  // namespace

QWidget* volume_page(Session& session) {
  SettingsForm form{session};
  std::vector<Category> categories = session.engine().categories();
  categories.insert(categories.begin(), Category::master);
  for (const Category category : categories) {
    const auto set = [&session, category](float percent) {
      session.change_settings([&](AccessSettings& settings) { settings.edit(category).volume = percent / 100; });
    };
    form.slider(form.word("category", category.name()), session.access().settings().of(category).volume * 100, 0, 100,
                5, set);
  }
  form.heading("Hear a material");
  form.row(material_buttons(session));
  return form.page();
}

QWidget* sound_page(Session& session) {
  SettingsForm form{session};
  auto* modes = new ModeList(session, form);
  form.row(form.word("setting", "mode"), modes, nullptr);
  add_ears(form, session, modes);
  form.toggle("narrow_range", &AccessSettings::narrow_range);
  form.heading("Acoustics");
  Acoustics& acoustics = session.engine().acoustics();
  for (const auto& [name, value] : {std::pair{"Reverb", &AcousticSettings::reverb},
                                    {"Echoes", &AcousticSettings::echoes},
                                    {"Walls muffle", &AcousticSettings::occlusion},
                                    {"Sound comes round through doors", &AcousticSettings::paths}}) {
    form.toggle(name, acoustics.settings().*value, [&acoustics, member = value](bool on) {
      AcousticSettings settings = acoustics.settings();
      settings.*member = on;
      acoustics.set_settings(settings);
    });
  }
  return form.page();
}

QWidget* visualizer_page(Session& session) {
  SettingsForm form{session};
  form.toggle("visualizer", &AccessSettings::visualizer);
  form.toggle("captions", &AccessSettings::captions);
  for (const AccessNumber& number : access_numbers) {
    const auto set = [&session, number](float value) {
      session.change_settings([&](AccessSettings& settings) { settings.*number.value = value; });
    };
    form.slider(form.word("setting", number.key), session.access().settings().*number.value, number.low, number.high,
                number.step, set);
  }
  form.heading(form.word("panel", "categories"));
  for (const Category category : session.engine().categories()) form.row(category_row(form, session, category));
  return form.page();
}

}  // namespace knell::player
