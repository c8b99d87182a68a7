#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace corrmatch {

/// An immutable array whose copies share one storage: a vector, or memory that several ranks map.
template <class T>
class Array {
 public:
  using value_type = T;

  Array() = default;
  Array(std::vector<T>&& values) {
    auto owner = std::make_shared<const std::vector<T>>(std::move(values));
    view_ = *owner;
    owner_ = std::move(owner);
  }
  /// Views memory that `owner` keeps alive.
  Array(std::span<const T> view, std::shared_ptr<const void> owner)
      : view_(view), owner_(std::move(owner)) {}

  const T& operator[](std::size_t i) const { return view_[i]; }
  const T* data() const { return view_.data(); }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size(); }
  std::size_t size() const { return view_.size(); }
  bool empty() const { return view_.empty(); }

 private:
  std::span<const T> view_;
  std::shared_ptr<const void> owner_;
};

}  // namespace corrmatch
