// Our event files and LHEH5. The library's own faults are not ours, so it writes the file, from lines such as
//   data PATH TYPE SHAPE VALUE...      attribute PATH@NAME TYPE SHAPE VALUE...      link PATH TARGET
// A SHAPE is 3, 2x13, or - for a scalar. Rows without values stay unwritten. In a text, | breaks the line.

#include <algorithm>

#include "Bridge/Hdf5/EventReader.h"
#include "Bridge/Hdf5/EventWriter.h"
#include "Bridge/Hdf5/Lheh5Reader.h"
#include "Bridge/Hdf5/detail/Library.h"
#include "Core/Base/Text.h"
#include "tests/fuzz/HardEvents.h"
#include "tests/fuzz/Harness.h"

namespace bt::fuzz::hdf5_input {
namespace {

using hdf5::detail::checked;
using hdf5::detail::Handle;

constexpr double mostWritten = 4096;

/// The type, shape and values that end a line.
class Values {
public:
  explicit Values(std::string_view line) : typeName_{takeUpTo(line, ' ')} {
    for (std::string_view shape = takeUpTo(line, ' ');
         !shape.empty() && shape != "-" && extents_.size() < 3;) {
      extents_.push_back(numberIn<std::uint64_t>(takeUpTo(shape, 'x')).value_or(0) % (hsize_t{1} << 62));
      count_ *= static_cast<double>(extents_.back());
    }
    while (!line.empty()) {
      std::ranges::replace(words_.emplace_back(takeUpTo(line, ' ')), '|', '\n');
    }
  }

  void addDataset(hid_t file, const std::string& path, hid_t links) {
    const Handle creation{H5Pcreate(H5P_DATASET_CREATE)};
    if (count_ > static_cast<double>(words_.size()) && !extents_.empty()) {
      const std::vector<hsize_t> chunk(extents_.size(), 1);
      checked(H5Pset_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
      checked(H5Pset_shuffle(creation));
    }
    const Handle dataset{H5Dcreate2(file, path.c_str(), type(), space(), links, creation, H5P_DEFAULT)};
    if (count_ <= static_cast<double>(words_.size())) {
      write([&](hid_t given, const void* values) {
        return H5Dwrite(dataset, given, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
      });
    }
  }

  void addAttribute(hid_t object, const std::string& name) {
    if (count_ <= mostWritten) {
      const Handle attribute{H5Acreate2(object, name.c_str(), type(), space(), H5P_DEFAULT, H5P_DEFAULT)};
      write([&](hid_t given, const void* values) { return H5Awrite(attribute, given, values); });
    }
  }

private:
  static constexpr std::size_t textWidth = 24;

  Handle space() const {
    return Handle{H5Screate_simple(static_cast<int>(extents_.size()), extents_.data(), nullptr)};
  }

  Handle type() const {
    const std::map<std::string_view, hid_t> numbers{{"i2", H5T_STD_I16BE},  {"i4", H5T_STD_I32LE},
                                                    {"i8", H5T_STD_I64LE},  {"u8", H5T_STD_U64LE},
                                                    {"f4", H5T_IEEE_F32LE}, {"f8", H5T_IEEE_F64LE}};
    if (numbers.contains(typeName_)) {
      return Handle{H5Tcopy(numbers.at(typeName_))};
    }
    Handle text{H5Tcopy(H5T_C_S1)};
    checked(H5Tset_size(text, typeName_ == "fixed" ? textWidth : H5T_VARIABLE));
    return text;
  }

  template <class Write>
  void write(Write to) {
    words_.resize(static_cast<std::size_t>(count_) + 1);
    std::vector<double> numbers;
    std::vector<const char*> pointers;
    std::string padded;
    for (const std::string& word : words_) {
      numbers.push_back(numberIn<double>(word).value_or(0));
      pointers.push_back(word.c_str());
      padded += (word + std::string(textWidth, '\0')).substr(0, textWidth);
    }
    if (H5Tget_class(type()) != H5T_STRING) {
      checked(to(H5T_NATIVE_DOUBLE, numbers.data()));
    } else {
      checked(to(type(), typeName_ == "fixed" ? padded.data() : static_cast<const void*>(pointers.data())));
    }
  }

  std::string_view typeName_;
  std::vector<hsize_t> extents_;
  double count_ = 1;
  std::vector<std::string> words_;
};

void writeFile(const std::string& path, std::string_view script) {
  const hdf5::detail::Lock lock;
  const Handle file{H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)};
  const Handle links{H5Pcreate(H5P_LINK_CREATE)};
  checked(H5Pset_create_intermediate_group(links, 1));
  while (!script.empty()) {
    std::string_view line = takeUpTo(script);
    const std::string_view command = takeUpTo(line, ' ');
    std::string_view name = takeUpTo(line, ' ');
    const std::string object{takeUpTo(name, '@')};
    if (command == "data") {
      Values{line}.addDataset(file, object, links);
    } else if (command == "attribute") {
      Values{line}.addAttribute(Handle{H5Oopen(file, object.c_str(), H5P_DEFAULT)}, std::string{name});
    } else if (command == "link") {
      checked(H5Lcreate_hard(file, std::string{line}.c_str(), file, object.c_str(), links, H5P_DEFAULT));
    } else if (command == "soft") {
      checked(H5Lcreate_soft(std::string{line}.c_str(), file, object.c_str(), links, H5P_DEFAULT));
    }
  }
}

/// One of each thing that a product can have.
struct Small final : Product {
  Column<float> x;
  Column<int> listOffsets{0}, listed;
  std::vector<std::string> names;

  void describe(Layout& layout) override {
    layout.column("x", x, "mm");
    layout.list("list", listOffsets);
    layout.column("listed", listed);
    layout.names("some", names);
  }
};

void readEvents(const test::ScratchFolder& folder, const std::string& path) {
  const hdf5::EventReader reader{path};
  reader.provenance();
  const int events = static_cast<int>(std::min<std::int64_t>(reader.events(), 3));
  reader.eventNumbers(reader.events() - events, events);
  for (const hdf5::ProductLabel& label : reader.products()) {
    if (reader.bytesOf(label.name) > 1000) {
      throw InputError("too many rows to be quick");
    }
    Small product;
    reader.read(label.name, reader.events() - events, events, product);
    requireShape(product);
  }
  if (reader.events() < 1000) {
    hdf5::join({path, path}, folder / "joined", "");
  }
}

void readHardEvents(const std::string& path) {
  const hdf5::Lheh5Reader reader{path};
  reader.bytesPerEvent();
  const lhe::Sample sample{reader.run(), reader.firstWeight()};
  lhe::ProductMaker maker{sample};
  const std::vector<lhe::Event> events = reader.read(0, std::min<std::int64_t>(reader.events(), 3));
  for (const lhe::Event& event : events) {
    maker.add(event);
  }
  if (!events.empty()) {
    useHardEvents(maker.finish());
  }
}

}  // namespace

BT_HARNESS(hdf5) {
  const bool isLheh5 = takeUpTo(input) == "lheh5";
  const test::ScratchFolder folder;
  const std::string path = folder / "given";
  writeFile(path, input);
  if (isLheh5) {
    readHardEvents(path);
  } else {
    readEvents(folder, path);
  }
}

}  // namespace bt::fuzz::hdf5_input
