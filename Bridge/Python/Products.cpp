#include <algorithm>

#include "Bridge/Framework/PluginLoader.h"
#include "Bridge/Python/Binding.h"
#include "Bridge/Python/CacheEviction.h"

namespace bt::python {
namespace {

using NameLists = std::map<std::string, std::vector<std::string>>;

/// Each table's offsets and then its fields, under paths such as "x" and "hits/offsets".
std::vector<Layout::Field> columnsOf(const Product& product) {
  std::vector<Layout::Field> columns;
  for (Layout::Table& table : product.layout().tables) {
    const std::string prefix = table.name.empty() ? "" : table.name + "/";
    columns.push_back({prefix + "offsets", "", ElementType::int32, table.offsets});
    for (Layout::Field& field : table.fields) {
      field.name.insert(0, prefix);
      columns.push_back(std::move(field));
    }
  }
  return columns;
}

nb::dlpack::dtype dtypeOf(ElementType type) {
  constexpr nb::dlpack::dtype dtypes[] = {nb::dtype<std::int32_t>(), nb::dtype<std::uint32_t>(),
                                          nb::dtype<std::int64_t>(), nb::dtype<std::uint64_t>(),
                                          nb::dtype<float>(),        nb::dtype<double>()};
  return dtypes[static_cast<int>(type)];
}

/// The columns of one product, listed once. The views that it makes keep it, and so the product, alive.
class Columns {
public:
  explicit Columns(const HeldProduct& held)
      : product_{held.product}, fields_{columnsOf(*product_)}, evicts_{held.evictsReadColumns} {}
  Columns(Columns&&) = default;
  ~Columns() { std::ranges::for_each(toEvict_, evictFromCaches); }

  nb::dict units() const {
    nb::dict all;
    for (const Layout::Field& field : fields_) {
      all[field.name.c_str()] = field.unit;
    }
    return all;
  }

  nb::ndarray<nb::numpy, nb::ro> view(const std::string& path, bool willBeRead) {
    const auto field = std::ranges::find(fields_, path, &Layout::Field::name);
    if (field == fields_.end()) {
      throw nb::key_error(path.c_str());
    }
    static constexpr double nothing = 0;  // NumPy takes a null pointer as a request to allocate
    const std::span<const std::byte> bytes = field->values->bytes();
    const void* data = bytes.empty() ? static_cast<const void*>(&nothing) : bytes.data();
    if (evicts_ && willBeRead && std::ranges::count(toEvict_, bytes.data(), &Bytes::data) == 0) {
      toEvict_.push_back(bytes);
    }
    return {
        data, {static_cast<std::size_t>(field->values->size())}, nb::find(this), {}, dtypeOf(field->type)};
  }

private:
  using Bytes = std::span<const std::byte>;

  std::shared_ptr<const Product> product_;
  std::vector<Layout::Field> fields_;
  bool evicts_;
  std::vector<Bytes> toEvict_;
};

HeldProduct emptyProduct(const std::string& typeName, const std::vector<std::string>& plugins) {
  Catalogs catalogs = shippedCatalogs();
  for (const std::string& plugin : plugins) {
    loadPlugin(plugin, catalogs);
  }
  const auto& type = catalogs.at<ProductType>(typeName);
  return {{{"", "", typeName, type.version}, type, type.make()}};
}

using Array = nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// A product of the same type, with copies of these arrays.
HeldProduct filled(const HeldProduct& like, const std::map<std::string, Array>& arrays,
                   const NameLists& names) {
  const std::shared_ptr<Product> product = like.type.make();
  for (const Layout::Field& field : columnsOf(*product)) {
    const Array& array = arrays.at(field.name);
    if (array.dtype() != dtypeOf(field.type)) {
      throw InputError(concat("column '", field.name, "' has the wrong dtype"));
    }
    const std::span<std::byte> to = field.values->resetBytes(static_cast<std::int64_t>(array.size()));
    std::copy_n(static_cast<const std::byte*>(array.data()), to.size(), to.data());
  }
  for (const Layout::Names& list : product->layout().nameLists) {
    *list.values = names.at(list.name);
  }
  checkShape(*product);
  return {{like.info, like.type, product}};
}

HeldProduct joined(const std::vector<HeldProduct>& parts) {
  const HeldProduct& first = parts.at(0);
  std::vector<const Product*> products;
  for (const HeldProduct& part : parts) {
    if (part.info.typeName != first.info.typeName) {
      throw InputError(concat("cannot join ", first.info.typeName, " and ", part.info.typeName));
    }
    products.push_back(part.product.get());
  }
  const std::shared_ptr<Product> all = first.type.make();
  joinEvents(products, *all);
  return {{first.info, first.type, all}};
}

NameLists namesOf(const HeldProduct& shared) {
  NameLists names;
  for (const Layout::Names& list : shared.product->layout().nameLists) {
    names[list.name] = *list.values;
  }
  return names;
}

}  // namespace

void bindProducts(nb::module_& module) {
  nb::class_<Columns>(module, "Columns").def("units", &Columns::units).def("view", &Columns::view);
  nb::class_<HeldProduct>(module, "Product")
      .def_static("empty", &emptyProduct, WithoutGil{})
      .def_static("joined", &joined, WithoutGil{})
      .def("filled", &filled)
      .def_prop_ro("type", [](const HeldProduct& own) { return own.info.typeName; })
      .def_prop_ro("events", [](const HeldProduct& own) { return own.product->events(); })
      .def("names", &namesOf)
      .def("columns", [](const HeldProduct& own) { return Columns{own}; });
}

}  // namespace bt::python
