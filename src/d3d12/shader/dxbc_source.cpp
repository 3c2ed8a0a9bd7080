#include "d3d12/shader/dxbc_source.h"

#include "base/error.h"
#include "d3d12/shader/program_database.h"
#include "format/setting_values.h"

// The numbers and the layouts are those of cvinfo.h in Microsoft's microsoft-pdb repository.

namespace fp::dxbc {
namespace {

enum SymbolKind : uint16_t {
  kProcedure = 0x1110,
  kLocal = 0x113e,
  kInlineSite = 0x114d,
  kRegisterRange = 0x1150
};
enum TypeKind : uint16_t {
  kBool = 0x32,
  kFloat = 0x40,
  kHalf = 0x46,
  kHlslBool = 0x62,
  kInt = 0x74,
  kUint = 0x75,
  kFirstRecord = 0x1000,
  kStructure = 0x1505,
  kMember = 0x150d,
  kStridedArray = 0x1516,
  kModifier = 0x1518,
  kVector = 0x151b,
  kMatrix = 0x151c
};
enum SectionKind : uint32_t { kLines = 0xf2, kChecksums = 0xf4, kInlineeLines = 0xf6 };
enum class Annotation : uint8_t {
  End,
  SetOffset,
  AddOffset = 3,
  Length,
  File,
  AddLine,
  RangeKind = 8,
  AddOffsetAndLine = 11,
  LengthAndAddOffset
};

struct SourcePlace {
  uint32_t file = 0;  // Where its checksum lies.
  uint32_t line = 0;
};

uint32_t take_compressed(ByteReader& in) {
  uint32_t number = in.get<uint8_t>();
  const int more = number < 0x80 ? 0 : number < 0xc0 ? 1 : 3;
  number &= more == 0 ? 0x7f : more == 1 ? 0x3f : 0x1f;
  for (int each = 0; each < more; ++each) number = number << 8 | in.get<uint8_t>();
  return number;
}

class SourceReader {
 public:
  SourceReader(ByteView database, const Program& program) : database_(database) {
    // A declaration has the number of the instruction that follows it.
    for (const Instruction& each : program.instructions) {
      offsets_.resize(each.number + 1);
      offsets_.back() = each.offset;
    }
    places_.resize(offsets_.size());
    ByteReader types(database_.stream(ProgramDatabase::kTypes));
    const auto [version, header_bytes, first, end, size] = take_all<uint32_t, 5>(types);
    types.take(header_bytes - 5 * kWord);
    types_ = debug_records(types.take(size));
  }

  Aliases read(ir::Listing& listing) {
    constexpr size_t kToStreamNumber = 64 + 34;
    ByteReader modules(database_.stream(ProgramDatabase::kModules));
    modules.take(kToStreamNumber);
    ByteReader in(database_.stream(modules.get<uint16_t>()));
    const auto [symbol_bytes, old_line_bytes, line_bytes] = take_all<uint32_t, 3>(modules);
    in.take(kWord);
    const std::vector<DebugRecord> symbols = debug_records(in.take(symbol_bytes - kWord));
    in.take(old_line_bytes);
    for (ByteReader sections(in.take(line_bytes)); !sections.done();) {
      const auto [kind, size] = take_all<uint32_t, 2>(sections);
      read_section(kind, sections.take(align_up(uint64_t{size}, kWord)).first(size));
    }
    for (const auto& [kind, body] : symbols) read_symbol(kind, ByteReader(body));
    for (const auto& [listed, place] : std::views::zip(listing.instructions, places_)) {
      if (files_.contains(place.file))
        std::tie(listed.file, listed.line) = std::pair(files_[place.file], place.line);
    }
    listing.files = std::move(sources_);
    return std::move(aliases_);
  }

 private:
  void spend(uint64_t work) {
    if ((spent_ += work + 1) > 16 * ir::kMostOps) bad_input("a program database says too much");
  }

  // Those that start in the range.
  auto instructions_in(uint64_t first, uint64_t end) {
    const auto number = [&](uint64_t offset) {
      return static_cast<uint32_t>(std::ranges::lower_bound(offsets_, offset) - offsets_.begin());
    };
    const auto all = std::views::iota(number(first), number(std::max(first, end)));
    spend(all.size());
    return all;
  }

  void put(uint64_t first, uint64_t end, SourcePlace place) {
    for (const uint32_t each : instructions_in(first, end)) places_[each] = place;
  }

  void read_section(uint32_t kind, ByteView body) {
    ByteReader in(body);
    if (kind == kChecksums) {
      constexpr size_t kNamesHeaderBytes = 12;
      for (uint32_t at = 0; !in.done();) {
        const std::string name =
            name_in(database_.named("/names"), kNamesHeaderBytes + in.get<uint32_t>());
        const uint32_t size = align_up(kWord + 2 + in.get<uint8_t>(), kWord);
        in.take(size - kWord - 1);
        const ByteView text = database_.named("/src/files/" + lower_case(name));
        spend(text.size() / 16);
        if (!text.empty()) files_[at] = sources_.size();
        if (!text.empty()) sources_.push_back({.name = name, .text = {text.begin(), text.end()}});
        at += size;
      }
    } else if (kind == kInlineeLines) {
      for (const bool has_more_files = in.get<uint32_t>() != 0; !in.done();) {
        const auto [function, file, line] = take_all<uint32_t, 3>(in);
        functions_[function] = {file, line};
        if (has_more_files) in.take(uint64_t{in.get<uint32_t>()} * kWord);
      }
    } else if (kind == kLines) {
      constexpr uint32_t kLineBits = 0xffffff;
      for (in.take(3 * kWord); !in.done();) {
        const auto [file, count, size] = take_all<uint32_t, 3>(in);
        ByteReader lines(in.take(size - 3 * kWord));
        for (uint32_t each = 0; each < count; ++each) {
          const auto [offset, line] = take_all<uint32_t, 2>(lines);
          put(offset, uint64_t{offset} + 1, {file, line & kLineBits});
        }
      }
    }
  }

  void read_symbol(uint16_t kind, ByteReader in) {
    if (kind == kProcedure) {
      procedure_ = take_all<uint32_t, 8>(in).back();
    } else if (kind == kLocal) {
      type_ = in.get<uint32_t>();
      in.get<uint16_t>();
      name_ = take_name(in);
    } else if (kind == kInlineSite) {
      const auto [parent, end, function] = take_all<uint32_t, 3>(in);
      if (functions_.contains(function)) read_inlined(in, functions_[function]);
    } else if (kind == kRegisterRange && !name_.starts_with('<')) {
      read_range(in);
    }
  }

  // Its statements come first. An inner function follows its caller, and so has the last word.
  void read_inlined(ByteReader& in, SourcePlace place) {
    using enum Annotation;
    const auto with_sign = [](uint32_t number) {
      return number % 2 != 0 ? 0 - number / 2 : number / 2;
    };
    uint64_t offset = procedure_;
    std::optional<SourcePlace> open;
    const auto advance = [&](uint32_t bytes, std::optional<SourcePlace> next) {
      if (open) put(offset, offset + bytes, *open);
      offset += bytes;
      open = next;
    };
    while (!in.done()) {
      const auto annotation = static_cast<Annotation>(take_compressed(in));
      if (annotation == End || annotation == RangeKind || annotation == SetOffset) return;
      const uint32_t number = take_compressed(in);
      if (annotation == File) place.file = number;
      if (annotation == AddLine || annotation == AddOffsetAndLine)
        place.line += with_sign(annotation == AddLine ? number : number >> 4);
      if (annotation == AddOffset || annotation == AddOffsetAndLine)
        advance(annotation == AddOffset ? number : number & 0xf, place);
      if (annotation == LengthAndAddOffset) advance(take_compressed(in), place);
      if (annotation == Length || annotation == LengthAndAddOffset) advance(number, std::nullopt);
    }
  }

  // A range starts behind the instruction that writes the value.
  void read_range(ByteReader& in) {
    const auto [type, flags, part, size] = take_all<uint16_t, 4>(in);
    const auto first = in.get<uint32_t>();
    const auto [section, length] = take_all<uint16_t, 2>(in);
    const std::optional<ir::Label> label = label_at(type_, part, name_);
    if (flags % 4 != 1 || size != kWord || !label) return;
    std::vector<std::pair<uint64_t, uint64_t>> gaps;
    uint32_t last = in.get<uint32_t>();
    for (; !in.done(); last = in.get<uint32_t>())
      gaps.emplace_back(uint64_t{first} + (last & UINT16_MAX),
                        uint64_t{first} + (last & UINT16_MAX) + (last >> 16));
    for (const uint32_t next : instructions_in(first, uint64_t{first} + length)) {
      spend(gaps.size() + label->text.size() / 8);
      const bool in_gap = std::ranges::any_of(gaps, [&](const auto& gap) {
        return gap.first <= offsets_[next] && offsets_[next] < gap.second;
      });
      if (next > 0 && !in_gap)
        aliases_.emplace(Written{.instruction = next - 1,
                                 .type = type,
                                 .location = last / static_cast<uint32_t>(kWord)},
                         *label);
    }
  }

  // Of the scalar that lies so far into a value.
  std::optional<ir::Label> label_at(uint32_t type, uint32_t offset, std::string name) {
    for (size_t depth = 0; type >= kFirstRecord; ++depth) {
      if (type - kFirstRecord >= types_.size() || depth > ir::kDeepestNesting) return std::nullopt;
      const auto& [kind, body] = types_[type - kFirstRecord];
      ByteReader in(body);
      type = in.get<uint32_t>();
      if (kind == kVector) {
        if (in.get<uint32_t>() > 1) name += text(".{}", "xyzw"[offset / kWord % 4]);
        offset = 0;
      } else if (kind == kMatrix) {
        const auto [rows, columns, stride] = take_all<uint32_t, 3>(in);
        const uint32_t major = offset / std::max(stride, 1U),
                       minor = offset % std::max(stride, 1U) / kWord;
        name += in.get<uint8_t>() % 2 != 0 ? text("[{}][{}]", major, minor)
                                           : text("[{}][{}]", minor, major);
        offset = 0;
      } else if (kind == kStridedArray) {
        const uint32_t stride = std::max(take_all<uint32_t, 2>(in).back(), 1U);
        name += text("[{}]", offset / stride);
        offset %= stride;
      } else if (kind == kStructure) {
        if (!enter_member(in.get<uint32_t>(), type, offset, name)) return std::nullopt;
      } else if (kind != kModifier) {
        return std::nullopt;
      }
    }
    using enum ir::Number;
    const ir::Number number = type == kFloat || type == kHalf      ? Float
                              : type == kInt                       ? Int
                              : type == kUint                      ? Uint
                              : type == kBool || type == kHlslBool ? Bool
                                                                   : Bits;
    return ir::Label{.text = std::move(name), .number = number, .in_source = true};
  }

  bool enter_member(uint32_t list, uint32_t& type, uint32_t& offset, std::string& name) {
    if (list - kFirstRecord >= types_.size()) return false;
    std::optional<std::pair<uint16_t, std::string>> found;
    for (ByteReader in(types_[list - kFirstRecord].body);
         !in.done() && in.get<uint16_t>() == kMember;) {
      spend(0);
      in.get<uint16_t>();
      const auto own = in.get<uint32_t>();
      const auto start = in.get<uint16_t>();
      if (start > offset) break;
      type = own;
      found = {start, take_name(in)};
      // Before the name there are 10 bytes, and the whole is padded to words.
      in.take((kWord - (11 + found->second.size()) % kWord) % kWord);
    }
    if (!found) return false;
    offset -= found->first;
    name += "." + found->second;
    return true;
  }

  ProgramDatabase database_;
  std::vector<uint32_t> offsets_;
  std::vector<DebugRecord> types_;
  std::map<uint32_t, uint32_t> files_;
  std::map<uint32_t, SourcePlace> functions_;
  std::vector<ir::SourceFile> sources_;
  std::vector<SourcePlace> places_;
  Aliases aliases_;
  uint64_t spent_ = 0;
  uint32_t procedure_ = 0;
  // Of the variable that the ranges are about.
  std::string name_;
  uint32_t type_ = 0;
};

}  // namespace

Aliases add_source(ByteView database, const Program& program, ir::Listing& listing) try {
  return SourceReader(database, program).read(listing);
} catch (const Error&) {
  return {};
}

}  // namespace fp::dxbc
