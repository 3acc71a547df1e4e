#include "support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

namespace knell::test {

std::filesystem::path corpus_path(std::string_view relative) {
  const char* folder = std::getenv("KNELL_CORPUS");
  return folder != nullptr && *folder != '\0' ? std::filesystem::path{folder} / relative : std::filesystem::path{};
}

TempFolder::TempFolder() {
  std::random_device random;
  do {
    path_ = std::filesystem::temp_directory_path() / ("knell-test-" + std::to_string(random()));
  } while (!std::filesystem::create_directory(path_));
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(const std::filesystem::path& name, std::string_view bytes) const {
  auto file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream{file, std::ios::binary} << bytes;
  return file;
}

std::string file_contents(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream{path, std::ios::binary}.rdbuf();
  return bytes.str();
}

}  // namespace knell::test
