#pragma once

#include <QString>
#include <memory>
#include <optional>
#include <vector>

#include "knell/mix.hpp"

/// The mix whose categories and materials a folder's sounds can name. Any thread may call these.
namespace knell::studio {

struct ProjectMix {
  Mix mix{};
  MaterialTable materials{};  ///< The built-in ones too.
};

/// That of the nearest mix file from `folder` upward, as last edited. Empty if there is none, or it cannot load.
std::shared_ptr<const ProjectMix> project_mix(const QString& folder);
/// Puts an open mix in place of its file, until it is called with none.
void set_edited_mix(const QString& file, const std::optional<Mix>& mix);

/// The master, the built-in categories and the mix's own, each followed by its children.
std::vector<Category> category_tree(const Mix& mix);

}  // namespace knell::studio
