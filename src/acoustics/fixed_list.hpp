#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace knell::acoustics {

/// A short list that never allocates.
template <class T, std::size_t Capacity>
class FixedList {
 public:
  T* begin() { return items_.data(); }
  T* end() { return begin() + size_; }
  const T* begin() const { return items_.data(); }
  const T* end() const { return begin() + size_; }
  T& operator[](std::size_t index) { return items_[index]; }
  const T& operator[](std::size_t index) const { return items_[index]; }
  T& back() { return items_[size_ - 1]; }
  const T& back() const { return items_[size_ - 1]; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == Capacity; }

  void clear() { size_ = 0; }
  /// False, with no change, if the list is full.
  bool push_back(const T& item) {
    if (full()) return false;
    items_[size_++] = item;
    return true;
  }
  bool insert(std::size_t index, const T& item) {
    if (!push_back(item)) return false;
    std::rotate(begin() + index, end() - 1, end());
    return true;
  }
  void erase(std::size_t index, std::size_t count = 1) {
    std::move(begin() + index + count, end(), begin() + index);
    size_ -= static_cast<std::uint32_t>(count);
  }
  template <class Predicate>
  void erase_if(Predicate predicate) {
    size_ = static_cast<std::uint32_t>(std::remove_if(begin(), end(), predicate) - begin());
  }
  /// Stable, and quick for so few items.
  template <class Key>
  void sort_by(Key key) {
    for (std::size_t i = 1; i < size_; ++i) {
      const T item = items_[i];
      std::size_t place = i;
      for (; place > 0 && key(item) < key(items_[place - 1]); --place) items_[place] = items_[place - 1];
      items_[place] = item;
    }
  }

 private:
  std::uint32_t size_ = 0;
  std::array<T, Capacity> items_{};
};

}  // namespace knell::acoustics
