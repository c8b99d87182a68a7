#include "model/columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <boost/math/special_functions/erf.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>
#include <unordered_map>

#include "control/poll.hpp"
#include "corrmatch/attributes.hpp"
#include "corrmatch/error.hpp"
#include "model/vectors.hpp"

namespace corrmatch {
namespace {

constexpr float gap = std::numeric_limits<float>::quiet_NaN();
/// More numbers than this are one vector, since each then has too little to learn from.
constexpr std::size_t most_scalars = 64;
/// Columns whose distributions are further apart are on two scales, and are ranked apart.
constexpr double same_scale = 0.15;

std::string folded(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

/// One attribute of both graphs.
struct Both {
  const Attribute* a;
  const Attribute* b;
};

/// The greatest difference between two distribution functions.
double distance(const std::vector<double>& first, const std::vector<double>& second) {
  const auto below = [](const std::vector<double>& sorted, double x) {
    return static_cast<double>(std::ranges::upper_bound(sorted, x) - sorted.begin()) /
           static_cast<double>(sorted.size());
  };
  double greatest = 0;
  for (std::size_t i = 0; i < first.size() && !second.empty(); i += first.size() / 256 + 1)
    greatest = std::max(greatest, std::abs(below(first, first[i]) - below(second, first[i])));
  return greatest;
}

float normal_score(double share) {
  using Quick = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return static_cast<float>(std::numbers::sqrt2 * boost::math::erf_inv(2 * share - 1, Quick()));
}

class Encoder {
 public:
  Encoder(Columns& columns, Vertex size_b) : out_(columns), size_b_(size_b) {}

  void categories(std::size_t column, Both both) {
    const Codes codes = code_values(std::array{both.a, both.b}, std::array{out_.size_a, size_b_});
    std::vector<Vertex> counts(codes.size());
    Vertex known = 0;
    for (const std::int32_t code : std::span(codes).subspan(out_.size_a)) {
      if (code == no_code) continue;
      ++known;
      if (counts[code]++ == 0) ++out_.columns[column].distinct;
    }
    for (Vertex place = 0; place < std::ssize(codes); ++place) {
      // A value that B lacks favours nobody there.
      if (codes[place] == no_code || counts[codes[place]] == 0) continue;
      // The floats from 1 on, in their order, so that any code has one of its own.
      constexpr auto one = std::bit_cast<std::int32_t>(1.0F);
      set(place, column, std::bit_cast<float>(one + codes[place]), known, counts[codes[place]]);
    }
  }

  void numbers(std::size_t column, Slice slice) {
    std::vector<Entry> entries;
    entries.reserve(out_.size_a + size_b_);
    for (Vertex place = 0; place < out_.size_a + size_b_; ++place) {
      const double value = slice.at(place, out_.size_a);
      if (!std::isnan(value)) entries.push_back({value + 0.0, place});
    }
    boost::sort::pdqsort_branchless(entries.begin(), entries.end(), [](Entry first, Entry second) {
      return first.value < second.value;
    });
    if (on_one_scale(entries)) return rank(column, entries);
    const auto of_b =
        std::stable_partition(entries.begin(), entries.end(), [&](Entry e) { return !in_b(e); });
    rank(column, {entries.begin(), of_b});
    rank(column, {of_b, entries.end()});
  }

 private:
  struct Entry {
    double value;
    Vertex place;
  };

  bool in_b(Entry entry) const { return entry.place >= out_.size_a; }

  void set(Vertex place, std::size_t column, float value, std::ptrdiff_t all,
           std::ptrdiff_t equal) {
    out_.values[place * out_.stride + column] = value;
    out_.rarities[place * out_.stride + column] =
        static_cast<float>(all) / static_cast<float>(equal);
  }

  /// A part of a network may well have other values than the whole, but then they recur there.
  bool on_one_scale(const std::vector<Entry>& entries) const {
    std::array<std::vector<double>, 2> sides;
    double distinct = 0;
    double shared = 0;
    for (const Entry entry : entries) sides.at(in_b(entry) ? 1 : 0).push_back(entry.value);
    const auto& [a, b] = sides;
    if (distance(a, b) < same_scale + 2 / std::sqrt(a.size() + 1)) return true;
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (i > 0 && a[i] == a[i - 1]) continue;
      ++distinct;
      shared += std::ranges::binary_search(b, a[i]) ? 1 : 0;
    }
    return shared > 0.7 * distinct;
  }

  void rank(std::size_t column, std::span<const Entry> sorted) {
    const auto is_of_b = [&](Entry entry) { return in_b(entry); };
    const std::ptrdiff_t of_b = std::ranges::count_if(sorted, is_of_b);
    for (std::size_t first = 0, last = 0; first < sorted.size(); first = last) {
      while (last < sorted.size() && sorted[last].value == sorted[first].value) ++last;
      const auto equal = sorted.subspan(first, last - first);
      const float score =
          normal_score(static_cast<double>(first + last) / 2 / static_cast<double>(sorted.size()));
      const std::ptrdiff_t count =
          of_b > 0 ? std::ranges::count_if(equal, is_of_b) : std::ssize(equal);
      out_.columns[column].distinct += count > 0 && of_b > 0 ? 1 : 0;
      for (const Entry entry : equal) {
        set(entry.place, column, score, of_b > 0 ? of_b : std::ssize(sorted),
            std::max<std::ptrdiff_t>(count, 1));
      }
    }
  }

  Columns& out_;
  Vertex size_b_;  ///< Without the stand-ins.
};

class Builder {
 public:
  Builder(const Graph& a, const Graph& b, bool swapped) : a_(a), b_(b), swapped_(swapped) {}

  Columns build(const Settings& settings) && {
    out_.size_a = a_.size();
    constrain(settings.same);
    out_.size_b = b_.size() + out_.stand_ins();
    for (const Both both : evidence(settings)) sort_in(both);
    const Attribute names_a = settings.shared_names ? names_of(a_) : Attribute{};
    const Attribute names_b = settings.shared_names ? names_of(b_) : Attribute{};
    if (settings.shared_names) categories_.push_back({&names_a, &names_b});
    if (numbers_.size() > most_scalars) {
      const std::string name = numbers_.front().name() + " to " + numbers_.back().name();
      add_vectors(name, number_vectors(std::exchange(numbers_, {}), sizes()));
    }
    encode();
    if (settings.shared_names) out_.columns[out_.scalars - 1].is_names = true;
    return std::move(out_);
  }

 private:
  Sizes sizes() const { return {a_.size(), b_.size(), out_.stand_ins()}; }
  const char* label(const Graph& graph) const { return (&graph == &a_) != swapped_ ? "A" : "B"; }

  const Attribute* required(const Graph& graph, const std::string& name, const char* option) const {
    if (const Attribute* found = attribute_named(graph, name)) return found;
    constexpr std::size_t most_listed = 20;
    std::vector<std::string> names;
    for (const Attribute& each : graph.attributes) {
      if (names.size() < most_listed) names.push_back(each.name);
    }
    throw InputError(fmt::format("{}: graph {} has no vertex attribute '{}'. {}", option,
                                 label(graph), name,
                                 names.empty() ? "It has none; --vertices gives it a table of them"
                                               : fmt::format("It has {}", fmt::join(names, ", "))));
  }

  void constrain(const std::vector<std::string>& names) {
    std::vector<Codes> codes;
    for (const std::string& name : names) {
      const std::array both{required(a_, name, "--same"), required(b_, name, "--same")};
      constrained_.push_back(both[0]);
      const Codes& all = codes.emplace_back(code_values(both, std::array{a_.size(), b_.size()}));
      // Codes are given in order, so those of A are the least.
      const std::int32_t last = *std::max_element(all.begin(), all.begin() + a_.size());
      const std::span of_b(all.begin() + a_.size(), all.end());
      const auto is_shared = [&](std::int32_t code) { return code != no_code && code <= last; };
      if (std::ranges::none_of(of_b, is_shared)) {
        throw InputError(fmt::format("--same: the graphs have no value of '{}' in common", name));
      }
    }
    if (!codes.empty()) out_.constraint.emplace(a_.size(), b_.size(), codes);
  }

  std::vector<Both> evidence(const Settings& settings) {
    std::vector<Both> chosen;
    const auto choose = [&](Both both) {
      if (std::ranges::count(constrained_, both.a) + std::ranges::count(chosen, both.a, &Both::a) ==
          0)
        chosen.push_back(both);
    };
    for (const std::string& name : settings.attributes)
      choose({required(a_, name, "--attributes"), required(b_, name, "--attributes")});
    if (!settings.attributes.empty()) return chosen;
    for (const auto& [graph, other] : {std::pair(&a_, &b_), {&b_, &a_}}) {
      std::vector<std::string_view> lone;
      for (const Attribute& own : graph->attributes) {
        const Attribute* partner = own.evidence ? attribute_named(*other, own.name) : nullptr;
        if (own.evidence && partner == nullptr) lone.push_back(own.name);
        if (partner != nullptr) choose(graph == &a_ ? Both{&own, partner} : Both{partner, &own});
      }
      if (lone.empty()) continue;
      out_.notes.push_back(fmt::format(
          "Only {} has the vertex attribute '{}'{}, so it is no evidence.", label(*graph), lone[0],
          lone.size() > 1 ? fmt::format(" and {} more", lone.size() - 1) : ""));
    }
    return chosen;
  }

  void sort_in(Both both) {
    const auto [a, b] = both;
    if (a->is_text() && b->is_text() && is_bag_of_words(a->texts, b->texts))
      return add_vectors(a->name, word_vectors(a->texts, b->texts, sizes()));
    if (a->is_text() || b->is_text()) return categories_.push_back(both);
    if (a->width != b->width) {
      throw InputError(fmt::format("the vertex attribute '{}' has {} numbers in {} and {} in {}",
                                   a->name, a->width, label(a_), b->width, label(b_)));
    }
    std::vector<Slice> slices(a->width);
    for (std::int32_t k = 0; k < a->width; ++k) slices[k] = {a, b, k};
    if (slices.size() > most_scalars) return add_vectors(a->name, number_vectors(slices, sizes()));
    numbers_.insert(numbers_.end(), slices.begin(), slices.end());
  }

  void add_vectors(const std::string& name, Vectors vectors) {
    out_.columns.push_back({name, Column::vector, false, b_.size()});
    out_.vectors.push_back(std::move(vectors));
  }

  void encode() {
    std::vector<Column> scalars;
    for (const Slice slice : numbers_) scalars.push_back({slice.name(), Column::number});
    for (const Both both : categories_) scalars.push_back({both.a->name, Column::category});
    out_.columns.insert(out_.columns.begin(), scalars.begin(), scalars.end());
    out_.scalars = scalars.size();
    out_.stride = (out_.scalars + Columns::lanes - 1) / Columns::lanes * Columns::lanes;
    out_.values.assign((out_.size_a + out_.size_b) * out_.stride, gap);
    out_.rarities.assign(out_.values.size(), 1);
    Encoder encoder(out_, b_.size());
    for (std::size_t k = 0; k < out_.scalars; ++k) {
      poll();
      k < numbers_.size() ? encoder.numbers(k, numbers_[k])
                          : encoder.categories(k, categories_[k - numbers_.size()]);
    }
  }

  const Graph& a_;
  const Graph& b_;
  bool swapped_;
  Columns out_;
  std::vector<const Attribute*> constrained_;  ///< Of A.
  std::vector<Slice> numbers_;
  std::vector<Both> categories_;
};

/// The same bytes for a number and for its text. Empty for a gap.
std::string value_key(const Attribute& attribute, Vertex u, bool read_numbers) {
  const auto bytes = [](std::span<const double> numbers) {
    std::string key;
    if (std::ranges::all_of(numbers, [](double x) { return std::isnan(x); })) return key;
    for (const double x : numbers) {
      const auto chars = std::bit_cast<std::array<char, sizeof x>>(std::isnan(x) ? gap : x + 0.0);
      key.append(chars.data(), chars.size());
    }
    return key + '\0';
  };
  if (!attribute.is_text()) return bytes(attribute.numbers_of(u));
  const std::string_view text = attribute.texts[u];
  double number = 0;
  if (!read_numbers || text.empty()) return std::string(text);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_number = error == std::errc{} && end == text.data() + text.size();
  return is_number ? bytes({&number, 1}) : std::string(text);
}

}  // namespace

const Attribute* attribute_named(const Graph& graph, std::string_view name) {
  if (const Attribute* exact = find_attribute(graph, name)) return exact;
  const auto found = std::ranges::find(graph.attributes, folded(name),
                                       [](const Attribute& each) { return folded(each.name); });
  return found == graph.attributes.end() ? nullptr : &*found;
}

Codes code_values(std::span<const Attribute* const> attributes, std::span<const Vertex> sizes) {
  const bool mixed = !std::ranges::all_of(attributes, &Attribute::is_text);
  std::unordered_map<std::string, std::int32_t> numbers;
  Codes codes;
  for (std::size_t k = 0; k < attributes.size(); ++k) {
    for (Vertex u = 0; u < sizes[k]; ++u) {
      poll_at(u);
      std::string key = value_key(*attributes[k], u, mixed);
      codes.push_back(key.empty()
                          ? no_code
                          : numbers.try_emplace(std::move(key), numbers.size()).first->second);
    }
  }
  return codes;
}

Attribute names_of(const Graph& graph) {
  constexpr const char* title = "the names";
  if (!graph.names.empty()) return {.name = title, .texts = graph.names};
  std::vector<std::string> numbers(graph.size());
  for (Vertex u = 0; u < graph.size(); ++u) numbers[u] = graph.name(u);
  return text_attribute(title, numbers);
}

std::shared_ptr<const Columns> make_columns(const Graph& a, const Graph& b, bool swapped,
                                            const Settings& settings) {
  const auto offers = [](const Graph& graph) {
    return std::ranges::any_of(graph.attributes, &Attribute::evidence);
  };
  if (!offers(a) && !offers(b) && settings.attributes.empty() && settings.same.empty() &&
      !settings.shared_names)
    return nullptr;
  return std::make_shared<Columns>(Builder(a, b, swapped).build(settings));
}

}  // namespace corrmatch
