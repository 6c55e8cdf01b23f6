// ruleveil._native: the program's commands, and the files that they read and write. _native.pyi has the types.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <deque>

#include "cells.hpp"
#include "hiding/method.hpp"
#include "io/part_paths.hpp"
#include "io/staged_file.hpp"
#include "io/text/encoding.hpp"
#include "io/text/shape.hpp"
#include "job.hpp"
#include "parallel/interruption.hpp"
#include "parallel/native.hpp"

namespace py = pybind11;

namespace ruleveil::python {
namespace {

using Codes = py::array_t<std::int32_t, py::array::c_style | py::array::forcecast>;

// A message may quote bytes of a file that are not UTF-8.
py::str readable(const std::string& text) { return py::bytes(text).attr("decode")("utf-8", "replace"); }

void translate(std::exception_ptr failure) {
  try {
    std::rethrow_exception(std::move(failure));
  } catch (const Interrupted&) {
    PyErr_SetNone(PyExc_KeyboardInterrupt);
  } catch (const py::builtin_exception&) {
    throw;
  } catch (const std::exception&) {
    const Error error = current_error();
    const py::object kind = py::module_::import("ruleveil.errors").attr("BY_STATUS")[py::int_(int(error.status()))];
    PyErr_SetObject(kind.ptr(), readable(error.what()).ptr());
  }
}

// `handle` is what mpi4py's Comm.py2f gives.
Communicator ranks_of(MPI_Fint handle) {
  int is_started = 0;
  MPI_Initialized(&is_started);
  if (is_started == 0) throw input_error("mpi4py uses another MPI library than ruleveil; build both with the same one");
  int level = 0;
  MPI_Query_thread(&level);
  if (level < MPI_THREAD_SERIALIZED)
    throw input_error("ruleveil works in a thread of its own; set mpi4py.rc.thread_level to serialized or multiple");
  return duplicate_communicator(MPI_Comm_f2c(handle));
}

// Lets other Python threads run, but no other job.
template <class Work>
auto exclusively(const Work& work) {
  const py::gil_scoped_release released;
  const std::lock_guard guard(process_mutex());
  return work();
}

void write_coded(const Communicator& ranks, const std::string& path, const std::vector<std::string>& header,
                 const std::vector<std::pair<Codes, std::vector<std::optional<std::string>>>>& given) {
  std::vector<CodedColumn> columns;
  columns.reserve(given.size());
  for (const auto& [codes, texts] : given) columns.push_back({{codes.data(), codes.data() + codes.size()}, texts});
  exclusively([&] { write_columns(ranks, path, header, columns); });
}

py::tuple read_coded(const Communicator& ranks, const std::string& path, Count own_rows) {
  // The arrays are views of the table, which lives as long as they do.
  auto owned = std::make_unique<CodedTable>(exclusively([&] { return read_columns(ranks, path, own_rows); }));
  const CodedTable& table = *owned;
  const py::capsule owner(owned.release(), [](void* done) { delete static_cast<CodedTable*>(done); });
  py::list columns;
  for (const CodedColumn& column : table.columns)
    columns.append(py::make_tuple(Codes(py::ssize_t(column.codes.size()), column.codes.data(), owner), column.texts));
  return py::make_tuple(table.header, columns);
}

// All the files get their names, or none.
void publish(const std::map<std::string, std::string>& contents, bool for_recipient) {
  exclusively([&] {
    std::deque<StagedFile> files;
    for (const auto& [path, bytes] : contents)
      files.emplace_back(Communicator(), path, for_recipient ? Audience::recipient : Audience::owner).append(bytes);
    StagedFile::publish_all(files);
  });
}

py::tuple news_of(Job& job) {
  const News news = job.take_news();
  py::list notes;
  for (const std::string& note : news.notes) notes.append(readable(note));
  return py::make_tuple(news.phase, news.share_done, notes);
}

py::str run_job(Job& job, const Communicator& ranks, const std::string& command, const cli::GivenValues& values,
                bool on_terminal) {
  std::string printed;
  {
    const py::gil_scoped_release released;
    printed = job.run(ranks, command, values, on_terminal);
  }
  return readable(printed);
}

template <auto read>
auto read_exclusively(const Communicator& ranks, const std::string& path, Count own_rows) {
  return exclusively([&] { return read(ranks, path, own_rows); });
}

void define(py::module_& module) {
  py::register_local_exception_translator(translate);
  module.attr("version") = RULEVEIL_VERSION;
  module.attr("usual_missing") = text::usual_missing;
  py::class_<Communicator>(module, "Communicator").def(py::init()).def(py::init(&ranks_of));
  py::class_<OptionForm>(module, "OptionForm")
      .def_readonly("value_name", &OptionForm::value_name)
      .def_readonly("is_flag", &OptionForm::is_flag)
      .def_readonly("is_repeatable", &OptionForm::is_repeatable);
  py::class_<Job>(module, "Job")
      .def(py::init())
      .def("run", run_job)
      .def("take_news", news_of)
      .def("interrupt", &Job::interrupt);
  module.def("options_of", options_of);
  module.def("with_job_file", with_job_file);
  module.def("rebuilds",
             [](const std::string& method) { return hiding_method(method).plan_kind == PlanKind::rebuilt; });
  module.def("part_paths", part_paths);
  module.def("item_name", [](const std::string& text) { return text::decode_leniently(text, text::utf8); });
  module.def("write_columns", write_coded);
  module.def("read_columns", read_coded);
  module.def("read_baskets", read_exclusively<read_baskets>);
  module.def("read_lines", read_exclusively<read_lines>);
  module.def("check_outputs", [](const std::vector<std::string>& outputs, const std::vector<std::string>& inputs) {
    exclusively([&] { check_outputs(Communicator(), outputs, inputs); });
  });
  module.def("publish", publish);
}

}  // namespace
}  // namespace ruleveil::python

PYBIND11_MODULE(_native, module) { ruleveil::python::define(module); }
