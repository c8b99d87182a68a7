// Files are built in memory because HDF5 does not recover from a failed write, as on a full disk.
#include "io/hdf5.hpp"

#include <fmt/format.h>
#include <hdf5.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <fstream>
#include <mutex>
#include <system_error>
#include <type_traits>

#include "corrmatch/error.hpp"
#include "io/atomic_file.hpp"

namespace corrmatch::io::hdf5 {
namespace {

/// A file ends with this mark and its checksum in 16 hexadecimal digits. HDF5 ignores them, and a
/// program that changes the file through HDF5 drops them.
constexpr std::string_view seal_mark = "\ncorrmatch xxh3 ";
constexpr std::size_t seal_size = seal_mark.size() + 16;

std::string seal_of(std::string_view image) {
  return fmt::format("{}{:016x}", seal_mark, XXH3_64bits(image.data(), image.size()));
}

class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// Holds the library for this thread, with its own printing of errors off.
class Turn {
 public:
  Turn() {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { H5Eset_auto2(H5E_DEFAULT, printer_, data_); }

 private:
  static inline std::recursive_mutex mutex_;
  std::lock_guard<std::recursive_mutex> lock_{mutex_};
  H5E_auto2_t printer_ = nullptr;
  void* data_ = nullptr;
};

template <class T>
hid_t type_of() {
  if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  } else if constexpr (sizeof(T) == 1) {
    return std::is_same_v<T, std::int8_t> ? H5T_NATIVE_INT8 : H5T_NATIVE_UINT8;
  } else if constexpr (sizeof(T) == 4) {
    return std::is_signed_v<T> ? H5T_NATIVE_INT32 : H5T_NATIVE_UINT32;
  } else {
    return std::is_signed_v<T> ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64;
  }
}

hid_t new_string_type() {
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

/// Copies and frees a string that HDF5 allocated.
std::string adopt(char* text) {
  const std::unique_ptr<char, herr_t (*)(void*)> owner(text, H5free_memory);
  return text == nullptr ? "" : text;
}

}  // namespace

/// A call on an invalid handle fails too, so only the last call of a chain is checked.
struct Group::State {
  State(hid_t open, std::string name) : id(open), file(std::move(name)) {}

  Handle id;
  std::string file;

  hid_t reading(hid_t result, const std::string& name) const {
    if (result < 0) throw InputError(file, fmt::format("'{}' is missing or damaged", name));
    return result;
  }

  hid_t writing(hid_t result, const std::string& name) const {
    if (result < 0) throw InputError(file, fmt::format("cannot write '{}'", name));
    return result;
  }

  void write(const std::string& name, hid_t type, hsize_t size, const void* values) const {
    const Handle space(H5Screate_simple(1, &size, nullptr));
    const Handle set(writing(
        H5Dcreate2(id, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT), name));
    if (size > 0) writing(H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values), name);
  }

  template <class T>
  std::vector<T> read(const std::string& name, hid_t type) const {
    const Handle set(H5Dopen2(id, name.c_str(), H5P_DEFAULT));
    const hsize_t size = reading(H5Sget_simple_extent_npoints(Handle(H5Dget_space(set))), name);
    // A damaged size must not exhaust the memory. No filter packs tighter than this.
    constexpr hsize_t best_compression = 1100;
    if (size / best_compression > std::filesystem::file_size(file)) reading(-1, name);
    std::vector<T> values(size);
    if (size > 0) reading(H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()), name);
    return values;
  }

  void set(const std::string& name, hid_t type, const void* value) const {
    const Handle space(H5Screate(H5S_SCALAR));
    const Handle attribute(H5Acreate2(id, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
    writing(H5Awrite(attribute, type, value), name);
  }

  template <class T>
  T get(const std::string& name, hid_t type) const {
    const Handle attribute(H5Aopen(id, name.c_str(), H5P_DEFAULT));
    if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) reading(-1, name);
    T value{};
    reading(H5Aread(attribute, type, static_cast<void*>(&value)), name);
    return value;
  }
};

Group::Group(std::int64_t id, std::string file)
    : state_(std::make_shared<const State>(id, std::move(file))) {}

Group Group::create_group(const std::string& name) const {
  const hid_t id = H5Gcreate2(state_->id, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  return {state_->writing(id, name), state_->file};
}

Group Group::group(const std::string& name) const {
  return {state_->reading(H5Gopen2(state_->id, name.c_str(), H5P_DEFAULT), name), state_->file};
}

bool Group::has(const std::string& name) const {
  return H5Lexists(state_->id, name.c_str(), H5P_DEFAULT) > 0;
}

template <class T>
void Group::write_numbers(const std::string& name, std::span<const T> values) const {
  state_->write(name, type_of<T>(), values.size(), values.data());
}

template <class T>
std::vector<T> Group::read(const std::string& name) const {
  return state_->read<T>(name, type_of<T>());
}

#define CORRMATCH_NUMBER(T)                                                         \
  template void Group::write_numbers(const std::string&, std::span<const T>) const; \
  template std::vector<T> Group::read(const std::string&) const;
CORRMATCH_NUMBER(char)
CORRMATCH_NUMBER(std::int8_t)
CORRMATCH_NUMBER(std::uint8_t)
CORRMATCH_NUMBER(std::int32_t)
CORRMATCH_NUMBER(std::uint32_t)
CORRMATCH_NUMBER(std::int64_t)
CORRMATCH_NUMBER(std::uint64_t)
CORRMATCH_NUMBER(float)
CORRMATCH_NUMBER(double)
#undef CORRMATCH_NUMBER

void Group::write_strings(const std::string& name, const std::vector<std::string>& values) const {
  std::vector<const char*> pointers(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) pointers[i] = values[i].c_str();
  state_->write(name, Handle(new_string_type()), pointers.size(), pointers.data());
}

std::vector<std::string> Group::read_strings(const std::string& name) const {
  const std::vector<char*> pointers = state_->read<char*>(name, Handle(new_string_type()));
  std::vector<std::string> values(pointers.size());
  std::transform(pointers.begin(), pointers.end(), values.begin(), adopt);
  return values;
}

bool Group::has_attribute(const std::string& name) const {
  return H5Aexists(state_->id, name.c_str()) > 0;
}

void Group::set_integer(const std::string& name, std::int64_t value) const {
  state_->set(name, H5T_NATIVE_INT64, &value);
}

void Group::set_number(const std::string& name, double value) const {
  state_->set(name, H5T_NATIVE_DOUBLE, &value);
}

void Group::set_text(const std::string& name, const std::string& value) const {
  const char* pointer = value.c_str();
  state_->set(name, Handle(new_string_type()), static_cast<const void*>(&pointer));
}

std::int64_t Group::integer(const std::string& name) const {
  return state_->get<std::int64_t>(name, H5T_NATIVE_INT64);
}

double Group::number(const std::string& name) const {
  return state_->get<double>(name, H5T_NATIVE_DOUBLE);
}

std::string Group::text(const std::string& name) const {
  return adopt(state_->get<char*>(name, Handle(new_string_type())));
}

void write_file(const std::filesystem::path& path, const std::function<void(const Group&)>& fill) {
  std::string image;
  {
    const Turn turn;
    constexpr std::size_t growth = 1 << 20;
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_fapl_core(access, growth, false);
    // HDF5 would first load a file of this name, so it gets one that cannot exist.
    const hid_t file = H5Fcreate("/dev/null/image", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    const Group root(file, path.string());
    fill(root);
    H5Fflush(file, H5F_SCOPE_GLOBAL);
    image.resize(std::max<ssize_t>(H5Fget_file_image(file, nullptr, 0), 0));
    if (H5Fget_file_image(file, image.data(), image.size()) <= 0) {
      throw InputError(path.string(), "cannot write: HDF5 could not build the file");
    }
  }
  write_pieces(path, [&](const TextSink& sink) {
    sink(image);
    sink(seal_of(image));
  });
}

void check_seal(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string seal(seal_size, ' ');
  const std::streamoff size = file.seekg(-std::ssize(seal), std::ios::end).tellg();
  if (!file.read(seal.data(), std::ssize(seal)) || !seal.starts_with(seal_mark)) return;
  std::string image(size, ' ');
  file.seekg(0).read(image.data(), size);
  if (seal != seal_of(image))
    throw InputError(path.string(), "the file is damaged: it fails its checksum");
}

void read_file(const std::filesystem::path& path, const std::function<void(const Group&)>& use) {
  if (access(path.c_str(), R_OK) != 0) {
    throw InputError(path.string(), "cannot read: " + std::generic_category().message(errno));
  }
  check_seal(path);
  const Turn turn;
  const Handle properties(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(properties, false, true);  // Locks fail on NFS and parallel file systems.
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, properties);
  if (file < 0) throw InputError(path.string(), "this is not an HDF5 file, or it is damaged");
  use(Group(file, path.string()));
}

}  // namespace corrmatch::io::hdf5
