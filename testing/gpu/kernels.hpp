// Launchers for the kernels of the device tests and probes. Each throws if its launch is rejected.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace gpu_check {

/// The kernels of nvbench/test_kernels.cuh, on fewer threads than there are elements.
void launch_sleep(cudaStream_t stream, double seconds);
void launch_copy(cudaStream_t stream, const int *in, double *out, std::size_t count);
void launch_mod2(cudaStream_t stream, const int *in, double *out, std::size_t count);

void launch_empty(cudaStream_t stream);
/// An empty kernel with 4,000 bytes of arguments.
void launch_with_large_arguments(cudaStream_t stream);

/// Stores the sizes of the next `count` steps of the device's nanosecond timer.
void launch_timer_steps(cudaStream_t stream, std::uint64_t *steps, std::size_t count);

/// Keeps every SM's arithmetic units busy for about half a millisecond.
void launch_burn(cudaStream_t stream, int sm_count);

/// One cache line of a cycle that visits far-apart lines in turn.
struct alignas(128) chain_link {
  unsigned next;
  unsigned chase_end;
};
void launch_link_chain(cudaStream_t stream, chain_link *links, unsigned count);
/// Follows `hops` links from the first on one thread, past L1.
void launch_chase(cudaStream_t stream, chain_link *links, unsigned hops);
/// Reads every byte of the links through L2, on all SMs.
void launch_read(cudaStream_t stream, chain_link *links, unsigned count, int sm_count);

} // namespace gpu_check
