// The modules that stand for Python's functions and arrays in a job. Any program can build them, as `merge`
// has to, but only the Python package can run them.

#include "Bridge/Framework/Plugin.h"

#include <typeinfo>

#include "Bridge/Embedding/Channel.h"
#include "Bridge/Framework/BatchSize.h"
#include "Core/Analysis/ExactSum.h"

namespace bt {
namespace {

/// The way to Python, if it has started the job.
class Link {
public:
  explicit Link(const Setup& setup)
      : embedder_{setup.catalogs().names<Embedder>().empty()
                      ? nullptr
                      : &setup.catalogs().at<Embedder>(Embedder::name)} {}

  explicit operator bool() const { return embedder_ != nullptr; }
  const Embedder* operator->() const {
    if (embedder_ == nullptr) {
      throw InputError("this module runs only in a job that Python starts");
    }
    return embedder_;
  }

private:
  const Embedder* embedder_;
};

struct FunctionConfig {
  std::string function;
  std::vector<std::string> products;

  void describe(Schema& schema) {
    schema.field("function", function, "Its name, for the record");
    schema.field("products", products, "Each a \"label.product\", \"label\" or \"product\"; all if empty");
  }
};

class PythonFilter final : public Filter {
public:
  using Config = FunctionConfig;

  PythonFilter(const Config& config, Ports& ports, Setup& setup)
      : python_{setup}, inputs_{ports.readsList(config.products)} {}

  std::vector<bool> select(Batch& batch) const override {
    return python_->channel->ask({Message::Kind::select, batch.label(), share(batch, inputs_)}).keep;
  }

private:
  Link python_;
  InputList inputs_;
};

/// A batch goes to Python when its state is merged. That happens in event order, and only once, even if
/// another module fails and the batch is run again in halves.
struct Delivery {
  static constexpr std::int64_t savedVersion = 1;

  Channel* channel = nullptr;  ///< null once there is nothing to send
  Message message;
  std::map<std::string, ExactSum> sums;

  void merge(const Delivery& part) {
    for (const auto& [name, sum] : part.sums) {
      sums[name].merge(sum);
    }
    if (part.channel != nullptr && part.message.kind == Message::Kind::batch) {
      part.channel->tell(part.message);
    } else if (part.channel != nullptr) {
      add(part.channel->ask(part.message));
    }
  }

  void add(const Answer& answer) {
    for (const auto& [name, terms] : answer.terms) {
      ExactSum& sum = sums[name];
      for (const double term : terms) {
        sum.add(term);
      }
    }
  }

  std::string save() const {
    SumsWriter words;
    words.put(savedVersion);
    words.put(std::ssize(sums));
    for (const auto& [name, sum] : sums) {
      words.put(std::ssize(name));
      for (const char letter : name) {
        words.put(static_cast<unsigned char>(letter));
      }
      sum.save(words);
    }
    return words.bytes();
  }

  void load(std::string_view saved) {
    SumsReader words{saved};
    words.expect(savedVersion);
    for (std::int64_t left = words.nextCount(); left > 0; --left) {
      std::string name(words.next(0, std::ssize(saved)), ' ');
      std::ranges::generate(name, [&] { return static_cast<char>(words.next(0, 255)); });
      sums[name] = ExactSum::load(words);
    }
    words.expectEnd();
  }
};

template <Message::Kind kind>
class PythonAnalyser final : public Analyser<Delivery> {
public:
  using Config = FunctionConfig;

  PythonAnalyser(const Config& config, Ports& ports, Setup& setup)
      : python_{setup}, inputs_{ports.readsList(config.products)} {}

  Delivery emptyState() const override { return {}; }

  void analyse(Batch& batch, Delivery& state) const override {
    if (python_ || kind == Message::Kind::analyse) {
      state = {python_->channel, {kind, batch.label(), share(batch, inputs_)}, {}};
    }
  }

  void report(const Delivery& total, Report& report) const override {
    for (const auto& [name, sum] : total.sums) {
      report.results[name] = sum.value();
    }
  }

private:
  Link python_;
  InputList inputs_;
};

class PythonArrays final : public Source {
public:
  struct Config {
    std::map<std::string, std::string> products;
    std::uint64_t events = 0, bytes = 0;
    std::string checksum;

    void describe(Schema& schema) {
      schema.field("products", products, "The type of each product, by name").required();
      schema.field("events", events, "How many the arrays hold").required();
      schema.field("bytes", bytes, "The arrays' size");
      schema.field("checksum", checksum, "Of the arrays, so that `merge` and `--resume` can tell them apart");
    }
  };

  PythonArrays(const Config& config, Ports& ports, Setup& setup) : config_{config}, python_{setup} {
    for (const auto& [name, type] : config.products) {
      given_.push_back({concat(ports.label(), ".", name), ports.writes(name, type),
                        &setup.catalogs().at<ProductType>(type)});
    }
  }

  std::optional<std::uint64_t> events() const override { return config_.events; }

  int batchSize(Backend backend) const override {
    return storedBytes.events(
        static_cast<double>(config_.bytes) / std::max(static_cast<double>(config_.events), 1.0), backend);
  }

  void process(Batch& batch) const override {
    const std::vector<int> wanted(batch.eventNumbers().begin(), batch.eventNumbers().end());
    for (const Given& given : given_) {
      std::unique_ptr<Product> product = given.type->make();
      const auto all = python_->products.find(given.name);
      if (all == python_->products.end() || !sameType(*all->second, *product) ||
          std::cmp_not_equal(all->second->events(), config_.events)) {
        throw InputError(concat("Python has given no such arrays for '", given.name, "'"));
      }
      copyEvents(*all->second, wanted, *product);
      batch.put(given.output, std::move(product));
    }
  }

private:
  struct Given {
    std::string name;
    AnyOutput output;
    const ProductType* type;
  };

  static bool sameType(const Product& one, const Product& other) { return typeid(one) == typeid(other); }

  Config config_;
  Link python_;
  std::vector<Given> given_;
};

}  // namespace
}  // namespace bt

BUNCHTRAIN_PLUGIN(registry) {
  using Kind = bt::Message::Kind;
  registry.addModule<bt::PythonArrays>("PythonArrays", "Internal: stands for Python's Arrays");
  registry.addModule<bt::PythonFilter>("PythonFilter", "Internal: stands for Python's Filter");
  registry.addModule<bt::PythonAnalyser<Kind::analyse>>("PythonAnalyser",
                                                        "Internal: stands for Python's Analyser");
  registry.addModule<bt::PythonAnalyser<Kind::batch>>("PythonBatches",
                                                      "Internal: hands batches to a loop in Python");
}
