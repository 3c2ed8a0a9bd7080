#include "inspect/layout_text.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <set>

#include "base/error.h"
#include "format/setting_values.h"

namespace fp {
namespace {

constexpr size_t kLongestLayout = 16384;
constexpr size_t kLongestName = 256;
constexpr size_t kMostFields = 1024;
constexpr uint64_t kMostRowScalars = 65536;

bool is_word_letter(unsigned char letter) {
  return std::isalnum(letter) || letter == '_' || letter >= 0x80;
}

bool is_name(std::string_view token) {
  return !token.empty() && is_word_letter(token[0]) && (token[0] < '0' || token[0] > '9');
}

// Words, numbers and single marks, without spaces and comments.
std::vector<std::string_view> tokens_of(std::string_view source) {
  std::vector<std::string_view> tokens;
  if (source.starts_with("\xef\xbb\xbf")) source.remove_prefix(3);
  while (!source.empty()) {
    size_t length = 1;
    if (source.starts_with("//")) {
      length = std::min(source.find_first_of("\r\n"), source.size());
    } else if (source.starts_with("/*")) {
      length = source.find("*/", 2);
      if (length == std::string_view::npos) bad_input("the layout has a /* without its */");
      length += 2;
    } else if (!std::isspace(static_cast<unsigned char>(source[0]))) {
      length =
          std::max<size_t>(std::ranges::find_if_not(source, is_word_letter) - source.begin(), 1);
      tokens.push_back(source.substr(0, length));
    }
    source.remove_prefix(length);
  }
  return tokens;
}

std::optional<ScalarType> scalar_or_alias(std::string_view name) {
  // Types of minimum precision take 32 bits in a buffer.
  if (name == "float32_t" || name == "min16float") return ScalarType::Float;
  if (name == "int32_t" || name == "min16int") return ScalarType::Int;
  if (name == "uint32_t" || name == "min16uint" || name == "dword") return ScalarType::Uint;
  if (name == "float16_t") return ScalarType::Half;
  if (name == "float64_t") return ScalarType::Double;
  return scalar_named(name);
}

// A struct, or a scalar, vector or matrix as one field with no name.
struct LayoutType {
  ValueLayout layout;
  uint32_t alignment = 1;
  std::set<std::string_view> names;
};

std::optional<LayoutType> built_in_type(std::string_view word, bool row_major) {
  ValueField field{.type = lower_case(word)};
  std::string_view name = field.type;
  const auto take_count = [&](uint32_t& count) {
    if (name.empty() || name.back() < '1' || name.back() > '4') return false;
    count = name.back() - '0';
    name.remove_suffix(1);
    return true;
  };
  const bool matrix = take_count(field.columns) && name.ends_with('x');
  if (matrix) {
    name.remove_suffix(1);
    if (!take_count(field.rows)) return std::nullopt;
  }
  const std::optional<ScalarType> scalar = scalar_or_alias(name);
  if (!scalar) return std::nullopt;
  const uint32_t bytes = scalar_bytes(*scalar);
  const bool by_rows = row_major || !matrix;
  field.scalar = *scalar;
  field.row_stride = by_rows ? bytes * field.columns : bytes;
  field.column_stride = by_rows ? bytes : bytes * field.rows;
  field.element_stride = bytes * field.rows * field.columns;
  return LayoutType{.layout = {{field}, field.element_stride}, .alignment = bytes};
}

void add_field(ValueLayout& into, ValueField field) {
  if (field.name.size() > kLongestName) {
    bad_input("the layout has a name of more than {} bytes", kLongestName);
  }
  into.fields.push_back(std::move(field));
  if (into.fields.size() > kMostFields || scalars_in(into) > kMostRowScalars) {
    bad_input("the layout has more than {} fields or {} numbers in a row", kMostFields,
              kMostRowScalars);
  }
}

// `elements` is 0 unless it is an array.
void add_member(LayoutType& into, const LayoutType& type, std::string_view name,
                uint32_t elements) {
  const uint64_t start = align_up(into.layout.size, type.alignment);
  if (ValueField field = type.layout.fields.front(); field.name.empty()) {
    field.name = name;
    field.offset = start;
    field.elements = elements;
    if (elements != 0) field.type += text("[{}]", elements);
    add_field(into.layout, std::move(field));
  } else {
    for (uint32_t i = 0; i < std::max(elements, 1U); ++i) {
      for (ValueField inner : type.layout.fields) {
        inner.name = text("{}{}.{}", name, elements ? text("[{}]", i) : "", inner.name);
        inner.offset += start + i * type.layout.size;
        add_field(into.layout, std::move(inner));
      }
    }
  }
  into.layout.size = start + type.layout.size * std::max(elements, 1U);
  into.alignment = std::max(into.alignment, type.alignment);
}

class LayoutParser {
 public:
  explicit LayoutParser(std::string_view source) : tokens_(tokens_of(source)) {}

  ValueLayout parse() {
    LayoutType members;
    ValueLayout last_struct;
    while (!peek().empty()) {
      if (accept("struct")) {
        last_struct = read_struct();
      } else if (!accept(";")) {
        read_members(members);
      }
    }
    members.layout.size = align_up(members.layout.size, members.alignment);
    if (!members.layout.fields.empty()) return members.layout;
    if (last_struct.fields.empty()) {
      bad_input("the layout is empty; give members, as \"float3 position; uint id\"");
    }
    return last_struct;
  }

 private:
  std::string_view peek() const { return next_ < tokens_.size() ? tokens_[next_] : ""; }

  bool accept(std::string_view token) {
    if (lower_case(peek()) != token) return false;
    ++next_;
    return true;
  }

  [[noreturn]] void expected(std::string_view what) const {
    bad_input("the layout needs {} {}, but {}", what,
              next_ == 0 ? "at its start" : text("after '{}'", tokens_[next_ - 1]),
              peek().empty() ? "it ends there" : text("it has '{}'", peek()));
  }

  std::string_view read_name(std::string_view what) {
    if (!is_name(peek())) expected(what);
    return tokens_[next_++];
  }

  ValueLayout read_struct() {
    const std::string_view name = is_name(peek()) ? tokens_[next_++] : "";
    if (!accept("{")) expected("'{'");
    LayoutType type;
    while (type.layout.fields.empty() || !accept("}")) {
      if (!accept(";")) read_members(type);
    }
    type.layout.size = align_up(type.layout.size, type.alignment);
    return (structs_[name] = std::move(type)).layout;
  }

  LayoutType read_type() {
    const bool row_major = accept("row_major");
    if (!row_major) accept("column_major");
    const std::string_view word = read_name("a type");
    if (const auto known = structs_.find(word); known != structs_.end()) return known->second;
    if (std::optional<LayoutType> type = built_in_type(word, row_major)) return *type;
    bad_input(
        "the layout has the unknown type '{}'; use float, half, double, int, uint, bool, int16_t, "
        "uint16_t, int64_t or uint64_t, a vector or matrix as float3 or int2x4, or a struct that "
        "is "
        "declared on its own before",
        word);
  }

  // Arrays of arrays are flat.
  uint32_t read_elements() {
    uint64_t elements = 0;
    while (accept("[")) {
      const std::string_view digits = peek();
      uint32_t count = 0;
      if (std::from_chars(digits.begin(), digits.end(), count).ptr != digits.end() || count == 0 ||
          count > kMostRowScalars) {
        expected(text("a number from 1 to {}", kMostRowScalars));
      }
      ++next_;
      if (!accept("]")) expected("']'");
      elements = std::min(std::max<uint64_t>(elements, 1) * count, kMostRowScalars + 1);
    }
    return elements;
  }

  // As "float x, y[2] : SEMANTIC;".
  void read_members(LayoutType& into) {
    const LayoutType type = read_type();
    do {
      const std::string_view name = read_name("a name");
      if (!into.names.insert(name).second) bad_input("the layout has two members named '{}'", name);
      add_member(into, type, name, read_elements());
      if (accept(":")) read_name("a semantic");
    } while (accept(","));
    if (!accept(";") && !peek().empty() && peek() != "}") expected("';'");
  }

  std::vector<std::string_view> tokens_;
  size_t next_ = 0;
  std::map<std::string_view, LayoutType> structs_;
};

}  // namespace

ValueLayout parse_layout(std::string_view source) {
  if (source.size() > kLongestLayout)
    bad_input("the layout is longer than {} bytes", kLongestLayout);
  return LayoutParser(source).parse();
}

uint64_t scalars_in(const ValueLayout& layout) {
  uint64_t scalars = 0;
  for (const ValueField& field : layout.fields) {
    scalars += uint64_t{field.rows} * field.columns * std::max(field.elements, 1U);
  }
  return scalars;
}

}  // namespace fp
