#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace knell {

/// Keeps what the audio thread may still be using until it has moved on to a plan without it.
class Retired {
 public:
  /// Plans up to the last one published may point to `object`.
  void keep(std::shared_ptr<void> object) {
    if (object) objects_.push_back({std::move(object), published_});
  }
  /// The serial for the plan about to be published.
  std::uint64_t next_serial() { return ++published_; }
  void collect(std::uint64_t adopted) {
    std::erase_if(objects_, [&](const Entry& entry) { return entry.last_plan < adopted; });
  }

 private:
  struct Entry {
    std::shared_ptr<void> object;
    std::uint64_t last_plan;
  };
  std::vector<Entry> objects_;
  std::uint64_t published_ = 0;
};

}  // namespace knell
