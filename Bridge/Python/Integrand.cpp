#include <future>
#include <limits>

#include "Bridge/Framework/Job.h"
#include "Bridge/HardProcessJson/GeneratorSetup.h"
#include "Bridge/Python/Binding.h"
#include "Core/HardProcess/UserPoints.h"

namespace bt::python {
namespace {

std::string shapeText(const std::vector<std::int64_t>& shape) {
  std::string text;
  for (const std::int64_t extent : shape) {
    text += concat(text.empty() ? "" : ", ", extent < 0 ? "n" : std::to_string(extent));
  }
  return concat("(", text, shape.size() == 1 ? ",)" : ")");
}

/// The arrays of one call, checked one by one and against each other. It keeps them alive.
class Borrowed {
public:
  /// Null for None. A first extent of -1 stands for any.
  template <class T>
  T* take(const char* name, nb::handle object, std::vector<std::int64_t> shape) {
    if (object.is_none()) {
      return nullptr;
    }
    nb::ndarray<nb::ro> array;
    if (!nb::try_cast(object, array, false) || array.dtype() != nb::dtype<std::remove_const_t<T>>()) {
      throw nb::type_error(concat(name, " must be an array of ", std::is_integral_v<T> ? "int32" : "float64",
                                  " that has DLPack or the buffer protocol")
                               .c_str());
    }
    if (nb::ndarray<> writable; !std::is_const_v<T> && !nb::try_cast(object, writable, false)) {
      throw InputError(concat(name, " is read-only"));
    }
    checkLayout(name, array, std::move(shape));
    const Held next{name, array, !std::is_const_v<T>};
    for (const Held& other : held_) {
      checkPair(other, next);
    }
    held_.push_back(next);
    return static_cast<T*>(const_cast<void*>(array.data()));
  }

  const nb::ndarray<nb::ro>& first() const { return held_.at(0).array; }

private:
  struct Held {
    const char* name;
    nb::ndarray<nb::ro> array;
    bool written;

    std::uintptr_t begin() const { return reinterpret_cast<std::uintptr_t>(array.data()); }
    std::uintptr_t end() const { return begin() + array.nbytes(); }
  };

  static void checkLayout(const char* name, const nb::ndarray<nb::ro>& array,
                          std::vector<std::int64_t> shape) {
    const std::vector<std::int64_t> given(array.shape_ptr(), array.shape_ptr() + array.ndim());
    if (given.size() != shape.size() || (shape[0] >= 0 && given[0] != shape[0]) ||
        !std::equal(given.begin() + 1, given.end(), shape.begin() + 1)) {
      throw InputError(concat(name, " must have the shape ", shapeText(shape), ", not ", shapeText(given)));
    }
    std::int64_t stride = 1;
    for (std::size_t axis = given.size(); axis-- > 0; stride *= given[axis]) {
      if (array.size() > 0 && given[axis] > 1 && array.stride(axis) != stride) {
        throw InputError(concat(name, " must be contiguous, in C order"));
      }
    }
    if (reinterpret_cast<std::uintptr_t>(array.data()) % array.itemsize() != 0) {
      throw InputError(concat(name, " is not aligned in memory"));
    }
  }

  static bool onGpu(const Held& held) { return held.array.device_type() == nb::device::cuda::value; }

  static void checkPair(const Held& one, const Held& other) {
    if (one.array.device_type() != other.array.device_type() ||
        (onGpu(one) && one.array.device_id() != other.array.device_id())) {
      throw InputError(concat(one.name, " and ", other.name, " lie on different devices"));
    }
    if ((one.written || other.written) && one.begin() < other.end() && other.begin() < one.end()) {
      throw InputError(concat(one.name, " and ", other.name, " overlap in memory"));
    }
  }

  std::vector<Held> held_;
};

/// Only its settings and set-up are used, but a job needs a module.
Json withoutModules(Json job) {
  job["modules"] = Json::object({{"none", Json::object({{"type", "EmptySource"}})}});
  return job;
}

/// The integrand of one module of a job, on the job's device and threads. Its calls must not overlap.
class JobIntegrand {
public:
  JobIntegrand(const Json& job, const std::string& label) : job_{JobConfig{withoutModules(job)}} {
    Schema schema;
    keys_.describe(schema);
    schema.ignore("type");
    schema.ignore("input");
    schema.read(job.at("modules").at(label), "modules." + label);
    job_.withSetup([this](Setup& setup) {
      backend_ = setup.device().backend();
      integrand_.emplace(makeIntegrand(keys_, setup));
    });
    flat_.emplace(integrand_->phaseSpace().flatDensity(integrand_->terms()));
  }

  int dimension() const { return integrand_->dimension(); }
  int legs() const { return integrand_->phaseSpace().legs(); }
  const char* backend() const { return nameOf(backend_); }
  bool samplesHelicities() const { return integrand_->samplesHelicities(); }

  std::vector<std::vector<int>> groups() const {
    std::vector<std::vector<int>> pdgIds;
    for (const SubprocessGroup& group : integrand_->process().groups) {
      pdgIds.push_back(group.pdgIds);
    }
    return pdgIds;
  }

  nb::tuple optimize() {
    AdaptedState state;
    interruptibly([&](Setup& setup) { state = makePartonGenerator(keys_, setup).state(); });
    adapted_.emplace(state.density);
    return nb::make_tuple(state.crossSection, state.error, state.acceptance,
                          state.trainingTrials + state.integrationTrials);
  }

  void process(nb::handle uniforms, nb::handle jacobians, nb::handle weights, nb::handle squared,
               nb::handle momenta, nb::handle groupIndices, bool adapted) {
    Borrowed arrays;
    UserPoints points;
    points.uniforms = arrays.take<const double>("random_numbers", uniforms, {-1, dimension()});
    const auto count = static_cast<std::int64_t>(arrays.first().shape(0));
    if (count > std::numeric_limits<int>::max()) {
      throw InputError("a batch is limited to 2^31 - 1 points");
    }
    points.count = static_cast<int>(count);
    points.onDevice = isOnDevice(arrays.first());
    points.jacobians = arrays.take<const double>("jacobian", jacobians, {count});
    points.weights = arrays.take<double>("out.weights", weights, {count});
    points.squared = arrays.take<double>("out.squared", squared, {count});
    points.momenta = arrays.take<double>("out.momenta", momenta, {count, legs(), 4});
    points.groups = arrays.take<int>("out.group", groupIndices, {count});
    if (weights.is_none()) {
      throw nb::type_error("out.weights must be an array");
    }
    if (adapted && !adapted_) {
      throw InputError("vegas=True needs the grids that optimize() makes");
    }

    PointSums sums;
    const auto work = [&](Setup& setup) {
      Queue queue{setup.device(), setup.executor()};
      sums = evaluate(queue, *integrand_, adapted ? *adapted_ : *flat_, points);
    };
    constexpr double briefOperations = 2e9;  // too brief for anyone to interrupt
    if (static_cast<double>(count) * integrand_->cost() < briefOperations) {
      const nb::gil_scoped_release release;
      job_.withSetup(work);
    } else {
      interruptibly(work);
    }
    total_.add(sums);
  }

  nb::tuple sums() const {
    return nb::make_tuple(total_.points, total_.nonZero, total_.notFinite, total_.sum, total_.squares,
                          total_.sizes, total_.largest);
  }

private:
  bool isOnDevice(const nb::ndarray<nb::ro>& array) const {
    if (array.device_type() == nb::device::cpu::value ||
        array.device_type() == nb::device::cuda_host::value) {
      return false;
    }
    const int gpu = job_.config().settings().device.index;
    if (array.device_type() != nb::device::cuda::value) {
      throw InputError("random_numbers must lie in the memory of the host or of a CUDA device");
    }
    if (backend_ != Backend::cuda || array.device_id() != gpu) {
      throw InputError(concat("random_numbers lies on GPU ", array.device_id(),
                              "; make the Integrand with backend=\"cuda\" and device=", array.device_id()));
    }
    return true;
  }

  /// Works on another thread, so that this one can heed Ctrl-C.
  void interruptibly(const std::function<void(Setup&)>& work) {
    std::atomic<bool> stop = false;
    auto done = std::async(std::launch::async, [&] { job_.withSetup(work, &stop); });
    try {
      waitUntil([&](auto patience) { return done.wait_for(patience) == std::future_status::ready; });
    } catch (...) {
      stop = true;
      done.wait();
      throw;
    }
    done.get();
  }

  Job job_;
  HardProcessKeys keys_;
  Backend backend_ = Backend::cpu;
  std::optional<Integrand> integrand_;
  std::optional<DensityTables> flat_, adapted_;
  PointSums total_;
};

}  // namespace

void bindIntegrand(nb::module_& module) {
  const auto optional = nb::arg().none();
  nb::class_<JobIntegrand>(module, "Integrand")
      .def(nb::init<const Json&, const std::string&>(), WithoutGil{})
      .def_prop_ro("dimension", &JobIntegrand::dimension)
      .def_prop_ro("backend", &JobIntegrand::backend)
      .def_prop_ro("samples_helicities", &JobIntegrand::samplesHelicities)
      .def("groups", &JobIntegrand::groups)
      .def("optimize", &JobIntegrand::optimize)
      .def("process", &JobIntegrand::process, nb::arg(), optional, optional, optional, optional, optional,
           nb::arg())
      .def("sums", &JobIntegrand::sums);
}

}  // namespace bt::python
