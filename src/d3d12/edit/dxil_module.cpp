#include "d3d12/edit/dxil_module.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include "base/error.h"
#include "d3d12/shader/bitstream.h"
#include "d3d12/shader/dxil_codes.h"

namespace fp::edit {
namespace {

constexpr uint64_t kSymbolEntry = 1;

BitcodeNode text_record(uint64_t code, std::string_view text, std::vector<uint64_t> before = {}) {
  for (const char letter : text) before.push_back(static_cast<uint8_t>(letter));
  return {code, std::move(before)};
}

std::string record_text(const BitcodeNode& record, size_t skipped = 0) {
  const auto letters = record.fields | std::views::drop(skipped);
  return {letters.begin(), letters.end()};
}

}  // namespace

DxilModule::DxilModule(ByteView program) : module_(read_module(program)) {
  std::string name;
  for (const BitcodeNode& record : block(dxil::TypesBlock).children) {
    if (record.id == dxil::StructName) name = record_text(record);
    if (record.id == dxil::StructName || record.id == dxil::TypeCount) continue;
    if (!name.empty()) structs_[std::exchange(name, {})] = types_.size();
    types_.push_back(record);
  }
  read_values();
  read_metadata();
}

void DxilModule::read_values() {
  for (const BitcodeNode& node : module_.children) {
    if (node.is_record_of(dxil::FunctionHeader)) {
      const Type type = field_at(node.fields, 0);
      const auto signature = type_at(type).fields | std::views::drop(1);
      functions_[own_values_] = {.type = type, .signature = {signature.begin(), signature.end()}};
    }
    if (!node.is_block) own_values_ += dxil::defines_value(node.id);
    if (!node.is_block_of(dxil::ConstantsBlock)) continue;
    for (const BitcodeNode& constant : node.children) {
      if (constant.id == dxil::NullConstant) integers_[own_values_] = 0;
      if (constant.id == dxil::Integer) integers_[own_values_] = field_at(constant.fields, 0) >> 1;
      own_values_ += constant.id != dxil::SetConstantType;
    }
  }
  for (const BitcodeNode& symbol : block(dxil::SymbolsBlock).children) {
    const auto found = functions_.find(field_at(symbol.fields, 0));
    if (found != functions_.end()) found->second.name = record_text(symbol, 1);
  }
}

void DxilModule::read_metadata() {
  std::string name;
  for (const BitcodeNode& record : block(dxil::MetadataBlock).children) {
    if (record.id == dxil::MetadataName) {
      name = record_text(record);
    } else if (record.id == dxil::NamedNode) {
      named_[name] = record.fields;
    } else {
      pieces_.push_back(record);
    }
  }
}

BitcodeNode& DxilModule::block(uint64_t id) {
  const auto found = std::ranges::find_if(
      module_.children, [&](const BitcodeNode& each) { return each.is_block_of(id); });
  if (found == module_.children.end()) bad_input("its bitcode has no block {}", id);
  return *found;
}

BitcodeNode& DxilModule::body() {
  const auto is_body = [](const BitcodeNode& each) {
    return each.is_block_of(dxil::FunctionBlock);
  };
  if (std::ranges::count_if(module_.children, is_body) > 1) bad_input("it has several functions");
  return block(dxil::FunctionBlock);
}

DxilModule::Type DxilModule::type(uint64_t code, const std::vector<uint64_t>& fields) {
  const auto found = std::ranges::find_if(
      types_, [&](const BitcodeNode& each) { return each.id == code && each.fields == fields; });
  if (found != types_.end()) return found - types_.begin();
  block(dxil::TypesBlock).children.push_back(types_.emplace_back(code, fields));
  return types_.size() - 1;
}

DxilModule::Type DxilModule::struct_type(const std::string& name,
                                         const std::vector<Type>& members) {
  const auto [known, is_new] = structs_.try_emplace(name, types_.size());
  if (!is_new) return known->second;
  BitcodeNode& record = types_.emplace_back(dxil::StructType, members);
  record.fields.insert(record.fields.begin(), /*packed=*/0);
  std::vector<BitcodeNode>& records = block(dxil::TypesBlock).children;
  records.insert(records.end(), {text_record(dxil::StructName, name), record});
  return known->second;
}

DxilModule::Type DxilModule::integer_type(uint64_t bits) { return type(dxil::IntegerType, {bits}); }

DxilModule::Value DxilModule::add(Added value) {
  const auto same = std::ranges::find_if(added_, [&](const Added& each) {
    return value.constant_of && each.constant_of == value.constant_of &&
           each.record.id == value.record.id && each.record.fields == value.record.fields;
  });
  if (same != added_.end()) return own_values_ + (same - added_.begin());
  added_.push_back(std::move(value));
  return values() - 1;
}

DxilModule::Value DxilModule::function(const std::string& name,
                                       const std::vector<Type>& signature) {
  for (const auto& [value, known] : functions_) {
    if (known.name == name) return value;
  }
  std::vector<uint64_t> fields{/*takes any number=*/0};
  fields.insert(fields.end(), signature.begin(), signature.end());
  const Type made = type(dxil::FunctionType, fields);
  // After its type and its convention: it is only declared. All else is as by default.
  const Value value = add(Added{{dxil::FunctionHeader, {made, 0, 1, 0, 0, 0, 0, 0, 0, 0}}});
  functions_[value] = {name, made, signature};
  block(dxil::SymbolsBlock).children.push_back(text_record(kSymbolEntry, name, {value}));
  return value;
}

DxilModule::Value DxilModule::constant(Type type, uint64_t code,
                                       const std::vector<uint64_t>& fields) {
  return add(Added{{code, fields}, type});
}

DxilModule::Value DxilModule::integer(uint64_t value, uint64_t bits) {
  return constant(integer_type(bits), dxil::Integer, {value << 1});
}

DxilModule::Value DxilModule::group_shared(Type type) {
  constexpr uint64_t kInGroupMemory = 3 << 2 | 2, kWordAligned = 3;
  const Value value =
      add(Added{{dxil::GlobalVariable, {type, kInGroupMemory, 0, 0, kWordAligned, 0}}});
  block(dxil::SymbolsBlock)
      .children.push_back(text_record(kSymbolEntry, text("added{}", value), {value}));
  return value;
}

DxilModule::Metadata DxilModule::add(BitcodeNode piece) {
  pieces_.push_back(std::move(piece));
  return pieces_.size();
}

DxilModule::Metadata DxilModule::wrap(Value constant) {
  const Type of = added_.at(constant - own_values_).constant_of.value();
  return add(BitcodeNode{dxil::MetadataValue, {of, constant}});
}

DxilModule::Metadata DxilModule::string(std::string_view text) {
  return add(text_record(dxil::MetadataString, text));
}

DxilModule::Metadata DxilModule::node(const std::vector<Metadata>& operands) {
  return add(BitcodeNode{dxil::MetadataNode, operands});
}

const DxilModule::Function& DxilModule::function_at(Value value) const {
  const auto found = functions_.find(value);
  if (found == functions_.end() || found->second.signature.empty())
    bad_input("its bitcode calls what is not a function");
  return found->second;
}

const BitcodeNode& DxilModule::type_at(Type type) const {
  if (type >= types_.size()) bad_input("its bitcode uses an undefined type");
  return types_[type];
}

const BitcodeNode& DxilModule::piece(Metadata id) const {
  if (id - 1 >= pieces_.size()) bad_input("its metadata refers to a piece that it lacks");
  return pieces_[id - 1];
}

DxilModule::Metadata DxilModule::named(const std::string& name) const {
  const auto found = named_.find(name);
  return found == named_.end() ? 0 : field_at(found->second, 0) + 1;
}

std::vector<DxilModule::Metadata> DxilModule::operands(Metadata node) const {
  return node == 0 ? std::vector<Metadata>() : piece(node).fields;
}

uint64_t DxilModule::integer_in(Metadata wrapped) const {
  const std::optional<uint64_t> found = integer_at(field_at(piece(wrapped).fields, 1));
  if (!found) bad_input("its metadata has something else in place of an integer");
  return *found;
}

std::optional<uint64_t> DxilModule::integer_at(Value value) const {
  const auto found = integers_.find(value);
  return found == integers_.end() ? std::nullopt : std::optional(found->second);
}

BitcodeNode DxilModule::finish() {
  for (BitcodeNode& record : block(dxil::TypesBlock).children) {
    if (record.id == dxil::TypeCount) record.fields = {types_.size()};
  }
  BitcodeNode& metadata = block(dxil::MetadataBlock);
  metadata.children = pieces_;
  for (const auto& [name, nodes] : named_)
    metadata.children.insert(metadata.children.end(),
                             {text_record(dxil::MetadataName, name), {dxil::NamedNode, nodes}});

  // Values are numbered as they come, so the new ones follow the module's constants.
  std::vector<BitcodeNode> values;
  for (const auto& [record, constant_of] : added_) {
    if (!constant_of) {
      values.push_back(record);
      continue;
    }
    if (values.empty() || !values.back().is_block)
      values.push_back({.id = dxil::ConstantsBlock, .is_block = true});
    std::vector<BitcodeNode>& constants = values.back().children;
    constants.insert(constants.end(), {{dxil::SetConstantType, {*constant_of}}, record});
  }
  module_.children.insert(module_.children.begin() + (&metadata - module_.children.data()),
                          values.begin(), values.end());
  return std::move(module_);
}

}  // namespace fp::edit
