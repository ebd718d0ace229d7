// Stands for kernels.cu in a build without CUDA, where no state gets a device to launch on.
#include <nvbench/gpu/kernels.hpp>

#include <nvbench/cuda_call.cuh>

#ifdef NVBENCH_NO_CUDA

namespace nvbench::gpu {

void preload_kernels() { NVBENCH_CUDA_CALL(cudaErrorNoDevice); }
int kernel_ptx_version(int) { return 0; }
void launch_gate(cudaStream_t, gate_flags *, std::uint64_t, std::uint64_t) { preload_kernels(); }
void launch_flush(cudaStream_t, void *, std::size_t, int) { preload_kernels(); }
void launch_clock_probe(cudaStream_t, clock_reading *, std::uint64_t) { preload_kernels(); }
void launch_empty(cudaStream_t) { preload_kernels(); }

} // namespace nvbench::gpu

#endif
