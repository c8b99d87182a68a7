// What the files of corrmatch._core share.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "corrmatch/corrmatch.hpp"

namespace corrmatch::python {

namespace py = pybind11;

template <class T>
using Flat = py::array_t<T, py::array::c_style | py::array::forcecast>;
using Texts = std::vector<std::string>;
using WithoutGil = py::call_guard<py::gil_scoped_release>;

template <class T>
std::span<const T> span_of(const Flat<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}
template <class T>
std::vector<T> vector_of(const Flat<T>& array) {
  return {array.data(), array.data() + array.size()};
}
/// A copy of any contiguous container.
template <class Values>
auto array_of(const Values& values) {
  return Flat<typename Values::value_type>(std::ssize(values), values.data());
}

/// Bytes that are not UTF-8 survive, as in file names.
inline py::object decoded(std::string_view text) {
  PyObject* result = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape");
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}
inline py::list decoded(const Texts& texts) {
  py::list all;
  for (const std::string& text : texts) all.append(decoded(text));
  return all;
}

void bind_graphs(py::module_& module);
void bind_tables(py::module_& module);

}  // namespace corrmatch::python
