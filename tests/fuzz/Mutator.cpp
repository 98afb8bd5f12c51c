// Changes that keep a text's structure, so that most inputs get past the syntax. libFuzzer makes the others.

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

// clang-format off
constexpr std::array edgeValues{
    "0", "-0", "1", "-1", "2", "3", "4", "7", "0.5", "-0.5", "64", "100", "360", "1024", "65536", "1e9", "-1e9",
    "2147483647", "-2147483647", "-2147483648", "2147483648", "4294967296", "9007199254740992",
    "9223372036854775807", "-9223372036854775808", "18446744073709551615", "1e-9", "1e-30", "1e-45", "1e-99",
    "5e-324", "1e19", "1e30", "3e38", "-3e38", "1e99", "1e154", "1e308", "-1e308", "nan", "inf"};
// clang-format on
constexpr std::array emptyValues{"null", "true", "false", "\"\"", "[]", "{}", "[0]", "{\"0\": null}"};

class Mutator {
public:
  Mutator(std::string text, unsigned seed) : text_{std::move(text)}, random_{seed} {}

  std::string mutated() && {
    for (std::size_t changes = 1 + below(2); changes > 0 && !text_.empty(); --changes) {
      change();
    }
    return std::move(text_);
  }

private:
  struct Piece {
    std::size_t begin, size;
  };

  std::size_t below(std::size_t end) { return random_() % end; }
  std::string textOf(Piece piece) const { return text_.substr(piece.begin, piece.size); }
  void replace(Piece piece, const std::string& with) { text_.replace(piece.begin, piece.size, with); }

  /// The run of such letters around the first of `starts` after a random place.
  template <class Belongs>
  Piece someRun(std::string_view starts, Belongs belongs) {
    std::size_t begin = std::min(text_.find_first_of(starts, below(text_.size())), text_.size());
    std::size_t end = begin;
    while (begin > 0 && belongs(text_[begin - 1])) {
      --begin;
    }
    while (end < text_.size() && belongs(text_[end])) {
      ++end;
    }
    return {begin, end - begin};
  }

  static bool isInWord(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '-' || letter == '+';
  }
  Piece someNumber() { return someRun("0123456789", isInWord); }
  Piece someWord() { return someRun("abcdefghijklmnopqrstuvwxyz", isInWord); }

  Piece someLine() {
    const Piece line = someRun("\n", [](char letter) { return letter != '\n'; });
    return {line.begin, line.size + 1};
  }

  /// Of JSON: what follows a colon, with its brackets.
  Piece someValue() {
    const std::size_t begin = std::min(text_.find(':', below(text_.size())), text_.size() - 1) + 1;
    std::size_t end = begin;
    for (int depth = 0; end < text_.size(); ++end) {
      const char letter = text_[end];
      depth += (letter == '[' || letter == '{' ? 1 : 0) - (letter == ']' || letter == '}' ? 1 : 0);
      if (depth < 0 || (depth == 0 && (letter == ',' || letter == '\n'))) {
        break;
      }
    }
    return {begin, end - begin};
  }

  void change() {
    const bool isJson = text_.find("\":") != std::string::npos;
    const std::size_t kind = below(isJson ? 10 : 8);
    if (kind < 3) {
      replace(someNumber(), edgeValues[below(edgeValues.size())]);
    } else if (kind == 3) {
      replace(someNumber(), textOf(someNumber()));
    } else if (kind == 4) {
      replace(someWord(), textOf(someWord()));
    } else if (kind == 5) {
      replace(someLine(), "");
    } else if (kind == 6) {
      replace({someLine().begin, 0}, textOf(someLine()));
    } else if (kind == 7) {
      replace(someLine(), textOf(someLine()));
    } else {
      replace(someValue(), kind == 8 ? emptyValues[below(emptyValues.size())] : textOf(someValue()));
    }
  }

  std::string text_;
  std::minstd_rand random_;
};

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  char* const letters = reinterpret_cast<char*>(data);
  const bool isBinary = std::count(letters, letters + size, '\0') > 8;
  if (isBinary || seed % 3 == 0) {
    return LLVMFuzzerMutate(data, size, most);
  }
  return Mutator{{letters, size}, seed}.mutated().copy(letters, most);
}
