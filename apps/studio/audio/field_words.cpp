#include "audio/field_words.hpp"

#include <QHash>
#include <QRegularExpression>
#include <QStringList>

#include "document/paths.hpp"
#include "knell/mix_table.hpp"
#include "knell/zzfx.hpp"

namespace knell::studio {
namespace {

QHash<QString, QString> field_labels() {
  QHash<QString, QString> labels{{"layers", "Layer"}, {"variations", "Variation"}, {"eq", "Band"}, {"duck", "Ducking"},
                                 {"file", "File"},    {"material", "Material"},    {"box", "Box"}, {"sphere", "Radius"},
                                 {"mass", "Mass"},    {"base", "Based on"}};
  const auto add = [&labels](const auto& row, const auto&...) { labels[to_qt(row.name)] = to_qt(row.label); };
  const BusSettings every_part{.eq = {EqBand{}}, .compressor = BusCompressor{}, .duck = {BusDucking{}}};
  for_each_number(every_part, add);
  add(ceiling_setting);
  for (const ZzfxParameter& parameter : zzfx_parameters()) add(parameter);
  for_each_setting(add);
  return labels;
}

}  // namespace

QString in_field_words(const Error& error) {
  static const QHash<QString, QString> labels = field_labels();
  static const QRegularExpression placed{R"(^(.*):\d+:\d+: ([\w.\[\]/]+): (.*)$)"}, step{R"(([\w/]+)(?:\[(\d+)\])?)"},
      key{R"re("(\w+)"|(?<![\w/.])([a-z]+_[a-z_]+)(?![\w/.]))re"};
  QString text = to_qt(error.message);
  const QRegularExpressionMatch parts = placed.match(text);
  QStringList fields;
  QString last;
  for (const QRegularExpressionMatch& each : step.globalMatch(parts.captured(2))) {
    last = each.captured(1);
    const QString number = each.captured(2).isEmpty() ? "" : ' ' + QString::number(each.captured(2).toInt() + 1);
    if (last != u"categories" && last != u"materials" && last != u"zzfx") fields << labels.value(last, last) + number;
  }
  if (!labels.contains(last)) return text;
  text = parts.captured(3);
  for (const QRegularExpressionMatch& each : key.globalMatch(parts.captured(3))) {
    text.replace(each.captured(), labels.value(each.captured(1) + each.captured(2), each.captured()));
  }
  return name_of_file(parts.captured(1)) + ": " + fields.join(", ") + ": " + text;
}

}  // namespace knell::studio
