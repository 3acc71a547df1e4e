#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace knell::test {

/// A path under the folder that KNELL_CORPUS names, such as "corpus/audio". Empty if the variable is not set.
std::filesystem::path corpus_path(std::string_view relative = {});

#define KNELL_SKIP_WITHOUT_CORPUS() \
  if (::knell::test::corpus_path().empty()) GTEST_SKIP() << "KNELL_CORPUS is not set"

/// A fresh folder that is removed with all it holds.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
  /// Makes the file, and any folder above it.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::string file_contents(const std::filesystem::path& path);

}  // namespace knell::test
