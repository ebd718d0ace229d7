// Sweeps that run fewer states than the product of their axes. Try --list.
#include <nvbench/nvbench.cuh>

template <typename T>
void transpose(nvbench::state &state, nvbench::type_list<T>) {
  const auto rows = state.get<std::size_t>("Rows");
  const auto columns = state.get<std::size_t>("Columns");
  const auto tile = state.get<std::size_t>("Tile");
  const std::vector<T> input(rows * columns, T{1});
  std::vector<T> output(input.size());

  state.add_element_count(input.size());
  state.exec([&](nvbench::launch &) {
    for (std::size_t first = 0; first < columns; first += tile) {
      for (std::size_t row = 0; row < rows; ++row) {
        for (auto column = first; column < first + tile; ++column) {
          output[column * rows + row] = input[row * columns + column];
        }
      }
    }
  });
}

using element_types = nvbench::type_list<float, double>;
NVBENCH_BENCH_TYPES(transpose, NVBENCH_TYPE_AXES(element_types))
    .set_is_cpu_only(true)
    .set_precision(0.05)
    .add_tags({"host"})
    // Compiled in, but run only with -a T=F64.
    .run_only_on_request("T", {"F64"})
    // Two shapes, not the four that two plain axes would give.
    .add_cases({"Rows", "Columns"}, {{128, 128}, {1024, 16}})
    .add_int64_axis("Tile", {8, 32})
    .keep_if([](const nvbench::named_values &axes) {
      return axes.get<int>("Tile") > 0 && axes.get<int>("Columns") % axes.get<int>("Tile") == 0;
    });
