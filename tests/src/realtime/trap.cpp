#include "src/realtime/trap.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <cstddef>

namespace {

thread_local knell::test::Trapped* trapped = nullptr;

template <class Function>
Function* next_definition(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

void count(int knell::test::Trapped::* what) {
  if (trapped != nullptr) ++(trapped->*what);
}

}  // namespace

namespace knell::test {

Trap::Trap(Trapped& counts) { trapped = &counts; }
Trap::~Trap() { trapped = nullptr; }

}  // namespace knell::test

// These stand in for glibc's own, which operator new and std::mutex call too.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t items, std::size_t size);
void* __libc_realloc(void* memory, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* memory);

void* malloc(std::size_t size) noexcept {
  count(&knell::test::Trapped::allocations);
  return __libc_malloc(size);
}

void* calloc(std::size_t items, std::size_t size) noexcept {
  count(&knell::test::Trapped::allocations);
  return __libc_calloc(items, size);
}

void* realloc(void* memory, std::size_t size) noexcept {
  count(&knell::test::Trapped::allocations);
  return __libc_realloc(memory, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  count(&knell::test::Trapped::allocations);
  return __libc_memalign(alignment, size);
}

void free(void* memory) noexcept {
  if (memory != nullptr) count(&knell::test::Trapped::frees);
  __libc_free(memory);
}

int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  static auto* const real = next_definition<int(pthread_mutex_t*)>("pthread_mutex_lock");
  count(&knell::test::Trapped::locks);
  return real(mutex);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
