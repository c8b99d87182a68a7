// Values as bytes, for ranks to exchange.
#pragma once

#include <cstring>
#include <type_traits>

#include "corrmatch/communicator.hpp"
#include "corrmatch/result.hpp"

namespace corrmatch::search {

/// Lists the fields of each type that travels, for packing and for unpacking.
void fields(auto& each, CandidateRecord& r) {
  each(r.engine, r.variant, r.seeds, r.overlap, r.objective, r.standing, r.note, r.round, r.rank,
       r.seconds, r.finished_at);
}
void fields(auto& each, Evidence& e) { each(e.name, e.value, e.text); }
void fields(auto& each, Judgement& j) {
  each(j.verdict, j.rho, j.lost_a, j.lost_b, j.evidence, j.advice);
}

/// Writes values to bytes, or reads them back in the same order. All ranks run the same program.
class Archive {
 public:
  Archive() = default;
  explicit Archive(Communicator::Bytes bytes) : bytes_(std::move(bytes)), reading_(true) {}

  Communicator::Bytes& bytes() { return bytes_; }
  void operator()(auto&... values) { (transfer(values), ...); }

 private:
  template <class T>
  void transfer(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      if (!reading_) bytes_.resize(position_ + sizeof value);
      void* place = bytes_.data() + position_;
      std::memcpy(reading_ ? &value : place, reading_ ? place : &value, sizeof value);
      position_ += sizeof value;
    } else if constexpr (requires { value.resize(0); }) {
      std::size_t size = value.size();
      transfer(size);
      value.resize(size);
      for (auto& element : value) transfer(element);
    } else {
      fields(*this, value);
    }
  }

  Communicator::Bytes bytes_;
  std::size_t position_ = 0;
  bool reading_ = false;
};

}  // namespace corrmatch::search
