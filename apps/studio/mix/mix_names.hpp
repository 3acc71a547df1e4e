#pragma once

#include <QStringList>
#include <cstdint>
#include <string>
#include <vector>

#include "window/workspace.hpp"

/// The names that a mix gives, and the files that use them.
namespace knell::studio {

struct MixName {
  enum Kind : std::uint8_t { bus, material } kind;
  std::string text;  ///< A bus's stands for those under it too.
};

/// The values in a sound, scene or mix that hold the name, in the file's order.
std::vector<Place> places_naming(Document& document, const MixName& name);
/// The project's sounds and scenes that go by that mix and hold the name, counting their unsaved edits.
QStringList files_naming(const Workspace& workspace, const Document& mix, const MixName& name);
/// A mix's or its user's text with `name` changed to `to`.
QByteArray with_name_changed(const QByteArray& text, const MixName& name, const std::string& to);
/// Changes it in the mix and in those files, on disk and where they are open, as one entry in the mix's history.
void change_name(Workspace& workspace, Document& mix, const MixName& name, const std::string& to);

}  // namespace knell::studio
