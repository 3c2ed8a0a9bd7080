// The expected offsets are those that dxcompiler prints for the same shaders.
#include "d3d12/shader/reflection.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "shader/containers.h"

namespace fp {
namespace {

using Json = nlohmann::json;

Bytes reflected_entry(const std::string& entry) {
  std::ifstream file(TESTS_DIR "/unit/shader/reflected." + entry + ".dxbc", std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

Json reflected(const std::string& entry) {
  return Json::parse(read_reflection(reflected_entry(entry)).json);
}

Json named(const Json& list, const std::string& name) {
  const auto found =
      std::ranges::find_if(list, [&](const Json& each) { return each["name"] == name; });
  return found == list.end() ? Json() : *found;
}

// As "float2 ends[2]/16 @16; ...", with an array's stride after the slash.
std::string members_text(const Json& parent) {
  std::string all;
  for (const Json& member : parent.at("members")) {
    const int elements = member["elements"];
    all += text("{}{} {}{} @{}", all.empty() ? "" : "; ", member["type"].get<std::string>(),
                member["name"].get<std::string>(),
                elements == 0 ? "" : text("[{}]/{}", elements, member["stride"].dump()),
                member["offset"].dump());
  }
  return all;
}

std::string strides_text(const Json& matrix) {
  return matrix.at("row_stride").dump() + " " + matrix.at("column_stride").dump();
}

TEST(DxilReflection, NamesEveryBinding) {
  for (const char* entry : {"pixel", "library", "stripped_library"}) {
    const Reflection reflection = read_reflection(reflected_entry(entry));
    const Json json = Json::parse(reflection.json);
    std::vector<std::string> found;
    for (const NamedBinding& each : reflection.bindings) {
      found.push_back(text("{} {} {}", each.name,
                           named(json["bindings"], each.name).value("type", ""),
                           registers_text(each.type, each.first, each.count, each.space)));
    }
    std::ranges::sort(found);
    EXPECT_EQ(found,
              (std::vector<std::string>{"Frame cbuffer b2x1 space1", "Table tbuffer t4x1 space0",
                                        "counts buffer u2x1 space0", "items structured t1x1 space0",
                                        "layers texture2darray t0x* space5",
                                        "pairs structured u1x1 space0", "raw bytes t2x1 space0",
                                        "smooth sampler s3x1 space0", "suns cbuffer b4x3 space0"}))
        << entry;
  }
}

TEST(DxilReflection, AConstantBufferPadsToRegisters) {
  for (const char* entry : {"pixel", "library"}) {
    const Json frame = named(reflected(entry)["bindings"], "Frame");
    EXPECT_EQ(frame.at("size"), 376);
    EXPECT_EQ(members_text(frame),
              "float4x3 by_columns @0; float2x3 by_rows @48; bool enabled @76; "
              "Light lights[2]/48 @80; double time @168; int grid[6]/16 @176; "
              "uint64_t ticks @264; float rough @272; float2x2 spins[3]/32 @288");
    EXPECT_EQ(members_text(named(frame["members"], "lights")),
              "float3 colour @0; uint flags @12; float2 ends[2]/16 @16");
    EXPECT_EQ(strides_text(named(frame["members"], "by_columns")), "4 16");
    EXPECT_EQ(strides_text(named(frame["members"], "by_rows")), "16 4");
  }
}

TEST(DxilReflection, AStructuredBufferIsPacked) {
  const Json bindings = reflected("pixel")["bindings"];
  const Json items = named(bindings, "items");
  EXPECT_EQ(items.at("size"), 88);
  const Json item = named(items["members"], "$Element");
  EXPECT_EQ(members_text(item),
            "float3 place @0; double weight @16; float2x3 turn @24; Light light @48; "
            "uint low|high @80");
  EXPECT_EQ(members_text(named(item["members"], "light")),
            "float3 colour @0; uint flags @12; float2 ends[2]/8 @16");
  EXPECT_EQ(strides_text(named(item["members"], "turn")), "4 8");
  EXPECT_EQ(members_text(named(bindings, "pairs")), "uint2 $Element @0");
}

TEST(DxilReflection, SixteenBitTypesTakeTwoBytes) {
  const Json bindings = reflected("halves")["bindings"];
  const Json constants = named(bindings, "small").at("members").at(0);
  EXPECT_EQ(members_text(constants),
            "half3 tint @0; float depth @8; half2x2 turn @16; uint16_t id @40");
  EXPECT_EQ(strides_text(named(constants["members"], "turn")), "2 16");
  const Json element = named(bindings, "smalls").at("members").at(0);
  EXPECT_EQ(members_text(element),
            "half3 tint @0; float depth @8; half2x2 turn @12; uint16_t id @20");
  EXPECT_EQ(element.at("stride"), 24);
}

TEST(DxilReflection, GivesSignatures) {
  const Json json = reflected("pixel");
  EXPECT_EQ(json["inputs"], Json::parse(R"([
      {"semantic": "TEXCOORD", "index": 3, "register": 0, "type": "float2"},
      {"semantic": "WHICH", "index": 0, "register": 1, "type": "uint"}])"));
  EXPECT_EQ(
      json["outputs"],
      Json::parse(R"([{"semantic": "SV_Target", "index": 1, "register": 1, "type": "float4"}])"));
}

TEST(DxilReflection, AStrippedShaderHasOnlySignatures) {
  const Json json = reflected("stripped");
  EXPECT_FALSE(json.contains("bindings"));
  EXPECT_EQ(json["inputs"].at(0)["semantic"], "TEXCOORD");
}

TEST(DxilReflection, SurvivesDamage) {
  expect_survives_damage(read_reflection, reflected_entry("halves"));
}

}  // namespace
}  // namespace fp
