#include "d3d12/interpret/associations.h"

#include <gtest/gtest.h>

#include <deque>
#include <fstream>
#include <map>
#include <utility>

#include "d3d12/api/calls.h"

namespace fp {
namespace {

using ExportCounts = std::map<std::u16string, size_t>;

// The library has its own subobjects. A signature that the test gives has as many parameters as its
// id says.
class Associations : public testing::Test {
 protected:
  Associations() {
    std::ifstream file(TESTS_DIR "/programs/ray_subobjects.library.dxbc", std::ios::binary);
    bytes_.assign(std::istreambuf_iterator<char>(file), {});
    library.DXILLibrary = {bytes_.data(), bytes_.size()};
    subobjects.reserve(8);
    subobjects.push_back({D3D12_STATE_SUBOBJECT_TYPE_DXIL_LIBRARY, &library});
  }

  const D3D12_STATE_SUBOBJECT* add_signature(uint64_t parameters) {
    const auto& local =
        locals_.emplace_back(api::pointer_for<ID3D12RootSignature>(ObjectId{parameters}));
    return &subobjects.emplace_back(D3D12_STATE_SUBOBJECT_TYPE_LOCAL_ROOT_SIGNATURE, &local);
  }

  // Of each export that a table can name.
  ExportCounts parameters() {
    const D3D12_STATE_OBJECT_DESC desc{{}, static_cast<UINT>(subobjects.size()), subobjects.data()};
    const api::device::CreateStateObject arguments{&desc};
    const auto signature = [](ObjectId id) {
      return RootSignature{std::vector<RootParameter>(std::to_underlying(id))};
    };
    Exports exports =
        read_exports({arguments.id, &arguments}, {[&](ObjectId) { return &before_; }, signature});
    ExportCounts counts;
    for (const Export& each : exports.all) {
      const RootSignature* local = exports.signature(each.signature);
      if (each.name == u"triangles" || each.name.starts_with(u"miss"))
        counts[each.name] = local ? local->parameters.size() : 0;
    }
    before_ = std::move(exports);
    return counts;
  }

  D3D12_DXIL_LIBRARY_DESC library{};
  std::vector<D3D12_STATE_SUBOBJECT> subobjects;

 private:
  Bytes bytes_;
  std::deque<D3D12_LOCAL_ROOT_SIGNATURE> locals_;
  Exports before_;
};

TEST_F(Associations, ComeFromTheLibrary) {
  EXPECT_EQ(parameters(), (ExportCounts{{u"missed", 1}, {u"triangles", 3}}));
}

TEST_F(Associations, GiveWayToTheStateObjectsDefault) {
  add_signature(7);
  EXPECT_EQ(parameters(), (ExportCounts{{u"missed", 7}, {u"triangles", 7}}));
}

TEST_F(Associations, ReachAHitGroupThroughItsShaderAndAreThenNoDefault) {
  const WCHAR* name = u"on_triangle";
  const D3D12_SUBOBJECT_TO_EXPORTS_ASSOCIATION link{add_signature(5), 1, &name};
  subobjects.push_back({D3D12_STATE_SUBOBJECT_TYPE_SUBOBJECT_TO_EXPORTS_ASSOCIATION, &link});
  EXPECT_EQ(parameters(), (ExportCounts{{u"missed", 1}, {u"triangles", 5}}));
}

TEST_F(Associations, StayAsACollectionCompiledThemUnderANewName) {
  parameters();
  const D3D12_EXPORT_DESC renamed{u"miss_too", u"missed"};
  const D3D12_EXISTING_COLLECTION_DESC collection{nullptr, 1, &renamed};
  subobjects = {{D3D12_STATE_SUBOBJECT_TYPE_EXISTING_COLLECTION, &collection}};
  add_signature(7);
  EXPECT_EQ(parameters(), (ExportCounts{{u"miss_too", 1}}));
}

}  // namespace
}  // namespace fp
