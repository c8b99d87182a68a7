// Long attributes as unit vectors, whose products say how alike two vertices are.
#pragma once

#include "model/columns.hpp"

namespace corrmatch {

/// One number of an attribute that both graphs have.
struct Slice {
  const Attribute* a = nullptr;
  const Attribute* b = nullptr;
  std::int32_t index = 0;

  double at(Vertex place, Vertex size_a) const {
    return (place < size_a ? a->numbers_of(place) : b->numbers_of(place - size_a))[index];
  }
  std::string name() const;
};

struct Sizes {
  Vertex a = 0;
  Vertex b = 0;
  Vertex stand_ins = 0;
};

/// Columns that are mostly 0 count words, and others are standardised in each graph.
Vectors number_vectors(const std::vector<Slice>& slices, Sizes sizes);

/// Whether the texts are lists of words, such as titles or tags, and not names of categories.
bool is_bag_of_words(const Names& a, const Names& b);
Vectors word_vectors(const Names& a, const Names& b, Sizes sizes);

}  // namespace corrmatch
