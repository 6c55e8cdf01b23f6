#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "ruleveil/error.hpp"

namespace ruleveil {

static_assert(std::endian::native == std::endian::little, "stored files and messages are little-endian");

template <class Value>
concept Plain = std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>;

template <class Value>
concept PlainSequence = Plain<typename Value::value_type> && requires(Value value) { value.data(); };

// Packs plain values, strings and nested vectors of them, for messages and stored files.
class ByteWriter {
 public:
  template <class Value>
  ByteWriter& put(const Value& value) {
    if constexpr (Plain<Value>) {
      static_assert(
          !requires { value.substr(); } && !requires { value.subspan(0); }, "a view would be put as a pointer");
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      put(std::uint64_t(value.size()));
      if constexpr (PlainSequence<Value>) {
        bytes_.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof *value.data());
      } else {
        for (const auto& element : value) put(element);
      }
    }
    return *this;
  }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

// Unpacks what a ByteWriter packed. The bytes may be damaged: `source` names them in the error.
class ByteReader {
 public:
  ByteReader(std::string_view bytes, std::string source) : rest_(bytes), source_(std::move(source)) {}

  template <class Value>
  Value get() {
    Value value{};
    if constexpr (Plain<Value>) {
      require(sizeof value);
      std::memcpy(&value, rest_.data(), sizeof value);
      rest_.remove_prefix(sizeof value);
    } else {
      const auto size = get<std::uint64_t>();
      require(size);
      if constexpr (PlainSequence<Value>) {
        const std::uint64_t bytes = size * sizeof *value.data();
        require(bytes);
        value.resize(size);
        rest_.copy(reinterpret_cast<char*>(value.data()), bytes);
        rest_.remove_prefix(bytes);
      } else {
        for (std::uint64_t index = 0; index < size; ++index) value.push_back(get<typename Value::value_type>());
      }
    }
    return value;
  }
  bool at_end() const { return rest_.empty(); }

 private:
  void require(std::uint64_t size) const {
    if (size > rest_.size()) throw input_error(source_ + " is cut short or damaged");
  }

  std::string_view rest_;
  std::string source_;
};

}  // namespace ruleveil
