#include "model/vectors.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "control/poll.hpp"
#include "graph/random.hpp"

namespace corrmatch {
namespace {

/// Words are hashed into this many numbers, which adds noise of 0.044 to a cosine,
constexpr std::size_t widest_sketch = 512;
/// or into fewer, down to this many, so that all vertices have no more numbers than the next.
constexpr std::size_t narrowest_sketch = 64;
constexpr std::size_t sketched_numbers = 100'000'000;
constexpr int sampled_pairs = 2000;

Vectors zero_vectors(std::size_t width, Sizes sizes) {
  Vectors vectors;
  vectors.width = (width + Columns::lanes - 1) / Columns::lanes * Columns::lanes;
  vectors.entries.resize((sizes.a + sizes.b + sizes.stand_ins) * vectors.width);
  return vectors;
}

Vectors normalised(Vectors vectors, Sizes sizes) {
  const auto product = [&](const float* x, const float* y) {
    return std::inner_product(x, x + vectors.width, y, 0.0F);
  };
  for (std::size_t at = 0; at < vectors.entries.size(); at += vectors.width) {
    const std::span row(vectors.entries.data() + at, vectors.width);
    const float length = std::sqrt(product(row.data(), row.data()));
    for (float& x : row) x = length > 0 ? x / length : std::numeric_limits<float>::quiet_NaN();
  }
  Random random(0, 0);
  double count = 1e-9;
  double sum = 0;
  double squares = 0;
  for (int sample = 0; sample < sampled_pairs; ++sample) {
    const float* first = vectors.of(random.below(sizes.a));
    const double cosine = product(first, vectors.of(sizes.a + random.below(sizes.b)));
    if (std::isnan(cosine)) continue;
    ++count;
    sum += cosine;
    squares += cosine * cosine;
  }
  vectors.usual_cosine = static_cast<float>(sum / count);
  vectors.cosine_deviation =
      static_cast<float>(std::sqrt(std::max(squares / count - std::pow(sum / count, 2), 1e-4)));
  return vectors;
}

/// `words(place, emit)` calls `emit(word, count)`, with words numbered below `vocabulary`. A word
/// weighs more the rarer it is, and nothing unless both graphs have it.
Vectors sketched(std::size_t vocabulary, Sizes sizes, const auto& words) {
  const Vertex places = sizes.a + sizes.b;
  std::vector<std::array<Vertex, 2>> users(vocabulary);
  for (Vertex place = 0; place < places; ++place) {
    poll_at(place);
    words(place, [&](std::size_t word, double) { ++users[word][place < sizes.a ? 0 : 1]; });
  }
  const std::size_t room = std::clamp(sketched_numbers / places, narrowest_sketch, widest_sketch);
  Vectors vectors = zero_vectors(std::min(vocabulary, room), sizes);
  for (Vertex place = 0; place < places; ++place) {
    poll_at(place);
    words(place, [&](std::size_t word, double count) {
      const auto [in_a, in_b] = users[word];
      if (in_a == 0 || in_b == 0) return;
      const double weight =
          std::sqrt(count) * std::log1p(static_cast<double>(places) / (in_a + in_b));
      vectors.entries[place * vectors.width + word % vectors.width] +=
          static_cast<float>(scramble(word) % 2 == 0 ? weight : -weight);
    });
  }
  return normalised(std::move(vectors), sizes);
}

void for_each_word(std::string_view text, const auto& visit) {
  constexpr std::string_view between = " \t\n,;|[]()\"'";
  for (std::size_t at = text.find_first_not_of(between); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(between, at);
    visit(text.substr(at, end - at));
    at = text.find_first_not_of(between, end);
  }
}

}  // namespace

std::string Slice::name() const {
  return a->width == 1 ? a->name : a->name + '[' + std::to_string(index) + ']';
}

Vectors number_vectors(const std::vector<Slice>& slices, Sizes sizes) {
  constexpr double least_zeros = 0.75;
  struct Moments {
    double count = 1e-9;
    double sum = 0;
    double squares = 0;
  };
  const Vertex places = sizes.a + sizes.b;
  std::vector<std::array<Moments, 2>> moments(slices.size());
  double zeros = 0;
  bool signs = false;
  for (Vertex place = 0; place < places; ++place) {
    poll_at(place);
    for (std::size_t k = 0; k < slices.size(); ++k) {
      const double x = slices[k].at(place, sizes.a);
      zeros += x > 0 ? 0 : 1;
      if (std::isnan(x)) continue;
      signs = signs || x < 0;
      Moments& own = moments[k][place < sizes.a ? 0 : 1];
      own = {own.count + 1, own.sum + x, own.squares + x * x};
    }
  }
  if (!signs && zeros > least_zeros * places * static_cast<double>(slices.size())) {
    return sketched(slices.size(), sizes, [&](Vertex place, const auto& emit) {
      for (std::size_t k = 0; k < slices.size(); ++k) {
        if (const double x = slices[k].at(place, sizes.a); x > 0) emit(k, x);
      }
    });
  }
  // One wild value must not turn a whole vector.
  constexpr double most_deviations = 5;
  Vectors vectors = zero_vectors(slices.size(), sizes);
  for (Vertex place = 0; place < places; ++place) {
    poll_at(place);
    for (std::size_t k = 0; k < slices.size(); ++k) {
      const auto [count, sum, squares] = moments[k][place < sizes.a ? 0 : 1];
      const double mean = sum / count;
      const double z =
          (slices[k].at(place, sizes.a) - mean) / std::sqrt(squares / count - mean * mean);
      if (std::isfinite(z)) {
        vectors.entries[place * vectors.width + k] =
            static_cast<float>(std::clamp(z, -most_deviations, most_deviations));
      }
    }
  }
  return normalised(std::move(vectors), sizes);
}

bool is_bag_of_words(const Names& a, const Names& b) {
  constexpr double least_words = 2.5;
  constexpr std::size_t sampled_texts = 1000;
  std::unordered_set<std::string_view> distinct;
  double texts = 0;
  double words = 0;
  for (const Names* names : {&a, &b}) {
    const std::size_t size = names->offsets.size() - 1;
    for (std::size_t u = 0; u < size; u += size / sampled_texts + 1) {
      const std::string_view text = (*names)[static_cast<Vertex>(u)];
      if (text.empty()) continue;
      ++texts;
      distinct.insert(text);
      for_each_word(text, [&](std::string_view) { ++words; });
    }
  }
  return words > least_words * texts && 4 * static_cast<double>(distinct.size()) > texts;
}

Vectors word_vectors(const Names& a, const Names& b, Sizes sizes) {
  std::unordered_map<std::string, std::size_t> numbers;
  std::vector<std::vector<std::size_t>> bags(sizes.a + sizes.b);
  for (Vertex place = 0; place < std::ssize(bags); ++place) {
    poll_at(place);
    std::string text(place < sizes.a ? a[place] : b[place - sizes.a]);
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    for_each_word(text, [&](std::string_view word) {
      bags[place].push_back(numbers.try_emplace(std::string(word), numbers.size()).first->second);
    });
  }
  return sketched(numbers.size(), sizes, [&](Vertex place, const auto& emit) {
    for (const std::size_t word : bags[place]) emit(word, 1);
  });
}

}  // namespace corrmatch
