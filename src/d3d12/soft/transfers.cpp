// Carries out clears, copies and resolves.

#include "base/error.h"
#include "d3d12/api/calls.h"
#include "d3d12/interpret/meanings.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/interpret/views.h"
#include "d3d12/soft/machine.h"

namespace fp::soft {
namespace {

using namespace api::list;

using Image = redo::CopySide;

class Transfer {
 public:
  Transfer(const Action& action, redo::Memory& memory, const redo::CopyTaker& take)
      : action_(action), memory_(memory), views_(action.objects(), memory), take_(take) {}

  template <class... Calls>
  void run_one_of() {
    const auto tries = [&](const auto* call) { return call && (run(*call), true); };
    if (!(tries(action_.call.as<Calls>()) || ...))
      unknowable("the CPU lacks {}", api::call_name(action_.call.id));
  }

 private:
  const ResourceInfo* info_of(ID3D12Resource* named) const {
    const TrackedResource* found = action_.objects().resource(api::id_of(named));
    return found ? &found->info : nullptr;
  }

  void copy_bytes(const auto& call, uint64_t size) {
    const ResourceInfo *source = info_of(call.pSrcBuffer), *target = info_of(call.pDstBuffer);
    const auto from =
        source ? buffer_region(source->id, source->desc, call.SrcOffset, size) : std::nullopt;
    const auto to = target && from
                        ? buffer_region(target->id, target->desc, call.DstOffset, from->count)
                        : std::nullopt;
    if (to) redo::copy_bytes(memory_, *from, *to, take_);
  }

  void run(const CopyBufferRegion& call) { copy_bytes(call, call.NumBytes); }
  void run(const AtomicCopyBufferUINT& call) { copy_bytes(call, sizeof(uint32_t)); }
  void run(const AtomicCopyBufferUINT64& call) { copy_bytes(call, sizeof(uint64_t)); }

  void run(const WriteBufferImmediate& call) {
    for (const auto& [address, value] : elements(call.pParams, call.Count)) {
      if (const std::span bytes = views_.buffer_at(address, kWord).bytes; bytes.size() == kWord)
        std::memcpy(bytes.data(), &value, kWord);
    }
  }

  std::optional<Image> subresource_image(const ResourceInfo* info, uint32_t subresource) {
    if (!info || is_buffer(info->desc) || subresource >= subresource_count(info->desc))
      return std::nullopt;
    return redo::texture_side(memory_, info->id, subresource);
  }

  // A footprint's blocks are as large as those of the texture on the other side.
  std::optional<Image> footprint_image(const D3D12_TEXTURE_COPY_LOCATION& side,
                                       const Image& other) {
    const ResourceInfo* info = info_of(side.pResource);
    const auto& [format, width, height, depth, pitch] = side.PlacedFootprint.Footprint;
    PlaneLayout layout = plane_layout(format, 0);
    layout.block_bytes = other.layout.block_bytes;
    const uint64_t slice_bytes =
        align_up(height, layout.block_height) / layout.block_height * pitch;
    const auto region = info ? buffer_region(info->id, info->desc, side.PlacedFootprint.Offset,
                                             std::min<uint64_t>(slice_bytes, UINT32_MAX) * depth +
                                                 width * uint64_t{layout.block_bytes})
                             : std::nullopt;
    if (!region) return std::nullopt;
    return Image{.resource = info->id,
                 .level = {.bytes = memory_.bytes_of(*region).data(),
                           .width = width,
                           .height = height,
                           .depth = depth,
                           .row_bytes = pitch,
                           .slice_bytes = slice_bytes},
                 .size = region->count,
                 .layout = layout,
                 .first = region->first};
  }

  void run(const CopyTextureRegion& call) {
    if (!call.pSrc || !call.pDst) return;
    const auto is_texture = [](const D3D12_TEXTURE_COPY_LOCATION& side) {
      return side.Type == D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX;
    };
    std::optional<Image> from, to;
    if (is_texture(*call.pSrc))
      from = subresource_image(info_of(call.pSrc->pResource), call.pSrc->SubresourceIndex);
    if (is_texture(*call.pDst))
      to = subresource_image(info_of(call.pDst->pResource), call.pDst->SubresourceIndex);
    if (!is_texture(*call.pSrc) && to) from = footprint_image(*call.pSrc, *to);
    if (!is_texture(*call.pDst) && from) to = footprint_image(*call.pDst, *from);
    if (!from || !to) return;
    const auto [left, top, front, right, bottom, back] =
        call.pSrcBox ? *call.pSrcBox
                     : D3D12_BOX{0, 0, 0, from->level.width, from->level.height, from->level.depth};
    if (left >= right || top >= bottom || front >= back) return;
    const uint32_t width = from->layout.block_width, height = from->layout.block_height;
    redo::copy_box(
        *from, {left / width, top / height, front},
        {(right - left - 1) / width + 1, (bottom - top - 1) / height + 1, back - front}, *to,
        {call.DstX / to->layout.block_width, call.DstY / to->layout.block_height, call.DstZ},
        take_);
  }

  void run(const CopyResource& call) {
    const ResourceInfo* source = info_of(call.pSrcResource);
    if (source && is_buffer(source->desc))
      return run(CopyBufferRegion{call.pDstResource, 0, call.pSrcResource, 0, source->desc.Width});
    for (uint32_t each = 0; source && each < subresource_count(source->desc); ++each) {
      const std::optional<Image> from = subresource_image(source, each),
                                 to = subresource_image(info_of(call.pDstResource), each);
      if (from && to) redo::copy_box(*from, {}, from->blocks(), *to, {}, take_);
    }
  }

  cpu::View resolved_side(ID3D12Resource* named, uint32_t subresource, DXGI_FORMAT format) {
    const std::optional<Image> image = subresource_image(info_of(named), subresource);
    const cpu::Codec* codec =
        image ? cpu::Codec::of(reading_format(info_of(named)->desc, subresource, format)) : nullptr;
    if (!codec || codec->is_compressed()) unknowable("the CPU lacks such a resolve");
    return redo::view_of(*image, *codec);
  }

  void run(const ResolveSubresourceRegion& call) {
    if (call.ResolveMode > D3D12_RESOLVE_MODE_AVERAGE) unknowable("the CPU lacks sampler feedback");
    const cpu::View from = resolved_side(call.pSrcResource, call.SrcSubresource, call.Format),
                    to = resolved_side(call.pDstResource, call.DstSubresource, call.Format);
    const D3D12_RECT given =
        call.pSrcRect ? *call.pSrcRect : D3D12_RECT{0, 0, INT32_MAX, INT32_MAX};
    const cpu::Rect area =
        cpu::Rect{given.left, given.top, given.right, given.bottom} & cpu::rect_of(from.levels[0]);
    if (area.empty()) return;
    if (call.ResolveMode == D3D12_RESOLVE_MODE_DECOMPRESS) {
      return redo::copy_box(*subresource_image(info_of(call.pSrcResource), call.SrcSubresource),
                            {static_cast<uint32_t>(area.left), static_cast<uint32_t>(area.top), 0},
                            {static_cast<uint32_t>(area.right - area.left),
                             static_cast<uint32_t>(area.bottom - area.top), 1},
                            *subresource_image(info_of(call.pDstResource), call.DstSubresource),
                            {call.DstX, call.DstY, 0}, take_);
    }
    redo::resolve_area(from, area, to, {call.DstX, call.DstY},
                       call.ResolveMode == D3D12_RESOLVE_MODE_MIN   ? cpu::Resolving::Least
                       : call.ResolveMode == D3D12_RESOLVE_MODE_MAX ? cpu::Resolving::Greatest
                                                                    : cpu::Resolving::Average,
                       take_);
  }

  void run(const ResolveSubresource& call) {
    run(ResolveSubresourceRegion{call.pDstResource, call.DstSubresource, 0, 0, call.pSrcResource,
                                 call.SrcSubresource, nullptr, call.Format,
                                 D3D12_RESOLVE_MODE_AVERAGE});
  }

  using Filler = std::function<void(const cpu::View&, std::span<const cpu::Rect>)>;

  void clear(uint32_t plane, const Filler& fill) {
    if (action_.views.size() != 1) return;
    const cpu::View view = views_.of(action_.views[0], /*lazily=*/false, plane);
    if (!view.lack.empty()) unknowable("{}", view.lack);
    if (!view.codec || view.codec->is_compressed()) return;
    std::vector<cpu::Rect> rects;
    for (const auto& [left, top, right, bottom] : action_.cleared_rects)
      rects.push_back({left, top, right, bottom});
    fill(view, rects);
  }

  void clear_to_floats(const float* given) {
    clear(0, [&](const cpu::View& view, std::span<const cpu::Rect> rects) {
      cpu::clear_view(view, cpu::clear_value(*view.codec, {given[0], given[1], given[2], given[3]}),
                      rects);
    });
  }

  void clear_to_bits(uint32_t plane, cpu::U4 bits) {
    clear(plane, [&](const cpu::View& view, std::span<const cpu::Rect> rects) {
      std::array<uint8_t, cpu::kLargestTexel> texel{};
      view.codec->write_bits(texel.data(), bits);
      cpu::fill_view(view, std::span(texel).first(view.codec->bytes), rects);
    });
  }

  void run(const ClearRenderTargetView& call) { clear_to_floats(call.ColorRGBA); }
  void run(const ClearUnorderedAccessViewFloat& call) { clear_to_floats(call.Values); }

  void run(const ClearUnorderedAccessViewUint& call) {
    clear_to_bits(0, cpu::U4{call.Values[0], call.Values[1], call.Values[2], call.Values[3]});
  }

  void run(const ClearDepthStencilView& call) {
    if (call.ClearFlags & D3D12_CLEAR_FLAG_DEPTH)
      clear_to_floats(std::array{std::clamp(call.Depth, 0.0F, 1.0F), 0.0F, 0.0F, 0.0F}.data());
    if (call.ClearFlags & D3D12_CLEAR_FLAG_STENCIL) clear_to_bits(1, cpu::U4{call.Stencil});
  }

  const Action& action_;
  redo::Memory& memory_;
  Views views_;
  const redo::CopyTaker& take_;
};

}  // namespace

void run_transfer(const Action& action, redo::Memory& memory, const redo::CopyTaker& take) {
  Transfer(action, memory, take)
      .run_one_of<CopyBufferRegion, CopyTextureRegion, CopyResource, ClearRenderTargetView,
                  ClearDepthStencilView, ClearUnorderedAccessViewUint,
                  ClearUnorderedAccessViewFloat, ResolveSubresource, ResolveSubresourceRegion,
                  WriteBufferImmediate, AtomicCopyBufferUINT, AtomicCopyBufferUINT64>();
}

}  // namespace fp::soft
