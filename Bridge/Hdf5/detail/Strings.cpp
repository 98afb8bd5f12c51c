#include "Bridge/Hdf5/detail/Strings.h"

#include <algorithm>

#include "Bridge/Hdf5/detail/Opening.h"

namespace bt::hdf5::detail {
namespace {

constexpr std::size_t mostBytes = std::size_t{64} << 20;
constexpr std::size_t mostStrings = 100'000;

Handle variableText() {
  Handle type{H5Tcopy(H5T_C_S1)};
  checked(H5Tset_size(type, H5T_VARIABLE));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

/// `read` fills a buffer with elements of that type.
template <class Read>
std::vector<std::string> readStrings(const char* name, const Handle& type, const Handle& space, Read read) {
  const std::size_t count = checked(H5Sget_simple_extent_npoints(space));
  const std::size_t width = H5Tget_size(type);
  if (H5Tget_class(type) != H5T_STRING || width == 0 || count > mostBytes / width) {
    throw InputError(concat("'", name, "' is not text of at most ", mostBytes >> 20, " MiB"));
  }
  if (count > mostStrings) {
    throw InputError(concat("'", name, "' has more than the limit of ", mostStrings, " texts"));
  }
  std::vector<std::string> strings;
  if (count == 0) {
    return strings;
  }
  if (checked(H5Tis_variable_str(type)) > 0) {
    std::vector<char*> pointers(count);
    checked(read(static_cast<void*>(pointers.data())));
    for (char* letters : pointers) {
      strings.emplace_back(letters != nullptr ? letters : "");
      H5free_memory(letters);
    }
    return strings;
  }
  std::string all(count * width, '\0');
  checked(read(all.data()));
  for (std::size_t at = 0; at < all.size(); at += width) {
    const std::string padded = all.substr(at, width);
    strings.push_back(padded.substr(0, padded.find('\0')));
  }
  return strings;
}

}  // namespace

void setStrings(hid_t object, const char* attribute, const std::vector<std::string>& strings) {
  std::vector<const char*> pointers(strings.size());
  std::ranges::transform(strings, pointers.begin(), &std::string::c_str);
  const hsize_t count = strings.size();
  const Handle type = variableText();
  const Handle space{H5Screate_simple(1, &count, nullptr)};
  const Handle made{H5Acreate2(object, attribute, type, space, H5P_DEFAULT, H5P_DEFAULT)};
  checked(H5Awrite(made, type, static_cast<const void*>(pointers.data())));
}

void writeString(hid_t group, const char* name, const std::string& text) {
  const char* letters = text.c_str();
  const Handle type = variableText();
  const Handle creation{H5Pcreate(H5P_DATASET_CREATE)};
  checked(H5Pset_obj_track_times(creation, false));
  const Handle made{
      H5Dcreate2(group, name, type, Handle{H5Screate(H5S_SCALAR)}, H5P_DEFAULT, creation, H5P_DEFAULT)};
  checked(H5Dwrite(made, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, static_cast<const void*>(&letters)));
}

std::vector<std::string> stringsOf(hid_t object, const char* attribute) {
  if (checked(H5Aexists(object, attribute)) == 0) {
    return {};
  }
  const Handle opened{H5Aopen(object, attribute, H5P_DEFAULT)};
  const Handle type{H5Aget_type(opened)};
  return readStrings(attribute, type, Handle{H5Aget_space(opened)},
                     [&](void* into) { return H5Aread(opened, type, into); });
}

std::string readString(hid_t group, const char* name) {
  checkIsHere(group, name);
  const Handle opened{H5Dopen2(group, name, H5P_DEFAULT)};
  checkRowsAreHere(opened);
  const Handle type{H5Dget_type(opened)};
  const auto strings = readStrings(name, type, Handle{H5Dget_space(opened)}, [&](void* into) {
    return H5Dread(opened, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, into);
  });
  return strings.empty() ? "" : strings.front();
}

}  // namespace bt::hdf5::detail
