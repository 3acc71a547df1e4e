#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <vector>

namespace knell::sofa {

/// A netCDF file in memory, which is what a SOFA file is. A failure throws an `Error` that does not name the file.
class NetcdfFile {
 public:
  struct Variable {
    std::vector<std::size_t> shape{};
    std::vector<float> values{};
  };

  /// `bytes` must outlive it.
  explicit NetcdfFile(std::string& bytes);
  ~NetcdfFile();
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;

  /// Empty if there is none.
  Variable variable(const char* name) const;
  /// Of a variable, or with null of the file. Empty if there is none.
  std::string attribute(const char* variable, const char* name) const;

 private:
  std::scoped_lock<std::mutex> lock_;  ///< netCDF is not safe for two threads at once.
  int id_ = 0;
};

}  // namespace knell::sofa
