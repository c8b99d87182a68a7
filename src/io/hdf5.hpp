// The part of HDF5 that we use: groups, one-dimensional datasets and scalar attributes. Handles
// free themselves, files are never locked, and every error is an `InputError` that names the file
// and the item. HDF5 is not thread-safe, so `write_file` and `read_file` run one at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace corrmatch::io::hdf5 {

/// A number `T` is char, int8, uint8, int32, uint32, int64, uint64, float or double. HDF5 converts
/// between them on reading.
class Group {
 public:
  /// Takes ownership of an open group or file.
  Group(std::int64_t id, std::string file);

  Group create_group(const std::string& name) const;
  Group group(const std::string& name) const;
  /// Whether there is a group or a dataset of this name.
  bool has(const std::string& name) const;

  template <class T>
  void write_numbers(const std::string& name, std::span<const T> values) const;
  /// Any contiguous container of numbers.
  template <class Values>
  void write(const std::string& name, const Values& values) const {
    write_numbers<typename Values::value_type>(name, {values.data(), values.size()});
  }
  template <class T>
  std::vector<T> read(const std::string& name) const;

  void write_strings(const std::string& name, const std::vector<std::string>& values) const;
  std::vector<std::string> read_strings(const std::string& name) const;

  bool has_attribute(const std::string& name) const;
  void set_integer(const std::string& name, std::int64_t value) const;
  void set_number(const std::string& name, double value) const;
  void set_text(const std::string& name, const std::string& value) const;
  std::int64_t integer(const std::string& name) const;
  double number(const std::string& name) const;
  std::string text(const std::string& name) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// Lets `fill` build a file in memory, and then puts it at `path`, whole or not at all.
void write_file(const std::filesystem::path& path, const std::function<void(const Group&)>& fill);

/// Refuses a file of ours that has changed since it was written. HDF5 follows the pointers in a
/// file unchecked, so this comes first.
void check_seal(const std::filesystem::path& path);

/// Groups must not outlive the call.
void read_file(const std::filesystem::path& path, const std::function<void(const Group&)>& use);

}  // namespace corrmatch::io::hdf5
