// A target's place is the number of smaller ones. Counting them has no branch to mispredict, so
// for rows of the usual length it is several times faster than sorting by comparisons.
#include "graph/short_sort.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "graph/short_sort.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

bool sort_by_counting(Vertex* targets, float* weights, std::size_t count) {
  constexpr std::size_t longest = 128;
  if (count > longest) return false;
  const hn::CappedTag<Vertex, 8> d;
  const std::size_t lanes = hn::Lanes(d);
  std::array<Vertex, longest + 24> given;
  std::array<Vertex, longest + 24> places;
  // For so few, a loop of vectors starts sooner than the processor's string instructions.
  std::size_t copied = 0;
  for (; copied + lanes <= count; copied += lanes)
    hn::StoreU(hn::LoadU(d, targets + copied), d, &given[copied]);
  for (std::size_t k = 0; k < 3; ++k) hn::StoreU(hn::Zero(d), d, &given[copied + k * lanes]);
  for (std::size_t k = 0; k < lanes; ++k)
    given[copied + k] = targets[std::min(copied + k, count - 1)];
  for (std::size_t i = 0; i < count; i += 3 * lanes) {
    hn::Vec<decltype(d)> values[3];
    hn::Vec<decltype(d)> smaller[3];
    for (std::size_t k = 0; k < 3; ++k) {
      values[k] = hn::LoadU(d, &given[i + k * lanes]);
      smaller[k] = hn::Zero(d);
    }
    for (std::size_t j = 0; j < count; ++j) {
      const auto other = hn::Set(d, given[j]);
      for (std::size_t k = 0; k < 3; ++k) {
        smaller[k] = hn::Sub(smaller[k], hn::VecFromMask(d, hn::Lt(other, values[k])));
      }
    }
    for (std::size_t k = 0; k < 3; ++k) hn::StoreU(smaller[k], d, &places[i + k * lanes]);
  }
  std::size_t sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += places[i];
  if (2 * sum != count * (count - 1)) return false;
  for (std::size_t i = 0; i < count; ++i) targets[places[i]] = given[i];
  if (weights == nullptr) return true;
  std::array<float, longest> given_weights;
  std::copy_n(weights, count, given_weights.begin());
  for (std::size_t i = 0; i < count; ++i) weights[places[i]] = given_weights[i];
  return true;
}

}  // namespace corrmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace corrmatch {
HWY_EXPORT(sort_by_counting);

bool sort_if_short(std::span<Vertex> targets, float* weights) {
  return targets.size() < 2 ||
         HWY_DYNAMIC_DISPATCH(sort_by_counting)(targets.data(), weights, targets.size());
}

}  // namespace corrmatch
#endif
