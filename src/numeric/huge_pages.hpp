// Memory that is read at random, in pages so large that their addresses stay in cache.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace corrmatch::numeric {

/// Aligned to a cache line, and from `least_huge` bytes to huge pages. `std::free` frees it.
inline void* allocate_pages(std::size_t bytes, std::size_t least_huge) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t unit = bytes >= least_huge ? huge_page : cache_line;
  bytes = (std::max<std::size_t>(bytes, 1) + unit - 1) / unit * unit;
  void* memory = std::aligned_alloc(unit, bytes);
  if (memory == nullptr) throw std::bad_alloc();
  if (unit == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

template <class T>
struct PageAllocator {
  using value_type = T;
  T* allocate(std::size_t count) {
    return static_cast<T*>(allocate_pages(count * sizeof(T), std::size_t{1} << 19));
  }
  void deallocate(T* memory, std::size_t /*count*/) { std::free(memory); }
  bool operator==(const PageAllocator&) const = default;
};

}  // namespace corrmatch::numeric
