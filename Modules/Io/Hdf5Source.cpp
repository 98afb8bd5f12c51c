#include <algorithm>

#include "Bridge/Framework/BatchSize.h"
#include "Bridge/Hdf5/EventReader.h"
#include "Modules/Io/EventOrigin.h"
#include "Modules/Io/IoModules.h"

namespace bt {
namespace {

using hdf5::ProductLabel;

std::string moduleOf(const ProductLabel& label) {
  return label.name.substr(0, label.name.find('.'));
}

std::string productOf(const ProductLabel& label) {
  return label.name.substr(label.name.find('.') + 1);
}

/// Those that any of the names means, or all. An EventOrigin always comes along.
std::vector<ProductLabel> select(const std::vector<ProductLabel>& stored,
                                 const std::vector<std::string>& names) {
  const auto means = [](const std::string& name, const ProductLabel& label) {
    return name == label.name || name == moduleOf(label) || name == productOf(label);
  };
  for (const std::string& name : names) {
    if (std::ranges::none_of(stored, [&](const ProductLabel& label) { return means(name, label); })) {
      std::vector<std::string> valid(stored.size());
      std::ranges::transform(stored, valid.begin(), &ProductLabel::name);
      throw InputError(unknownName("product", name, valid));
    }
  }
  std::vector<ProductLabel> chosen = stored;
  std::erase_if(chosen, [&](const ProductLabel& label) {
    return !names.empty() && label.typeName != EventOrigin::typeName &&
           std::ranges::none_of(names, [&](const std::string& name) { return means(name, label); });
  });
  return chosen;
}

/// The product's own name, or "label_product" where that would be ambiguous.
std::string outputName(const ProductLabel& label, const std::vector<ProductLabel>& chosen) {
  const bool unique = std::ranges::count(chosen, productOf(label), productOf) == 1;
  return unique ? productOf(label) : moduleOf(label) + "_" + productOf(label);
}

const ProductType& typeOf(const ProductLabel& label, const Catalogs& catalogs) {
  const std::vector<std::string> known = catalogs.names<ProductType>();
  if (std::ranges::count(known, label.typeName) == 0) {
    throw InputError(concat(label.name, " has the unknown type '", label.typeName,
                            "'; load its plugin, or name the other products in the key 'products'"));
  }
  const auto& type = catalogs.at<ProductType>(label.typeName);
  if (type.version != label.version) {
    throw InputError(concat(label.name, " is version ", label.version, " of ", label.typeName,
                            ", but this program reads version ", type.version));
  }
  return type;
}

class Hdf5Source final : public Source {
public:
  struct Config {
    InputFile file;
    std::vector<std::string> products;

    void describe(Schema& schema) {
      schema.field("file", file, "A file that Hdf5Writer wrote").required();
      schema.field("products", products, "Each a \"label.product\", \"label\" or \"product\"; all if empty");
    }
  };

  Hdf5Source(const Config& config, Ports& ports, Setup& setup) : reader_{config.file.path} {
    try {
      declare(select(reader_.products(), config.products), ports, setup.catalogs());
    } catch (const InputError& error) {
      throw InputError(concat(config.file.path, ": ", error.what()));
    }
    // A missing column shows now, and not in every event.
    for (const Provided& provided : provided_) {
      reader_.read(provided.stored, 0, 0, *provided.type->make());
    }
  }

  std::optional<std::uint64_t> events() const override { return reader_.events(); }

  int batchSize(Backend backend) const override {
    return storedBytes.events(
        static_cast<double>(bytes_) / std::max(static_cast<double>(reader_.events()), 1.0), backend);
  }

  void process(Batch& batch) const override {
    const auto first = static_cast<std::int64_t>(batch.eventNumbers().front());
    for (const Provided& provided : provided_) {
      std::unique_ptr<Product> product = provided.type->make();
      reader_.read(provided.stored, first, batch.size(), *product);
      batch.put(provided.output, std::move(product));
    }
    if (origin_) {
      batch.put(*origin_, EventOrigin::of(reader_.eventNumbers(first, batch.size())));
    }
  }

private:
  struct Provided {
    std::string stored;
    const ProductType* type;
    AnyOutput output;
  };

  void declare(const std::vector<ProductLabel>& chosen, Ports& ports, const Catalogs& catalogs) {
    for (const ProductLabel& label : chosen) {
      const ProductType& type = typeOf(label, catalogs);
      provided_.push_back({label.name, &type, ports.writes(outputName(label, chosen), label.typeName)});
      bytes_ += reader_.bytesOf(label.name);
    }
    if (lacksEvents() && std::ranges::count(chosen, EventOrigin::typeName, &ProductLabel::typeName) == 0) {
      origin_ = ports.writes<EventOrigin>("origin");
    }
  }

  /// Event numbers rise, so the last one tells.
  bool lacksEvents() const {
    const std::int64_t last = reader_.events() - 1;
    return last >= 0 && reader_.eventNumbers(last, 1).front() != static_cast<std::uint64_t>(last);
  }

  hdf5::EventReader reader_;
  std::vector<Provided> provided_;
  std::optional<Output<EventOrigin>> origin_;
  std::int64_t bytes_ = 0;
};

}  // namespace

void addHdf5Source(Registry& registry) {
  registry.addModule<Hdf5Source>("Hdf5Source", "Reads the products in a file of Hdf5Writer");
}

}  // namespace bt
