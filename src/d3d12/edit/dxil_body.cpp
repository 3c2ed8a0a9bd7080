#include "d3d12/edit/dxil_body.h"

#include <utility>
#include "base/error.h"
#include "d3d12/shader/bitstream.h"
#include "d3d12/shader/dxil_codes.h"

namespace fp::edit {
namespace {

constexpr uint64_t kOwnLocal = uint64_t{1} << 40;
constexpr uint64_t kAddedLocal = uint64_t{2} << 40;
constexpr uint64_t kCallStatesItsType = 1 << 15;

}  // namespace

DxilBody::DxilBody(DxilModule& module)
    : module_(module), next_own_(module.own_values()), next_added_(kAddedLocal) {}

DxilBody::Value DxilBody::named(uint64_t number) const {
  const uint64_t wrapped = static_cast<uint32_t>(number);
  return wrapped < module_.own_values() ? wrapped : kOwnLocal + wrapped;
}

std::optional<uint64_t> DxilBody::integer_at(Value value) const {
  const auto found = integers_.find(value);
  return found == integers_.end() ? module_.integer_at(value) : found->second;
}

DxilBody::Value DxilBody::add(uint64_t code, std::vector<Field> fields, bool has_result) {
  instructions_.push_back(
      {code, std::move(fields), has_result ? std::optional(next_added_) : std::nullopt});
  return next_added_++;
}

DxilBody::Value DxilBody::call(Value function, const std::vector<Value>& arguments) {
  const DxilModule::Function& callee = module_.function_at(function);
  std::vector<Field> fields{/*attributes=*/0, kCallStatesItsType, callee.type, operand(function)};
  for (const Value argument : arguments) fields.push_back(operand(argument));
  return add(dxil::Call, std::move(fields),
             module_.type_at(callee.signature[0]).id != dxil::VoidType);
}

void DxilBody::read_constants(const BitcodeNode& block) {
  for (const BitcodeNode& record : block.children) {
    Instruction& constant = constants_.emplace_back(
        record.id, std::vector<Field>(record.fields.begin(), record.fields.end()));
    if (record.id == dxil::SetConstantType) continue;
    const Value value = constant.result.emplace(named(next_own_++));
    if (record.id == dxil::NullConstant) integers_[value] = 0;
    if (record.id == dxil::Integer) integers_[value] = field_at(record.fields, 0) >> 1;
    const size_t count = record.fields.size();
    const bool points =
        record.id == dxil::ConstantPointer || record.id == dxil::ConstantInnerPointer;
    for (size_t i = 0; i < count; ++i) {
      // A pointer ends with pairs of a type and a value.
      if (record.id == dxil::Aggregate || (record.id == dxil::ConstantCast && i == 2) ||
          (points && i > 0 && (count - i) % 2 == 1))
        constant.fields[i] = {named(record.fields[i]), Field::Kind::Number};
    }
  }
}

std::optional<DxilBody::Call> DxilBody::read_instruction(const BitcodeNode& record) {
  const std::vector<uint64_t>& raw = record.fields;
  Instruction& read =
      instructions_.emplace_back(record.id, std::vector<Field>(raw.begin(), raw.end()));
  if (record.id == dxil::Location || record.id == dxil::SameLocation) return std::nullopt;
  read.place = own_instructions_++;
  const auto distance = [&](size_t i) {
    return (read.fields.at(i) = operand(named(next_own_ - field_at(raw, i)))).value;
  };
  const auto number = [&](size_t i) {
    read.fields.at(i) = {named(field_at(raw, i)), Field::Kind::Number};
  };

  std::optional<Call> call;
  bool has_result = true;
  if (record.id == dxil::Call) {
    const size_t callee_at = (field_at(raw, 1) & kCallStatesItsType) != 0 ? 3 : 2;
    call.emplace(module_.function_at(distance(callee_at)));
    for (size_t i = callee_at + 1; i < raw.size(); ++i) call->arguments.push_back(distance(i));
    has_result = module_.type_at(call->callee.signature[0]).id != dxil::VoidType;
  } else if (record.id == dxil::Phi) {
    for (size_t i = 1; i + 1 < raw.size(); i += 2) {
      const uint64_t back = raw[i] >> 1;
      read.fields[i] = {named(raw[i] & 1 ? next_own_ + back : next_own_ - back),
                        Field::Kind::SignedDistance};
    }
  } else {
    const dxil::RecordShape shape = dxil::shape_of(record.id);
    for (size_t i = 0, letter = 0; i < raw.size() && letter < shape.fields.size(); ++i) {
      const char kind = shape.fields[letter];
      if (kind != '-' && distance(i) >= named(next_own_) && kind == 't') ++i;
      if (shape.fields.substr(letter + 1) != "*") ++letter;
    }
    if (record.id == dxil::Alloca) number(2);
    for (size_t i = 3; record.id == dxil::Switch && i < raw.size(); i += 2) number(i);
    has_result = shape.has_result;
  }
  if (has_result) read.result = named(next_own_++);
  return call;
}

void DxilBody::rewrite(const std::function<void()>& at_start,
                       const std::function<void(const Call&)>& after_call) {
  BitcodeNode& body = module_.body();
  std::vector<BitcodeNode> attachments;
  for (BitcodeNode& node : std::exchange(body.children, {})) {
    if (node.is_record_of(dxil::DeclareBlocks)) {
      body.children.push_back(std::move(node));
    } else if (node.is_block) {
      if (node.id == dxil::ConstantsBlock) read_constants(node);
      if (node.id == dxil::AttachmentsBlock) attachments = std::move(node.children);
    } else {
      if (own_instructions_ == 0) at_start();
      if (const std::optional<Call> call = read_instruction(node)) after_call(*call);
    }
  }
  write(body, std::move(attachments));
}

void DxilBody::write(BitcodeNode& body, std::vector<BitcodeNode> attachments) {
  std::map<Value, uint64_t> numbers;
  for (const auto* list : {&constants_, &instructions_}) {
    for (const Instruction& each : *list) {
      if (each.result) numbers.emplace(*each.result, module_.values() + numbers.size());
    }
  }
  uint64_t next = module_.values();
  const auto record_of = [&](const Instruction& each) {
    BitcodeNode record{each.code};
    for (const auto [value, kind] : each.fields) {
      const bool is_local = kind != Field::Kind::Plain && value >= kOwnLocal;
      if (is_local && !numbers.contains(value)) bad_input("its bitcode uses an undefined value");
      const uint64_t number = is_local ? numbers[value] : value;
      const uint64_t signed_distance =
          number > next ? (number - next) << 1 | 1 : (next - number) << 1;
      record.fields.push_back(kind == Field::Kind::Distance ? static_cast<uint32_t>(next - number)
                              : kind == Field::Kind::SignedDistance ? signed_distance
                                                                    : number);
    }
    next += each.result.has_value();
    return record;
  };

  BitcodeNode constants{.id = dxil::ConstantsBlock, .is_block = true};
  for (const Instruction& each : constants_) constants.children.push_back(record_of(each));
  body.children.push_back(std::move(constants));
  std::map<uint64_t, uint64_t> places;
  uint64_t place = 0;
  for (const Instruction& each : instructions_) {
    body.children.push_back(record_of(each));
    if (each.place) places[*each.place] = place;
    place += each.code != dxil::Location && each.code != dxil::SameLocation;
  }
  // One with an even length is the function's own.
  for (BitcodeNode& each : attachments) {
    if (each.fields.size() % 2 == 1) each.fields[0] = places[each.fields[0]];
  }
  body.children.push_back(
      {.id = dxil::AttachmentsBlock, .is_block = true, .children = std::move(attachments)});
}

}  // namespace fp::edit
