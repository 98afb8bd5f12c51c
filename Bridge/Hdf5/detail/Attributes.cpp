#include "Bridge/Hdf5/detail/Attributes.h"

#include <algorithm>

#include "Core/Base/Error.h"

namespace bt::hdf5::detail {
namespace {

void set(hid_t object, const char* name, hid_t type, const void* value) {
  const Handle space{H5Screate(H5S_SCALAR)};
  const Handle attribute{H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT)};
  checked(H5Awrite(attribute, type, value));
}

std::optional<Handle> open(hid_t object, const char* name, H5T_class_t kind, const char* kindInWords) {
  if (checked(H5Aexists(object, name)) == 0) {
    return std::nullopt;
  }
  Handle attribute{H5Aopen(object, name, H5P_DEFAULT)};
  if (H5Tget_class(Handle{H5Aget_type(attribute)}) != kind ||
      H5Sget_simple_extent_npoints(Handle{H5Aget_space(attribute)}) != 1) {
    throw InputError(concat("the attribute '", name, "' is not ", kindInWords));
  }
  return attribute;
}

}  // namespace

void setText(hid_t object, const char* name, const std::string& text) {
  const Handle type{H5Tcopy(H5T_C_S1)};
  checked(H5Tset_size(type, std::max<std::size_t>(text.size(), 1)));
  checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  set(object, name, type, text.c_str());
}

void setInteger(hid_t object, const char* name, int value) {
  set(object, name, H5T_NATIVE_INT, &value);
}

std::vector<std::string> attributeNames(hid_t object) {
  std::vector<std::string> names;
  const auto note = [](hid_t, const char* name, const H5A_info_t*, void* all) -> herr_t {
    static_cast<std::vector<std::string>*>(all)->emplace_back(name);
    return 0;
  };
  checked(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, note, &names));
  return names;
}

std::optional<std::string> textOf(hid_t object, const char* name) {
  const auto attribute = open(object, name, H5T_STRING, "text");
  if (!attribute) {
    return std::nullopt;
  }
  const Handle type{H5Aget_type(*attribute)};
  if (checked(H5Tis_variable_str(type)) > 0) {  // as h5py writes text
    char* letters = nullptr;
    checked(H5Aread(*attribute, type, static_cast<void*>(&letters)));
    std::string text = letters != nullptr ? letters : "";
    H5free_memory(letters);
    return text;
  }
  std::string text(H5Tget_size(type), '\0');
  checked(H5Aread(*attribute, type, text.data()));
  return text.substr(0, text.find('\0'));
}

std::optional<int> integerOf(hid_t object, const char* name) {
  const auto attribute = open(object, name, H5T_INTEGER, "an integer");
  if (!attribute) {
    return std::nullopt;
  }
  int value = 0;
  checked(H5Aread(*attribute, H5T_NATIVE_INT, &value));
  return value;
}

}  // namespace bt::hdf5::detail
