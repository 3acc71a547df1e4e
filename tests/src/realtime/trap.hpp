#pragma once

namespace knell::test {

struct Trapped {
  int allocations = 0, frees = 0, locks = 0;
  friend bool operator==(const Trapped&, const Trapped&) = default;
};

/// Adds this thread's calls to the allocator and to mutexes into `counts`, while it lives.
class Trap {
 public:
  explicit Trap(Trapped& counts);
  ~Trap();
  Trap(const Trap&) = delete;
  Trap& operator=(const Trap&) = delete;
};

}  // namespace knell::test
