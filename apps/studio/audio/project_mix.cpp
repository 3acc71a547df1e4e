#include "audio/project_mix.hpp"

#include <QDeadlineTimer>
#include <algorithm>
#include <map>
#include <mutex>

#include "document/paths.hpp"
#include "knell/mix_file.hpp"

namespace knell::studio {
namespace {

struct KnownMixes {
  struct Search {
    QString file;
    QDeadlineTimer again;  ///< Searching lists every folder above, which is too slow to do for each thumbnail.
  };
  struct Loaded {
    std::shared_ptr<const ProjectMix> mix;
    FileStamp stamp;
    bool is_edited = false;
  };

  std::mutex mutex;
  std::map<QString, Search> by_folder;
  std::map<QString, Loaded> by_file;
};

KnownMixes& known_mixes() {
  static KnownMixes known;
  return known;
}

std::shared_ptr<const ProjectMix> with_materials(const Mix& mix) {
  auto whole = std::make_shared<ProjectMix>(ProjectMix{mix});
  for (const MaterialDesc& material : mix.materials) whole->materials.set(material);
  return whole;
}

void add_subtree(const std::vector<Category>& all, const Category& top, std::vector<Category>& tree) {
  tree.push_back(top);
  for (const Category& each : all) {
    if (each != top && each.parent() == top) add_subtree(all, each, tree);
  }
}

}  // namespace

std::shared_ptr<const ProjectMix> project_mix(const QString& folder) {
  KnownMixes& known = known_mixes();
  const std::scoped_lock lock{known.mutex};
  KnownMixes::Search& search = known.by_folder[folder];
  if (search.again.hasExpired()) {
    const Result<std::filesystem::path> found = nearest_mix_file(to_path(folder));
    search = {found ? path_to_qt(*found) : QString{}, QDeadlineTimer{1000}};
  }
  KnownMixes::Loaded& loaded = known.by_file[search.file];
  const FileStamp stamp = FileStamp::of(to_path(search.file));
  if (!loaded.mix || (!loaded.is_edited && stamp != loaded.stamp)) {
    const Result<Mix> mix = search.file.isEmpty() ? Result<Mix>{Mix{}} : load_mix(to_path(search.file));
    loaded = {with_materials(mix ? *mix : Mix{}), stamp};
  }
  return loaded.mix;
}

void set_edited_mix(const QString& file, const std::optional<Mix>& mix) {
  KnownMixes& known = known_mixes();
  const std::scoped_lock lock{known.mutex};
  known.by_folder.clear();  // The file may be new.
  known.by_file[file] = {mix ? with_materials(*mix) : nullptr, {}, mix.has_value()};
}

std::vector<Category> category_tree(const Mix& mix) {
  std::vector<Category> all{Category::master}, tree;
  const auto add = [&all](Category category) {
    for (; std::ranges::count(all, category) == 0; category = category.parent()) all.push_back(category);
  };
  std::ranges::for_each(built_in_categories, add);
  for (const Mix::Entry& entry : mix.categories) add(entry.category);
  add_subtree(all, Category::master, tree);
  return tree;
}

}  // namespace knell::studio
