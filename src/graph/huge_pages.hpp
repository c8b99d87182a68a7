// Huge pages make a large array cheaper to fill and to probe.
#pragma once

#include <sys/mman.h>

#include <memory>
#include <vector>

namespace corrmatch {

/// Asks the system for them, before the memory is first touched.
inline void prefer_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
}

template <class T>
void reserve_huge(std::vector<T>& values, std::size_t count) {
  values.reserve(count);
  prefer_huge_pages(values.data(), count * sizeof(T));
}

template <class T>
std::vector<T> huge_vector(std::size_t count, const T& value = {}) {
  std::vector<T> values;
  reserve_huge(values, count);
  values.resize(count, value);
  return values;
}

}  // namespace corrmatch
