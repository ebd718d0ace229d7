#include "bindings.hpp"
#include "declarations.hpp"
#include "launcher.hpp"
#include "values.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <fmt/format.h>

#include <unistd.h>

namespace nvbench::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

using state_class = nb::class_<state_object, settings_owner>;
using optional_text = const std::optional<std::string> &;

/// Makes a method of `function(state &, Arguments...)`.
template <typename... Arguments, typename Function>
auto on_state(Function function) {
  return [function](const state_object &self, Arguments... arguments) {
    return std::invoke(function, self.get(), arguments...);
  };
}

void exec_launcher(const state_object &self, const nb::callable &launcher,
                   std::optional<truth> batched, truth sync, truth timer) {
  namespace flag = detail::exec_flag;
  if (timer && batched.value_or(truth{false})) {
    throw nb::value_error("A launcher with timer=True cannot be batched; leave out batched=True.");
  }
  const unsigned flags = (sync ? flag::sync : 0U) | (timer ? flag::timer : 0U) |
                         (batched.value_or(truth{true}) ? 0U : flag::no_batch);
  measure_callable(self.get(), launcher, {flags, false, self.given_stream});
}

void set_stream(state_object &self, nb::handle stream) {
  if (embed::has_executed(self.get())) {
    throw std::logic_error{"state.set_stream must come before state.exec."};
  }
  self.get().set_cuda_stream(make_cuda_stream_view(handle_of(stream)));
  self.given_stream = nb::borrow(stream);
}

std::optional<int> device_of(const state &current) {
  const auto &device = current.get_device();
  return device ? std::optional{device->get_id()} : std::nullopt;
}

nb::object get_input(state &current, nb::handle factory, const nb::args &args,
                     const nb::kwargs &kwargs) {
  // A recipe is a pair of a key and a call.
  static const auto part = [](const void *recipe, int index) {
    return nb::object{(**static_cast<const shared_object *>(recipe))[index]};
  };
  const auto is_same = [](const void *a, const void *b) {
    return call_python([&] { return part(a, 0).equal(part(b, 0)); });
  };
  const auto make = [](const void *recipe) -> void * {
    return call_python([&] { return new shared_object{share(part(recipe, 1)())}; });
  };
  auto recipe =
      share(nb::module_::import_("cuda.bench._inputs").attr("recipe_of")(factory, args, kwargs));
  const auto type = detail::erase_type<shared_object>();
  const void *found = nullptr;
  {
    const nb::gil_scoped_release released;
    found = embed::find_input(current,
                              {new shared_object{std::move(recipe)}, type, is_same, make, type});
  }
  return **static_cast<const shared_object *>(found);
}

void verify(state &current, std::string_view what, const nb::callable &check) {
  take_exception();
  {
    const nb::gil_scoped_release released;
    current.verify(what, [&] {
      return call_python([&] {
        const auto outcome = check();
        return outcome.is_none() || static_cast<bool>(nb::bool_{outcome});
      });
    });
  }
  if (const auto raised = take_exception()) {
    raise_again(raised);
  }
}

void change_summary(summary &target, const nb::kwargs &keys) {
  for (const auto &[key, value] : keys) {
    const auto name = nb::cast<std::string>(key);
    value.is_none() ? target.remove_value(name)
                    : target.set_value(name, value_from(value, "A summary"));
  }
}

void add_summary(state &current, const std::string &column, nb::handle value,
                 const nb::kwargs &keys) {
  summary made{"nv/python/" + column};
  made.set_string("name", column);
  made.set_value("value", value_from(value, "A summary"));
  change_summary(made, keys);
  current.add_summary(std::move(made));
}

nb::dict summaries_of(const state &current) {
  nb::dict by_tag;
  for (const auto &each : current.get_summaries()) {
    by_tag[nb::cast(each.get_tag())] = dict_from(each);
  }
  return by_tag;
}

void keep_traceback(state &current, nb::handle exception) {
  const auto text = call_python([&] {
    return nb::cast<std::string>(
        nb::module_::import_("cuda.bench._tracebacks").attr("in_full")(exception));
  });
  embed::tell_user(text);
  auto &kept = current.add_summary("nv/python/traceback");
  kept.set_string("hide", "It is too long for a table.");
  kept.set_string("value", text);
}

void tell_notebook() {
  const auto modules = nb::borrow<nb::dict>(PyImport_GetModuleDict());
  const auto progress = modules.attr("get")("cuda.bench.notebook.progress");
  for (const auto watcher : nb::getattr(progress, "state_watchers", nb::tuple{})) {
    watcher();
  }
}

/// A forked child that raises, as `sys.exit` does, ends as it would in a script. Back in the
/// engine, it would write over its parent's results.
void call_benchmark(nb::handle function, nb::handle current) {
  const auto process = getpid();
  try {
    function(current);
  } catch (nb::python_error &error) {
    if (getpid() == process) {
      throw;
    }
    error.restore();
    PyErr_Print();
    _exit(1);
  }
}

/// Ends a `State`, however its benchmark ends.
class state_scope {
public:
  explicit state_scope(state &current) : object{nb::cast(state_object{current})} {
    embed::use_python_words(current);
  }
  state_scope(const state_scope &) = delete;
  state_scope &operator=(const state_scope &) = delete;
  ~state_scope() {
    nb::inst_ptr<state_object>(object)->end();
    take_exception(); // Its frames hold the benchmark's data.
  }

  nb::object object;
};

void bind_axis_getters(state_class &bound) {
  using name = std::string_view;
  bound.def("get_int64", on_state<name>(&state::get_int64), "name"_a)
      .def("get_float64", on_state<name>(&state::get_float64), "name"_a)
      .def("get_string", on_state<name>(&state::get_string), "name"_a)
      .def("get_int64_or_default", on_state<name, int64_t>(&state::get_int64_or_default), "name"_a,
           "default_value"_a)
      .def("get_float64_or_default", on_state<name, double>(&state::get_float64_or_default),
           "name"_a, "default_value"_a)
      .def("get_string_or_default", on_state<name, name>(&state::get_string_or_default), "name"_a,
           "default_value"_a)
      .def("get_axis_values", on_state([](state &it) { return dict_from(it.get_axis_values()); }))
      .def("get_axis_values_as_string", on_state<truth>(&state::get_axis_values_as_string),
           "color"_a = false)
      .def("get_short_description", on_state<truth>(&state::get_short_description),
           "color"_a = false);
}

using count_adder = void (state::*)(std::size_t, std::string_view);

// Counts arrive signed, so that it is the engine that refuses a negative one, and says why.
auto counting(count_adder add) {
  return on_state<std::int64_t, optional_text>(
      [add](state &it, std::int64_t count, optional_text column) {
        (it.*add)(static_cast<std::size_t>(count), column.value_or(""));
      });
}

void bind_counts(state_class &bound) {
  using text = std::string_view;
  bound
      .def("add_element_count", counting(&state::add_element_count), "count"_a,
           "column_name"_a = nb::none())
      .def("add_global_memory_reads", counting(&state::add_global_memory_reads), "nbytes"_a,
           "column_name"_a = nb::none())
      .def("add_global_memory_writes", counting(&state::add_global_memory_writes), "nbytes"_a,
           "column_name"_a = nb::none())
      .def("get_element_count", on_state(&state::get_element_count))
      .def("set_element_count", on_state<std::int64_t>(&state::set_element_count), "count"_a)
      .def("get_global_memory_rw_bytes", on_state(&state::get_global_memory_rw_bytes))
      .def("set_global_memory_rw_bytes", on_state<std::int64_t>(&state::set_global_memory_rw_bytes),
           "nbytes"_a)
      .def("add_counter", on_state<text, double>(&state::add_counter), "name"_a, "count"_a,
           "What one launch does, declared before exec, gives a column NAME/s.")
      .def("add_flops", on_state<double>(&state::add_flops), "count"_a)
      .def("add_buffer_size", on_state<std::int64_t, text, text, text>(&state::add_buffer_size),
           "nbytes"_a, "tag"_a, "column_name"_a = "", "description"_a = "")
      .def("collect_metric", on_state<text>(&state::collect_metric), "name"_a)
      .def("collect_dram_throughput", on_state(&state::collect_dram_throughput))
      .def("collect_l1_hit_rates", on_state(&state::collect_l1_hit_rates))
      .def("collect_l2_hit_rates", on_state(&state::collect_l2_hit_rates))
      .def("collect_loads_efficiency", on_state(&state::collect_loads_efficiency))
      .def("collect_stores_efficiency", on_state(&state::collect_stores_efficiency))
      .def("collect_cupti_metrics", on_state(&state::collect_cupti_metrics));
}

void bind_summaries(state_class &bound) {
  using text = const std::string &;
  using keys = const nb::kwargs &;
  bound
      .def("add_summary", on_state<text, nb::handle, keys>(add_summary), "name"_a, "value"_a,
           "keys"_a, "Adds a column. Other keys are hint, description and hide.")
      .def("get_summary",
           on_state<text>([](state &it, text tag) { return dict_from(it.get_summary(tag)); }),
           "tag"_a, "A copy of the keys of the summary with this tag or heading.")
      .def("get_summaries", on_state(summaries_of))
      .def("update_summary", on_state<text, keys>([](state &it, text tag, keys changed) {
             change_summary(it.get_summary(tag), changed);
           }),
           "tag"_a, "keys"_a, "Sets keys of a summary. None removes one, as in hide=None.");
}

} // namespace

state &state_object::get() const {
  if (m_running == nullptr) {
    throw std::logic_error{"A State can be used only during the call that it was passed to."};
  }
  return *m_running;
}

void run_state(const void *function, state &current) {
  const nb::gil_scoped_acquire gil;
  const state_scope scope{current};
  try {
    call_python([&] {
      raise_interrupt();
      tell_notebook();
      call_benchmark(static_cast<const PyObject *>(function), scope.object);
    });
  } catch (const stop_runner_loop &) {
    throw;
  } catch (const std::runtime_error &) {
    if (const auto exception = take_exception()) {
      keep_traceback(current, exception);
    }
    throw;
  }
}

void bind_state(nb::module_ &module) {
  state_class bound{module, "State", "One point of a benchmark's sweep."};
  bind_axis_getters(bound);
  bind_counts(bound);
  bind_summaries(bound);
  bound
      .def("exec", exec_launcher, "fn"_a, nb::kw_only(), "batched"_a = nb::none(), "sync"_a = false,
           "timer"_a = false, "Measures fn(launch), or with timer=True fn(launch, timer).")
      .def("get_stream",
           [](const state_object &self) {
             return stream_object{embed::timed_stream(self.get()), self.given_stream};
           })
      .def("set_stream", set_stream, "stream_provider"_a, "Times this stream, and no other.")
      .def("has_device", on_state([](state &it) { return it.get_device().has_value(); }))
      .def("get_device", on_state(device_of), "Its index, or None for a CPU-only state.")
      .def("has_printers", on_state([](state &) { return true; }),
           "True, since a State exists only in a run that reports it.")
      .def("get_is_cpu_only", on_state(&state::get_is_cpu_only))
      .def("get_benchmark",
           on_state([](state &it) { return benchmark_object{it.get_benchmark()}; }),
           "A copy of the benchmark, with the command line's changes.")
      .def("get_input", on_state<nb::handle, const nb::args &, const nb::kwargs &>(get_input),
           "What factory(*args, **kwargs) returns. States that make the same call share it.")
      .def("verify", on_state<std::string_view, nb::callable>(verify), "what"_a, "check"_a,
           "Waits for the device. The state fails if check() raises or is false, but for None.")
      .def("skip", on_state<std::string_view>(&state::skip), "reason"_a = "")
      .def("is_skipped", on_state(&state::is_skipped))
      .def("get_skip_reason", on_state(&state::get_skip_reason));
}

} // namespace nvbench::python
