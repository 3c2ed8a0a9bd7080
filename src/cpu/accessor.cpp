// Runs the operations that reach a variable or a resource. None reaches outside what it is given.
#include <algorithm>
#include <atomic>
#include <cstring>

#include "base/error.h"
#include "cpu/sampling.h"
#include "cpu/scalar_math.h"
#include "cpu/wave.h"

namespace fp::cpu {

class Accessor {
  using Kind = Touch::Kind;

 public:
  Accessor(Wave& wave, ir::Value value, Row* result)
      : wave_(wave),
        value_(value),
        op_(wave.module()[value]),
        result_(*result),
        parts_(&wave.rows_[kPartRows]),
        watcher_(wave.call_->watcher),
        lanes_(ir::has_effect(op_.code) && !is_private() ? wave.active_ & ~wave.helpers_
                                                         : wave.active_) {
    for (const auto [row, operand] : std::views::zip(operands_, op_.operands))
      row = &wave.row(operand);
  }

  void run() {
    using enum ir::Code;
    if (op_.width != ir::Width::None && lanes_ != wave_.active_)
      std::memset(&result_, 0, sizeof(Row) * (op_.width == ir::Width::Wide ? 2 : 1));
    if (op_.code == SamplePosition) return position();
    if (!ir::takes_handle(op_.code)) return use_variable();
    // Most often, all lanes have the same handles.
    for (Mask left = lanes_; left != 0;) {
      const Mask alike = with_same_handles(left);
      left &= ~alike;
      use_view(checked_view(0, alike), alike);
    }
  }

 private:
  bool is_private() const {
    return !ir::takes_handle(op_.code) &&
           wave_.module().variables[op_.place].space == ir::Space::Private;
  }
  uint32_t word(size_t operand, uint32_t lane) const { return (*operands_[operand])[lane]; }

  Mask with_same_handles(Mask lanes) const {
    const uint32_t lane = *Lanes{lanes};
    const Row &views = *operands_[0], &samplers = *operands_[op_.code == ir::Code::Sample];
    Row differs;
    for (uint32_t other = 0; other < kLanes; ++other)
      differs[other] = (views[other] ^ views[lane]) | (samplers[other] ^ samplers[lane]);
    return lanes & ~lanes_set_in(differs);
  }

  const View& checked_view(size_t operand, Mask lanes) const {
    const View& view = *wave_.handle(op_.operands[operand], *Lanes{lanes}).view;
    if (watcher_ && (lanes & ~wave_.helpers_))
      watcher_->used(wave_, value_, *Lanes{lanes & ~wave_.helpers_}, op_.operands[operand]);
    if (!view.lack.empty()) unknowable("{}", view.lack);
    return view;
  }

  void tell(uint32_t lane, const Touch& touch) const {
    if (watcher_) [[unlikely]]
      watcher_->touched(wave_, value_, lane, touch);
  }

  void use_view(const View& view, Mask lanes) {
    using enum ir::Code;
    switch (op_.code) {
      case ConstantLoad: return load_constants(view, lanes);
      case BufferLoad:
      case BufferStore: return move_words(view, lanes);
      case BufferAtomic:
        for (const uint32_t lane : Lanes{lanes})
          change(lane, in_buffer(view, Kind::Atomic, address(lane), op_.size), 3);
        return;
      case TexelLoad:
      case TexelStore: return move_texels(view, lanes);
      case TexelAtomic:
        for (const uint32_t lane : Lanes{lanes})
          change(lane, at_texel(view, Kind::Atomic, lane, 0, 0), 4);
        return;
      case Counter: return count(view, lanes);
      case Size: return measure(view, lanes);
      default: return sample(view, lanes);
    }
  }

  // Its two operands from `first` on are the value, and what the memory must equal.
  void change(uint32_t lane, Touch touch, size_t first) {
    if (touch.size < op_.size || reinterpret_cast<uintptr_t>(touch.bytes) % op_.size != 0)
      touch.bytes = nullptr;
    tell(lane, touch);
    const auto apply = [&]<class Bits>(Bits given, Bits expected) -> Bits {
      if (!touch.bytes) return 0;
      const std::atomic_ref memory(*reinterpret_cast<Bits*>(const_cast<uint8_t*>(touch.bytes)));
      Bits found = memory.load();
      const auto how = op_.as<ir::Combine>();
      while ((how != ir::Combine::CompareExchange || found == expected) &&
             !memory.compare_exchange_weak(
                 found, static_cast<Bits>(combine(how, found, given, sizeof given > kWord))))
        continue;
      return found;
    };
    if (op_.size == sizeof(uint64_t)) {
      result_.wide(lane) = apply(operands_[first]->wide(lane), operands_[first + 1]->wide(lane));
    } else {
      result_[lane] = op_.size == kWord ? apply(word(first, lane), word(first + 1, lane)) : 0;
    }
  }

  void use_variable() {
    const ir::Variable& variable = wave_.module().variables[op_.place];
    const size_t stride =
        variable.space == ir::Space::Private ? wave_.shader().first_private.size() : 0;
    const ByteView memory = variable.space == ir::Space::Private ? wave_.private_memory_
                            : variable.space == ir::Space::Group ? wave_.group_memory
                            : variable.space == ir::Space::Table ? wave_.shader().tables
                                                                 : wave_.payload;
    const uint32_t first = wave_.shader().offsets[op_.place];
    const uint64_t size =
        memory.size() < first ? 0 : std::min<uint64_t>(variable.bytes, memory.size() - first);
    const Kind kind = op_.code == ir::Code::Load    ? Kind::Read
                      : op_.code == ir::Code::Store ? Kind::Write
                                                    : Kind::Atomic;
    const bool is_open = kind == Kind::Read || variable.space <= ir::Space::Group;
    const bool is_wide = op_.size == sizeof(uint64_t);
    for (const uint32_t lane : Lanes{lanes_}) {
      const uint64_t offset = word(0, lane);
      uint8_t* const bytes =
          is_open && offset + op_.size <= size
              ? const_cast<uint8_t*>(memory.data()) + lane * stride + first + offset
              : nullptr;
      if (kind == Kind::Atomic) {
        change(lane, {.kind = kind, .bytes = bytes, .size = op_.size, .offset = offset}, 1);
        continue;
      }
      uint64_t bits = kind == Kind::Read ? 0 : is_wide ? operands_[1]->wide(lane) : word(1, lane);
      if (watcher_)
        tell(lane, {.kind = kind,
                    .bytes = bytes,
                    .written = view_bytes(&bits, sizeof bits).data(),
                    .size = op_.size,
                    .offset = offset});
      if (bytes) kind == Kind::Read ? copy_scalar(&bits, bytes) : copy_scalar(bytes, &bits);
      if (kind == Kind::Read && is_wide) result_.wide(lane) = bits;
      if (kind == Kind::Read && !is_wide) result_[lane] = bits;
    }
  }

  void copy_scalar(void* to, const void* from) const {
    op_.size == kWord ? std::memcpy(to, from, kWord) : std::memcpy(to, from, op_.size);
  }

  static Touch in_buffer(const View& view, Kind kind, uint64_t offset, uint32_t size) {
    return {
        .kind = kind,
        .view = &view,
        .bytes = offset < view.size && size <= view.size - offset ? view.bytes + offset : nullptr,
        .size = size,
        .offset = offset};
  }

  void load_constants(const View& view, Mask lanes) {
    const auto load = [&](uint32_t lane) {
      const Touch touch = in_buffer(view, Kind::Read, word(1, lane), kWord);
      tell(lane, touch);
      uint32_t found = 0;
      if (touch.bytes) std::memcpy(&found, touch.bytes, kWord);
      return found;
    };
    const Row& offsets = *operands_[1];
    uint32_t differs = 0;
    for (uint32_t lane = 0; lane < kLanes; ++lane) differs |= offsets[lane] ^ offsets[0];
    if (!watcher_ && !differs && lanes == lanes_) return result_.fill(load(0));
    for (const uint32_t lane : Lanes{lanes}) result_[lane] = load(lane);
  }

  uint64_t address(uint32_t lane) const {
    return uint64_t{word(1, lane)} * op_.bits + (word(2, lane) & ~(op_.size - 1U));
  }

  void move_words(const View& view, Mask lanes) {
    const Kind kind = op_.code == ir::Code::BufferLoad ? Kind::Read : Kind::Write;
    for (const uint32_t lane : Lanes{lanes}) {
      for (uint32_t part = 0; part < op_.count; ++part) {
        Touch touch = in_buffer(view, kind, address(lane) + uint64_t{part} * op_.size, op_.size);
        uint32_t bits = kind == Kind::Write ? word(3 + part, lane) : 0;
        touch.written = view_bytes(&bits, kWord).data();
        tell(lane, touch);
        if (touch.bytes)
          kind == Kind::Read ? copy_scalar(&bits, touch.bytes)
                             : copy_scalar(const_cast<uint8_t*>(touch.bytes), &bits);
        if (kind == Kind::Read) parts_[part][lane] = bits;
      }
    }
  }

  Touch at_texel(const View& view, Kind kind, uint32_t lane, uint32_t sample, uint32_t mip) const {
    const uint32_t x = word(1, lane), y = word(2, lane), z = word(3, lane);
    if (!view.codec || view.levels.empty())
      return in_buffer(view, kind, view.codec ? uint64_t{x} * view.codec->bytes : UINT64_MAX,
                       view.codec ? view.codec->bytes : 0);
    Touch touch{
        .kind = kind, .view = &view, .size = view.codec->bytes, .at = {x, y, z}, .sample = sample};
    const uint32_t layer = view.is_volume ? 0 : z, slice = view.is_volume ? z : 0;
    if (mip >= view.mips || static_cast<float>(mip) + 1 <= view.least_level ||
        view.least_level > static_cast<float>(view.mips - 1) || layer >= view.layers ||
        sample >= view.samples)
      return touch;
    const Level& level = view.level(mip, layer);
    if (x >= level.width || y >= level.height || slice >= level.depth) return touch;
    const uint32_t shift = view.codec->is_compressed() ? 2 : 0;
    touch.level = &level;
    touch.at[2] = slice;
    touch.bytes = level.at(x >> shift, y >> shift, slice, sample, view.codec->bytes);
    return touch;
  }

  void move_texels(const View& view, Mask lanes) {
    const bool reads = op_.code == ir::Code::TexelLoad;
    for (const uint32_t lane : Lanes{lanes}) {
      Touch touch = at_texel(view, reads ? Kind::Read : Kind::Write, lane, word(4, lane),
                             reads ? word(5, lane) : 0);
      if (reads) {
        tell(lane, touch);
        const U4 texel =
            !view.codec
                ? U4{}
                : view.swizzled(!touch.bytes ? view.codec->absent
                                : view.codec->is_compressed()
                                    ? view.codec->read_in_block(
                                          touch.bytes, touch.at[1] % 4 * 4 + touch.at[0] % 4)
                                    : view.codec->read(touch.bytes));
        for (int part = 0; part < 4; ++part) parts_[part][lane] = texel[part];
        continue;
      }
      std::array<uint8_t, kLargestTexel> encoded{};
      if (touch.bytes && view.codec->is_compressed()) touch.bytes = nullptr;
      if (touch.bytes)
        view.codec->write(encoded.data(),
                          U4{word(5, lane), word(6, lane), word(7, lane), word(8, lane)});
      touch.written = encoded.data();
      tell(lane, touch);
      if (touch.bytes) std::memcpy(const_cast<uint8_t*>(touch.bytes), encoded.data(), touch.size);
    }
  }

  void count(const View& view, Mask lanes) {
    for (const uint32_t lane : Lanes{lanes}) {
      tell(lane, {.kind = Kind::Count, .view = &view, .bytes = view.counter, .size = kWord});
      const uint32_t step = word(1, lane);
      result_[lane] =
          !view.counter
              ? 0
              : std::atomic_ref(*reinterpret_cast<uint32_t*>(view.counter)).fetch_add(step) +
                    (step == 1 ? 0 : step);
    }
  }

  void measure(const View& view, Mask lanes) {
    for (const uint32_t lane : Lanes{lanes}) {
      std::array<uint64_t, 5> size{0, 0, 0, view.mips, view.samples};
      if (!ir::is_texture(op_.shape)) {
        size[0] = view.size / std::max<uint64_t>(op_.shape == ir::Shape::Structured ? op_.bits
                                                 : op_.shape == ir::Shape::Buffer && view.codec
                                                     ? view.codec->bytes
                                                     : 1,
                                                 1);
      } else if (word(1, lane) < view.mips) {
        const Level& level = view.level(word(1, lane), 0);
        size = {level.width, level.height,
                view.is_volume ? level.depth : view.layers / (ir::is_cube(op_.shape) ? 6 : 1),
                view.mips, view.samples};
      }
      for (size_t part = 0; part < size.size(); ++part) parts_[part][lane] = size[part];
    }
  }

  void position() {
    for (const uint32_t lane : Lanes{lanes_}) {
      const std::array<int8_t, 2> at = standard_position(word(0, lane), word(1, lane));
      for (size_t axis = 0; axis < at.size(); ++axis)
        parts_[axis][lane] = std::bit_cast<uint32_t>(static_cast<float>(at[axis]) / 16);
    }
  }

  void sample(const View& view, Mask lanes) {
    const TouchTaker take = [&](uint32_t lane, const Touch& touch) { tell(lane, touch); };
    sample_texture(op_, operands_, view, checked_view(1, lanes).sampler, wave_.call_->filter_bits,
                   lanes, parts_, watcher_ ? &take : nullptr);
  }

  Wave& wave_;
  ir::Value value_;
  const ir::Op& op_;
  Row& result_;
  Row* parts_;
  Watcher* watcher_;
  Mask lanes_;
  OperandRows operands_;
};

void access_memory(Wave& wave, ir::Value value, Row* result) {
  Accessor(wave, value, result).run();
}

std::array<int8_t, 2> standard_position(uint32_t samples, uint32_t index) {
  // Those of 1, 2, 4, 8 and 16 samples in turn.
  static constexpr std::array<int8_t, 2> kAll[]{
      {0, 0},   {4, 4},   {-4, -4}, {-2, -6}, {6, -2},  {-6, 2}, {2, 6},  {1, -3},
      {-1, 3},  {5, 1},   {-3, -5}, {-5, 5},  {-7, -1}, {3, 7},  {7, -7}, {1, 1},
      {-1, -3}, {-3, 2},  {4, -1},  {-5, -2}, {2, 5},   {5, 3},  {3, -5}, {-2, 6},
      {0, -7},  {-4, -6}, {-6, 4},  {-8, 0},  {7, -4},  {6, 7},  {-7, -8}};
  return std::has_single_bit(samples) && samples <= 16 && index < samples
             ? kAll[samples - 1 + index]
             : kAll[0];
}

}  // namespace fp::cpu
