#include <gmock/gmock.h>
#include <hdf5.h>

#include <cstdlib>
#include <future>
#include <numeric>
#include <random>

#include "Bridge/Hdf5/EventReader.h"
#include "Bridge/Hdf5/EventWriter.h"
#include "Core/Base/Error.h"
#include "tests/Bridge/FormatSupport/Files.h"
#include "tests/Bridge/FormatSupport/RandomEvents.h"

// The library leaks when it meets damaged metadata.
extern "C" const char* __lsan_default_suppressions() {  // NOLINT
  return "leak:libhdf5\n";
}
extern "C" const char* __lsan_default_options() {  // NOLINT
  return "print_suppressions=0";
}

namespace bt::hdf5 {
namespace {

using test::difference;
using test::RandomEvents;
using test::refusalOf;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::vector<int> range(int first, int count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), first);
  return all;
}

template <class P>
P slice(const P& product, int first, int count) {
  P part;
  copyEvents(product, range(first, count), part);
  return part;
}

template <class P>
P read(const EventReader& reader, const std::string& name, int first, int count) {
  P product;
  reader.read(name, first, count, product);
  return product;
}

/// Event i gets the number 2^40 + 3 i, as if a filter had kept every third.
std::uint64_t numberOf(int event) {
  return (1ULL << 40) + 3ULL * event;
}

/// These three products have columns of all widths, and a list.
void append(EventWriter& writer, const RandomEvents& events, int first, int count) {
  const Particles particles = slice(events.particles, first, count);
  const Hits hits = slice(events.hits, first, count);
  const Tracks tracks = slice(events.tracks, first, count);
  std::vector<std::uint64_t> numbers(count);
  std::ranges::transform(range(first, count), numbers.begin(), numberOf);
  writer.append(numbers, {{{"gun.particles", "Particles", 1}, &particles},
                          {{"sim.hits", "Hits", 1}, &hits},
                          {{"finder.tracks", "Tracks", 1}, &tracks}});
}

std::string differenceFromFile(const EventReader& reader, const RandomEvents& events, int first, int count) {
  return difference(slice(events.particles, first, count),
                    read<Particles>(reader, "gun.particles", first, count)) +
         difference(slice(events.hits, first, count), read<Hits>(reader, "sim.hits", first, count)) +
         difference(slice(events.tracks, first, count), read<Tracks>(reader, "finder.tracks", first, count));
}

class Hdf5File : public testing::Test {
protected:
  std::string write(const std::string& name, const RandomEvents& events, int first, int count,
                    int batch = 1000) {
    EventWriter writer{folder / name};
    for (int done = 0; done == 0 || done < count; done += batch) {
      append(writer, events, first + done, std::min(batch, count - done));
    }
    writer.close();
    return folder / name;
  }

  /// What the reader says once another program has changed a good file.
  std::string refusalAfter(const std::function<void(hid_t)>& change) {
    const std::string path = write("changed.h5", few, 0, 4);
    const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
    change(file);
    H5Fclose(file);
    return refusalOf([&] { differenceFromFile(EventReader{path}, few, 0, 4); });
  }

  test::ScratchFolder folder;
  RandomEvents few{1, 4, 20};
};

TEST_F(Hdf5File, AnyRangeReadsBackExactlyWhateverTheBatches) {
  const RandomEvents events{2, 20, 4000};  // several chunks
  std::mt19937 random{3};
  for (const int batch : {1, 7, 20}) {
    const EventReader reader{write("events.h5", events, 0, 20, batch)};
    ASSERT_EQ(reader.events(), 20);
    EXPECT_EQ(differenceFromFile(reader, events, 0, 20), "");
    for (int trial = 0; trial < 10; ++trial) {
      const auto first = static_cast<int>(random() % 21);
      const auto count = static_cast<int>(random() % (21 - first));
      EXPECT_EQ(differenceFromFile(reader, events, first, count), "") << first << " " << count;
    }
    EXPECT_THAT(reader.eventNumbers(5, 2), ElementsAre(numberOf(5), numberOf(6)));
    EXPECT_THAT(refusalOf([&] { read<Hits>(reader, "sim.hits", 19, 2); }), HasSubstr("has 20 events"));
  }
}

TEST_F(Hdf5File, JoinedPartsHoldAllEventsAndTheProvenance) {
  const RandomEvents events{4, 9, 40000};  // columns longer than a block of the copy
  EventWriter{folder / "untouched.h5"}.close();
  const std::string provenance = "{\"note\": \"\u00b5" + std::string(100000, 'x') + "\"}";
  join({folder / "untouched.h5", write("a.h5", events, 0, 1), write("b.h5", events, 1, 0),
        write("c.h5", events, 1, 8)},
       folder / "joined.h5", provenance);
  const EventReader reader{folder / "joined.h5"};
  EXPECT_EQ(differenceFromFile(reader, events, 0, 9), "");
  EXPECT_EQ(reader.eventNumbers(8, 1)[0], numberOf(8));
  EXPECT_TRUE(reader.provenance() == provenance);
  EXPECT_THAT(reader.products(), ElementsAre(ProductLabel{"finder.tracks", "Tracks", 1},
                                             ProductLabel{"gun.particles", "Particles", 1},
                                             ProductLabel{"sim.hits", "Hits", 1}));
}

TEST_F(Hdf5File, NoEventsStillShowTheProducts) {
  EventWriter{folder / "untouched.h5"}.close();
  join({write("empty.h5", few, 0, 0), folder / "untouched.h5"}, folder / "joined.h5", "");
  const EventReader reader{folder / "joined.h5"};
  EXPECT_EQ(reader.events(), 0);
  EXPECT_EQ(reader.products().size(), 3);
}

TEST_F(Hdf5File, PartsOfOtherProductsAreNotJoined) {
  EventWriter other{folder / "other.h5"};
  other.append(std::vector<std::uint64_t>{0, 1, 2, 3}, {{{"sim.hits", "Hits", 1}, &few.hits}});
  other.close();
  EXPECT_THAT(refusalOf([&] {
                join({write("a.h5", few, 0, 4), folder / "other.h5"}, folder / "joined.h5", "");
              }),
              AllOf(StartsWith(folder / "other.h5"), HasSubstr("differ")));
}

TEST_F(Hdf5File, ThreadsReadAndWriteAtOnce) {
  const EventReader shared{write("shared.h5", few, 0, 4)};
  std::vector<std::future<std::string>> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread) {
    threads.push_back(std::async(std::launch::async, [&, thread] {
      const EventReader own{write(concat(thread, ".h5"), few, 0, 4, 1)};
      return differenceFromFile(own, few, 0, 4) + differenceFromFile(shared, few, thread, 1);
    }));
  }
  for (auto& thread : threads) {
    EXPECT_EQ(thread.get(), "");
  }
}

TEST_F(Hdf5File, ForeignFilesAreNamed) {
  const auto refusal = [](const std::string& path) { return refusalOf([&] { EventReader{path}; }); };
  H5Fclose(H5Fcreate((folder / "plain.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
  EXPECT_THAT(refusal(folder / "plain.h5"), HasSubstr("not an event file of bunchtrain"));
  EXPECT_THAT(refusal(folder.write("text.h5", "some text")), HasSubstr("not an HDF5 file"));
  EXPECT_THAT(refusal(folder.write("events.bin", "\xEF\xBE")), HasSubstr("MkFitSource"));
  EXPECT_THAT(refusal(folder / "none.h5"), HasSubstr("No such file"));
  EXPECT_THAT(refusal(folder / "."), HasSubstr("not a regular file"));
}

TEST_F(Hdf5File, ChangedContentsAreNamed) {
  const auto setAttribute = [](const char* object, const char* name, const void* value) {
    return [=](hid_t file) {
      const hid_t owner = H5Oopen(file, object, H5P_DEFAULT);
      const hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT);
      const hid_t type = H5Aget_type(attribute);
      H5Awrite(attribute, type, value);
      H5Tclose(type);
      H5Aclose(attribute);
      H5Oclose(owner);
    };
  };
  const auto resize = [](const char* path, hsize_t rows) {
    return [=](hid_t file) {
      const hid_t dataset = H5Dopen2(file, path, H5P_DEFAULT);
      H5Dset_extent(dataset, &rows);
      H5Dclose(dataset);
    };
  };
  const auto makeOffsetsFall = [&](hid_t file) {
    const std::array<std::int64_t, 5> offsets{0, 1, 0, 1, few.hits.size()};
    const hid_t dataset = H5Dopen2(file, "/products/sim.hits/offsets", H5P_DEFAULT);
    H5Dwrite(dataset, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, offsets.data());
    H5Dclose(dataset);
  };
  const auto removeX = [](hid_t file) { H5Ldelete(file, "/products/sim.hits/x", H5P_DEFAULT); };
  const auto moveMaskToX = [&](hid_t file) {
    removeX(file);
    H5Lmove(file, "/products/sim.hits/mask", file, "/products/sim.hits/x", H5P_DEFAULT, H5P_DEFAULT);
  };
  const int two = 2;
  EXPECT_EQ(refusalAfter([](hid_t) {}), "");
  EXPECT_THAT(refusalAfter(setAttribute("/", "format_version", &two)), HasSubstr("format version 2"));
  EXPECT_THAT(refusalAfter(setAttribute("/products/sim.hits/x", "unit", "cm")),
              HasSubstr("'cm' instead of 'mm'"));
  EXPECT_THAT(refusalAfter(resize("/products/sim.hits/y", 1)), HasSubstr("sim.hits/y: has 1 rows"));
  EXPECT_THAT(refusalAfter(resize("/event_numbers", 1ULL << 31)), HasSubstr("more than the file can hold"));
  EXPECT_THAT(refusalAfter(makeOffsetsFall), HasSubstr("sim.hits/offsets: falls"));
  EXPECT_THAT(refusalAfter(removeX), HasSubstr("sim.hits/x: is missing"));
  EXPECT_THAT(refusalAfter(moveMaskToX), HasSubstr("is uint64 instead of float32"));
}

TEST_F(Hdf5File, DamageIsRefusedQuietlyOrChangesNothing) {
  join({write("part.h5", few, 0, 4)}, folder / "good.h5", "{}");
  const std::string good = test::contentsOf(folder / "good.h5");
  std::mt19937 random{5};
  int refused = 0;
  testing::internal::CaptureStderr();
  for (int trial = 0; trial < 200; ++trial) {
    std::string bytes = good;
    const std::size_t position = random() % bytes.size();
    const bool truncated = trial % 10 == 0;
    bytes[position] = static_cast<char>(bytes[position] ^ 1 << random() % 8);
    const std::string path = folder.write("damaged.h5", truncated ? good.substr(0, position) : bytes);
    const std::string message =
        refusalOf([&] { EXPECT_EQ(differenceFromFile(EventReader{path}, few, 0, 4), ""); });
    if (truncated || !message.empty()) {
      ++refused;
      EXPECT_THAT(message, AllOf(StartsWith(path), Not(HasSubstr("\n"))));
    }
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_GT(refused, 100);
  EXPECT_EXIT(std::exit(0), testing::ExitedWithCode(0), "^$");
}

// In a process of its own, since the library's trouble with a full disk shows only at exit.
TEST_F(Hdf5File, AFullDiskGivesAnErrorAndACleanExit) {
  const RandomEvents events{6, 6, 20000};
  const std::string part = write("part.h5", events, 0, 6);
  const auto failsWithin = [](std::uintmax_t room, const std::function<void()>& action) {
    const test::FileSizeLimit limit{room};
    try {
      action();
    } catch (const Error& error) {
      return std::string{error.what()}.ends_with("cannot be written: File too large");
    }
    return false;
  };
  const auto fillDisk = [&] {
    bool reported = true;
    const std::uintmax_t size = std::filesystem::file_size(part);
    for (const std::uintmax_t room : {std::uintmax_t{0}, size / 100, size / 3}) {
      reported &= failsWithin(room, [&] { write("full.h5", events, 0, 6, 2); });
      reported &= failsWithin(room, [&] { join({part}, folder / "full.h5", "{}"); });
    }
    reported &= failsWithin(size - 1, [&] { write("full.h5", events, 0, 6); });
    std::exit(reported && H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE) == 0 ? 0 : 1);
  };
  EXPECT_EXIT(fillDisk(), testing::ExitedWithCode(0), "^$");
}

}  // namespace
}  // namespace bt::hdf5
