#include "Bridge/Embedding/BackgroundRun.h"
#include "Bridge/Framework/Job.h"
#include "Bridge/Framework/JobFile.h"
#include "Bridge/Framework/Merge.h"
#include "Bridge/Framework/Version.h"
#include "Bridge/Python/Binding.h"
#include "Core/Base/SharedLibrary.h"

namespace bt::python {
namespace {

/// The classes are Python's own, so that they can be pickled.
template <class... Arguments>
void raise(const char* type, const Error& error, Arguments... arguments) {
  const nb::object made =
      nb::module_::import_("bunchtrain._errors").attr(type)(textOf(error.what()), arguments...);
  PyErr_SetObject(made.type().ptr(), made.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const EventError& error) {
    raise(error.badInput() ? "BadEventError" : "EventError", error, error.event());
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const Error& error) {
    raise("Error", error);
  }
}

/// The job's resolved JSON, and the labels of its filters.
nb::tuple check(const Json& job) {
  std::string resolved;
  std::vector<std::string> filters;
  {
    const nb::gil_scoped_release release;
    const JobConfig config{job};
    resolved = config.resolved().dump();
    for (const JobConfig::ModuleEntry& entry : config.modules()) {
      if (entry.type->moduleKind == ModuleKind::filter) {
        filters.push_back(entry.label);
      }
    }
  }
  return nb::make_tuple(textOf(resolved), filters);
}

void start(BackgroundRun* run, const Json& job, const std::string& out, bool resume, bool tellsProgress,
           const std::map<std::string, HeldProduct>& products) {
  BackgroundRun::Options options{out, resume, tellsProgress, {}};
  for (const auto& [name, shared] : products) {
    options.products[name] = shared.product;
  }
  new (run) BackgroundRun{job, std::move(options)};
}

Message receive(BackgroundRun& run) {
  std::optional<Message> message;
  waitUntil([&](auto patience) { return (message = run.channel().receive(patience)).has_value(); });
  return std::move(*message);
}

template <class T>
using Values = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

void answerSelect(BackgroundRun& run, const Values<bool>& keep) {
  run.channel().answer({.keep = std::vector<bool>(keep.data(), keep.data() + keep.size())});
}

void answerAnalyse(BackgroundRun& run, const std::map<std::string, Values<double>>& terms) {
  Answer answer;
  for (const auto& [name, values] : terms) {
    answer.terms[name].assign(values.data(), values.data() + values.size());
  }
  run.channel().answer(std::move(answer));
}

nb::dict byFullName(const SharedBatch& batch, bool evictsReadColumns) {
  nb::dict products;
  for (const SharedProduct& shared : batch.products) {
    products[textOf(shared.info.module + "." + shared.info.name)] = HeldProduct{shared, evictsReadColumns};
  }
  return products;
}

void bindMessages(nb::module_& module) {
  nb::class_<Message>(module, "Message")
      .def_prop_ro("kind",
                   [](const Message& message) {
                     constexpr const char* names[] = {"batch",   "select",   "analyse",
                                                      "warning", "progress", "end"};
                     return names[static_cast<int>(message.kind)];
                   })
      .def_prop_ro("text", [](const Message& message) { return textOf(message.text); })
      .def_ro("done", &Message::done)
      .def_ro("total", &Message::total)
      .def("event_numbers",
           [](const Message& message) {
             const std::span<const std::byte> bytes = std::as_bytes(std::span{message.batch.eventNumbers});
             return nb::bytes{bytes.data(), bytes.size()};
           })
      .def("products",
           [](const Message& message) { return byFullName(message.batch, message.wantsEviction); });
}

}  // namespace

nb::str textOf(const std::string& bytes) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "backslashreplace"));
}

void bindJobs(nb::module_& module) {
  nb::class_<Json>(module, "Document")
      .def(nb::init<>())
      .def("copy", [](const Json& job) { return job; })
      .def("apply_file", &applyFile, WithoutGil{})
      .def("apply_overlay", &applyOverlay, WithoutGil{})
      .def("apply_setting", &applySetting, WithoutGil{})
      .def("check", &check)
      .def(
          "graph", [](const Json& job) { return Job{JobConfig{job}}.graphText(); }, WithoutGil{});

  bindMessages(module);
  nb::class_<BackgroundRun>(module, "Run")
      .def("__init__", &start)
      .def("receive", &receive)
      .def("answer_select", &answerSelect)
      .def("answer_analyse", &answerAnalyse)
      .def("answer_failure",
           [](BackgroundRun& run, const std::string& cause) { run.channel().answer({.failure = cause}); })
      .def("stop", &BackgroundRun::stop)
      .def("abandon", &BackgroundRun::abandon)
      .def("empty_products", [](const BackgroundRun& run) { return byFullName(run.emptyBatch(), false); })
      .def("summary", [](const BackgroundRun& run) { return textOf(run.summary().dump()); });

  module.def(
      "merge",
      [](const std::vector<std::string>& folders, const std::string& out) {
        return mergeOutputs(folders, out).dump();
      },
      WithoutGil{});
}

}  // namespace bt::python

NB_MODULE(_bunchtrain, module) {  // NOLINT: the macro makes Python's entry point
  using namespace bt::python;
  nb::set_leak_warnings(false);  // arrays that a program still holds at its exit are no fault
  nb::register_exception_translator(translate);
  module.def("version", [] { return std::string{bt::version()}; });
  module.def("loop_label", [] { return bt::BackgroundRun::loopLabel; });
  module.def("library_folder", &bt::libraryFolder);
  bindProducts(module);
  bindJobs(module);
  bindIntegrand(module);
}
