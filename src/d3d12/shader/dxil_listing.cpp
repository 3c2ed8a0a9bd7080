#include "d3d12/shader/dxil_listing.h"

#include <bit>

#include "d3d12/shader/bitstream.h"
#include "d3d12/shader/program_fields.h"
#include "format/texel_decode.h"

namespace fp::dxil {
namespace {

class Lister {
 public:
  explicit Lister(const Program& program) : p_(program) {}

  ir::Listing run(const ir::Module& module) {
    listing_.disassembly = profile_of(p_.version) + "\n";
    list_declarations(module);
    for (const Definition& each : p_.values) {
      if (each.kind != Definition::Kind::Variable) continue;
      listing_.disassembly +=
          text("{} {} @{}{}\n", each.code == 3 ? "groupshared" : "global", type_text(each.type),
               plain_name(each.name), each.link ? " = " + value_text(*each.link) : "");
    }
    for (const Function& function : p_.functions) list_function(function);
    return std::move(listing_);
  }

 private:
  void list_declarations(const ir::Module& module) {
    std::string& out = listing_.disassembly;
    if (const auto [x, y, z] = module.group;
        module.stage >= Stage::Compute && module.stage != Stage::Library)
      out += text("numthreads {}, {}, {}\n", x, y, z);
    for (const auto& [kind, elements] :
         {std::pair("input", &module.inputs),
          {"output", &module.outputs},
          {module.stage == Stage::Mesh ? "primitive" : "patch", &module.patch}}) {
      for (const ir::Element& each : *elements) {
        const uint32_t row = each.location / 4;
        out += text("{} {}{}\n", kind, each.name(),
                    row < ir::kFirstSpareRow
                        ? text(", register {}.{}", row,
                               std::string_view("xyzw").substr(each.location % 4, each.components))
                        : "");
      }
    }
    constexpr std::array kShapes{"",
                                 "raw",
                                 "structured",
                                 "buffer",
                                 "texture1d",
                                 "texture1darray",
                                 "texture2d",
                                 "texture2darray",
                                 "texture3d",
                                 "texturecube",
                                 "texturecubearray"};
    for (const ir::Resource& each : module.resources) {
      if (each.in_heap) continue;
      const std::string_view shape = kShapes[std::to_underlying(each.shape)];
      out += text("resource {}{}{}, space={}{}{}{}\n", "tubs"[std::to_underlying(each.access)],
                  each.first,
                  each.count == 1            ? ""
                  : each.count == kUnbounded ? "[*]"
                                             : text("[{}]", each.count),
                  each.space, shape.empty() ? "" : ", ", shape,
                  each.stride ? text(", {} bytes", each.stride) : "");
    }
  }

  void list_function(const Function& function) {
    function_ = &function;
    listing_.disassembly += text("\nfunction {}\n", plain_name(p_.value(function.id).name));
    for (const auto [number, block] : std::views::enumerate(function.blocks)) {
      if (number > 0) listing_.disassembly += text("block{}:\n", number);
      for (const Instruction& each : block) {
        if (each.notes.empty())
          list_instruction(
              (each.result ? text("%{} = ", each.number) : "") + instruction_text(each), 0,
              listing_);
      }
    }
  }

  // `depth` bounds the recursion of these two, through pointers and constants that hold themselves.
  std::string type_text(TypeId id, int depth = 0) const {
    const Type& type = p_.type(id);
    if (depth > 8) return "...";
    switch (type.code) {
      case HalfType: return "half";
      case FloatType: return "float";
      case DoubleType: return "double";
      case IntegerType: return text("i{}", type.count);
      case PointerType: return type_text(type.parts[0], depth + 1) + "*";
      case ArrayType: return text("[{} x {}]", type.count, type_text(type.parts[0], depth + 1));
      case VectorType: return text("<{} x {}>", type.count, type_text(type.parts[0], depth + 1));
      case VoidType: return "void";
      default: return type.name.empty() ? "struct" : type.name.substr(0, 256);
    }
  }

  std::string number_text(const Type& type, uint64_t bits) const {
    if (type.code == HalfType)
      return real_text(static_cast<float>(small_float(bits & UINT16_MAX, 16)));
    if (type.code == FloatType) return real_text(std::bit_cast<float>(static_cast<uint32_t>(bits)));
    if (type.code == DoubleType) return real_text(std::bit_cast<double>(bits));
    return type.code != IntegerType ? "zero"
           : type.count == 1        ? (bits ? "true" : "false")
                                    : std::to_string(static_cast<int64_t>(bits));
  }

  std::string value_text(ValueId id, int depth = 0) {
    const Definition& value = p_.value(id, function_);
    if (value.kind == Definition::Kind::Result) return text("%{}", *value.link);
    if (value.kind == Definition::Kind::Argument) return text("%argument{}", id - p_.values.size());
    if (value.kind != Definition::Kind::Constant) return "@" + plain_name(value.name);
    if (const std::optional<uint64_t> bits = p_.bits_of(id, function_))
      return number_text(p_.type(value.type), *bits);
    if (value.code == Undefined) return "undef";
    if (depth == 0) parts_left_ = function_ ? 32 : 4096;
    if (depth > 4) return "...";
    if (value.code == ConstantCast) return value_text(field_at(value.fields, 2), depth + 1);
    const bool is_pointer = value.code == ConstantPointer || value.code == ConstantInnerPointer;
    std::vector<std::string> parts;
    for (size_t i = is_pointer ? value.fields.size() % 2 + 1 : 0;
         i < value.fields.size() && parts_left_ >= 0; i += 1 + is_pointer) {
      parts.push_back(parts_left_-- == 0 ? "..."
                      : is_pointer || value.code == Aggregate
                          ? value_text(value.fields[i], depth + 1)
                          : number_text(p_.type(p_.part_of(value.type, i).first), value.fields[i]));
    }
    return text("{}{{{}}}", is_pointer ? "getelementptr" : "", joined(parts, ", "));
  }

  std::string operands_text(const Instruction& each, size_t first = 0) {
    std::vector<std::string> all;
    for (size_t i = first; i < each.operands.size(); ++i) {
      const std::string value = value_text(each.operands[i]);
      const bool leads = each.code == Phi || (each.code == Switch && i > 0);
      all.push_back(leads ? text("[{}, block{}]", value, field_at(each.blocks, i)) : value);
    }
    for (size_t i = 0;
         i < each.blocks.size() && (each.code == Branch || (each.code == Switch && i == 0)); ++i)
      all.push_back(text("block{}", each.blocks[i]));
    for (size_t i = 0;
         i < each.rest.size() && (each.code == ExtractValue || each.code == InsertValue); ++i)
      all.push_back(std::to_string(each.rest[i]));
    return joined(all, ", ");
  }

  std::string mnemonic(const Instruction& each) const {
    const auto variant = [&](std::string_view names, size_t field, uint64_t first = 0) {
      return nth_name(names, field_at(each.rest, field) - first);
    };
    switch (each.code) {
      case BinaryOperation:
        return variant(p_.type(each.type).is_float()
                           ? "fadd fsub fmul - fdiv - frem"
                           : "add sub mul udiv sdiv urem srem shl lshr ashr and or xor",
                       0);
      case Cast:
        return variant(
            "trunc zext sext fptoui fptosi uitofp sitofp fptrunc fpext ptrtoint inttoptr bitcast "
            "addrspacecast",
            1);
      case Compare:
        return field_at(each.rest, 0) < 32
                   ? "fcmp " +
                         variant(
                             "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true",
                             0)
                   : "icmp " + variant("eq ne ugt uge ult ule sgt sge slt sle", 0, 32);
      case AtomicModify:
        return "atomicrmw " + variant("xchg add sub and nand or xor max min umax umin", 0);
      case Alloca: return "alloca " + type_text(field_at(each.rest, 0));
      case ExtractElement: return "extractelement";
      case InsertElement: return "insertelement";
      case ShuffleVector: return "shufflevector";
      case Return: return "ret";
      case Branch: return "br";
      case Switch: return "switch";
      case Phi: return "phi";
      case Load:
      case AtomicLoad: return "load";
      case Store:
      case AtomicStore: return "store";
      case ExtractValue: return "extractvalue";
      case InsertValue: return "insertvalue";
      case Select: return "select";
      case Fence: return "fence";
      case ElementPointer: return "getelementptr";
      case CompareExchange: return "cmpxchg";
      default: return "unreachable";
    }
  }

  std::string instruction_text(const Instruction& each) {
    if (each.code == Call) {
      const Intrinsic known = p_.intrinsic(each, *function_).value_or(Intrinsic::Newer);
      const std::string& symbol = p_.value(each.callee).name;
      if (known == Intrinsic::Newer) return text("{}({})", plain_name(symbol), operands_text(each));
      const size_t overload = symbol.find('.', std::string_view("dx.op.").size());
      return text("{}{}({})", kIntrinsicNames[std::to_underlying(known)],
                  overload == std::string::npos ? "" : symbol.substr(overload, 256),
                  operands_text(each, 1));
    }
    const bool shows_type =
        each.result && each.code != Compare && each.code != Alloca && each.code != ElementPointer;
    const std::string operands = operands_text(each);
    return mnemonic(each) + (shows_type ? " " + type_text(each.type) : "") +
           (operands.empty() ? "" : " " + operands);
  }

  const Program& p_;
  const Function* function_ = nullptr;
  int parts_left_ = 0;
  ir::Listing listing_;
};

}  // namespace

std::string plain_name(std::string_view symbol) {
  if (symbol.starts_with("\1?")) symbol = symbol.substr(2, symbol.find('@') - 2);
  return std::string(symbol.substr(0, 256));
}

ir::Listing list_program(const Program& program, const ir::Module& module) {
  return Lister(program).run(module);
}

}  // namespace fp::dxil
