// Lists of records as HDF5 groups with one dataset for each field.
// A layout is written once, as calls on a `ColumnWriter` or a `ColumnReader`.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "corrmatch/judgement.hpp"
#include "io/hdf5.hpp"

namespace corrmatch::store {

using io::hdf5::Group;

/// Thrown while reading. The caller adds the file's name.
struct Damaged {
  std::string item;
};
inline void require(bool holds, const std::string& item) {
  if (!holds) throw Damaged{item};
}

template <class Record, class Field>
using ValueOf = std::remove_cvref_t<std::invoke_result_t<Field, Record&>>;

template <class Record>
struct ColumnWriter {
  Group group;
  const std::vector<Record>& records;

  /// `field` gives a record's number, string or verdict.
  template <class Field>
  void column(const std::string& name, Field field) const {
    using Value = ValueOf<const Record, Field>;
    std::vector<std::conditional_t<std::is_enum_v<Value>, std::string, Value>> values;
    values.reserve(records.size());
    for (const Record& record : records) {
      if constexpr (std::is_enum_v<Value>) {
        values.emplace_back(to_string(std::invoke(field, record)));
      } else {
        values.push_back(std::invoke(field, record));
      }
    }
    if constexpr (std::is_arithmetic_v<Value>) {
      group.write(name, values);
    } else {
      group.write_strings(name, values);
    }
  }

  /// `field` gives a record's list. The lists' items lie end to end in the group `name`, laid out
  /// by `layout`, and its dataset `offsets` says where each list begins.
  template <class Field, class Layout>
  void lists(const std::string& name, Field field, Layout layout) const {
    ValueOf<const Record, Field> items;
    std::vector<std::uint64_t> offsets{0};
    for (const Record& record : records) {
      const auto& list = std::invoke(field, record);
      items.insert(items.end(), list.begin(), list.end());
      offsets.push_back(items.size());
    }
    const ColumnWriter<typename decltype(items)::value_type> inner{group.create_group(name), items};
    inner.group.write("offsets", offsets);
    layout(inner);
  }
};

/// The first column decides the number of records.
template <class Record>
struct ColumnReader {
  Group group;
  std::vector<Record>& records;
  bool sized = false;

  template <class Field>
  void column(const std::string& name, Field field) {
    using Value = ValueOf<Record, Field>;
    auto values = [&] {
      if constexpr (std::is_arithmetic_v<Value>) {
        return group.template read<Value>(name);
      } else {
        return group.read_strings(name);
      }
    }();
    if (!std::exchange(sized, true)) records.resize(values.size());
    require(values.size() == records.size(), name);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if constexpr (std::is_enum_v<Value>) {
        std::invoke(field, records[i]) = verdict_named(values[i]);
      } else {
        std::invoke(field, records[i]) = std::move(values[i]);
      }
    }
  }

  template <class Field, class Layout>
  void lists(const std::string& name, Field field, Layout layout) {
    ValueOf<Record, Field> items;
    ColumnReader<typename decltype(items)::value_type> inner{group.group(name), items};
    layout(inner);
    const auto offsets = inner.group.template read<std::uint64_t>("offsets");
    require(offsets.size() == records.size() + 1 && offsets.back() == items.size() &&
                std::is_sorted(offsets.begin(), offsets.end()),
            name);
    for (std::size_t i = 0; i < records.size(); ++i) {
      std::invoke(field, records[i])
          .assign(items.begin() + offsets[i], items.begin() + offsets[i + 1]);
    }
  }

  static Verdict verdict_named(const std::string& text) {
    for (const Verdict verdict : {Verdict::no_match, Verdict::partial, Verdict::matched}) {
      if (text == to_string(verdict)) return verdict;
    }
    throw Damaged{"verdict"};
  }
};

/// Makes the group `name` from `records`, and returns it.
template <class Record, class Layout>
Group write_columns(const Group& parent, const std::string& name,
                    const std::vector<Record>& records, Layout layout) {
  const ColumnWriter<Record> writer{parent.create_group(name), records};
  layout(writer);
  return writer.group;
}

template <class Record, class Layout>
Group read_columns(const Group& parent, const std::string& name, std::vector<Record>& records,
                   Layout layout) {
  ColumnReader<Record> reader{parent.group(name), records};
  layout(reader);
  return reader.group;
}

}  // namespace corrmatch::store
