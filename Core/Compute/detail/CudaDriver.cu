#include <cuda_runtime.h>

#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include "Core/Compute/detail/Driver.h"

namespace bt::detail {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    cudaGetLastError();  // or the next launch would report it again
    throw std::runtime_error(std::string{"CUDA: "} + cudaGetErrorString(status));
  }
}

__global__ void probe() {}

class CudaDriver final : public Driver {
public:
  explicit CudaDriver(int gpu) : gpu_{gpu} {
    select();
    // A GPU that does not answer, or cannot run the architectures that were compiled, fails here.
    probe<<<1, 1>>>();
    check(cudaGetLastError());
    check(cudaStreamSynchronize(nullptr));
  }

  ~CudaDriver() override {
    for (cudaStream_t stream : idleStreams_) {
      cudaStreamDestroy(stream);
    }
  }

  void* allocate(std::size_t bytes) override {
    select();
    void* data = nullptr;
    check(cudaMalloc(&data, bytes));
    return data;
  }

  void release(void* data) noexcept override {
    cudaSetDevice(gpu_);
    cudaFree(data);
  }

  void* openStream() override {
    const std::lock_guard lock{mutex_};
    cudaStream_t stream = nullptr;
    if (idleStreams_.empty()) {
      select();
      check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    } else {
      stream = idleStreams_.back();
      idleStreams_.pop_back();
    }
    return stream;
  }

  void closeStream(void* stream) noexcept override {
    cudaSetDevice(gpu_);
    cudaStreamSynchronize(native(stream));
    const std::lock_guard lock{mutex_};
    idleStreams_.push_back(native(stream));
  }

  void clear(void* stream, void* to, std::size_t bytes) override {
    select();
    check(cudaMemsetAsync(to, 0, bytes, native(stream)));
  }

  // From pageable memory, the runtime has staged the source by the time that it returns.
  void upload(void* stream, void* to, const void* from, std::size_t bytes) override {
    select();
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, native(stream)));
  }

  void download(void* stream, void* to, const void* from, std::size_t bytes) override {
    select();
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, native(stream)));
    wait(stream);
  }

  void launch(void* stream, const KernelEntry& kernel, const void* arguments, int count) override {
    if (const char* failure = kernel.launchOnGpu(arguments, count, gpu_, stream)) {
      throw std::runtime_error(std::string{"CUDA: "} + failure + " in kernel " + kernel.name);
    }
  }

  // Unlike cudaLaunchHostFunc, a stream callback also runs after a fault, so no task waits for ever.
  void notify(void* stream, std::function<void()> done) noexcept override {
    const auto callAndDelete = [](cudaStream_t, cudaError_t, void* callback) {
      const std::unique_ptr<std::function<void()>> owned{static_cast<std::function<void()>*>(callback)};
      (*owned)();
    };
    auto* callback = new std::function<void()>{std::move(done)};
    cudaSetDevice(gpu_);
    const cudaError_t status = cudaStreamAddCallback(native(stream), callAndDelete, callback, 0);
    if (status != cudaSuccess) {
      callAndDelete(nullptr, status, callback);
    }
  }

  void wait(void* stream) override {
    select();
    check(cudaStreamSynchronize(native(stream)));
  }

private:
  static cudaStream_t native(void* stream) { return static_cast<cudaStream_t>(stream); }
  /// The current GPU is a property of the thread, and tasks move between threads.
  void select() const { check(cudaSetDevice(gpu_)); }

  int gpu_;
  std::mutex mutex_;
  std::vector<cudaStream_t> idleStreams_;
};

}  // namespace
}  // namespace bt::detail

extern "C" [[gnu::visibility("default")]] bt::detail::Driver* bunchtrain_cuda_driver(int gpu) {
  return new bt::detail::CudaDriver{gpu};
}
