// The one way to pack a message. All ranks run the same program, so plain values go as they lie in
// memory. Any other struct lists its members in a function `fields(each, value)` of its namespace.
#pragma once

#include <cstring>
#include <type_traits>

#include "corrmatch/result.hpp"
#include "parallel/collective.hpp"

namespace corrmatch {

void fields(auto& each, CandidateRecord& r) {
  each(r.engine, r.variant, r.seeds, r.overlap, r.objective, r.standing, r.note, r.round, r.rank,
       r.seconds, r.finished_at);
}
void fields(auto& each, Unfinished& u) { each(u.candidate, u.figures, u.matching, u.draws); }
void fields(auto& each, Evidence& e) { each(e.name, e.value, e.text); }
void fields(auto& each, AttributeFit& a) { each(a.name, a.agreement, a.nats); }
void fields(auto& each, Judgement& j) {
  each(j.verdict, j.rho, j.lost_a, j.lost_b, j.evidence, j.advice, j.rival, j.doubtful_seeds);
}

}  // namespace corrmatch

namespace corrmatch::parallel {

/// Writes values to bytes, or reads them back in the same order.
class Message {
 public:
  Message() = default;
  explicit Message(Communicator::Bytes bytes) : bytes_(std::move(bytes)), reading_(true) {}

  Communicator::Bytes& bytes() { return bytes_; }
  void operator()(auto&... values) { (transfer(values), ...); }

 private:
  void copy(void* data, std::size_t size) {
    if (size == 0) return;
    if (!reading_) bytes_.resize(position_ + size);
    void* place = bytes_.data() + position_;
    std::memcpy(reading_ ? data : place, reading_ ? place : data, size);
    position_ += size;
  }

  template <class T>
  void transfer(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      copy(&value, sizeof value);
    } else if constexpr (requires { value.resize(0); }) {
      std::size_t size = value.size();
      transfer(size);
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        copy(value.data(), size * sizeof(typename T::value_type));
      } else {
        for (auto& element : value) transfer(element);
      }
    } else {
      fields(*this, value);
    }
  }

  Communicator::Bytes bytes_;
  std::size_t position_ = 0;
  bool reading_ = false;
};

/// Replaces the values with those of rank 0.
void broadcast(Communicator& communicator, auto&... values) {
  if (communicator.size() == 1) return;
  Message sent;
  if (communicator.rank() == 0) sent(values...);
  broadcast_sequence(communicator, sent.bytes());
  if (communicator.rank() != 0) Message(std::move(sent.bytes()))(values...);
}

/// Every rank's value, in the order of the ranks.
template <class T>
std::vector<T> all_gather(Communicator& communicator, T mine) {
  Message sent;
  sent(mine);
  std::vector<T> all;
  for (auto& bytes : communicator.all_gather(sent.bytes())) {
    Message(std::move(bytes))(all.emplace_back());
  }
  return all;
}

}  // namespace corrmatch::parallel
