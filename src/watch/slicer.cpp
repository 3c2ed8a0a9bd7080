#include "watch/slicer.h"

#include <cmath>

#include "base/error.h"
#include "cpu/interpolator.h"

namespace fp::watch {

namespace {

bool has_infinity(const MemoryUse& use) {
  return use.number <= ir::Number::Float && std::ranges::any_of(use.words, [](uint32_t word) {
           return std::isinf(std::bit_cast<float>(word));
         });
}

}  // namespace

Slicer::Slicer(const Invocation& writer, ByteView place, const cpu::Draw* draw,
               std::function<bool(const Invocation&)> wanted)
    : writer_(writer), place_(place), draw_(draw), wanted_(std::move(wanted)) {
  remembers_resources_ = true;
}

Tag Slicer::add(Node node) {
  if (nodes_.size() + leaves_.size() * sizeof(Leaf) / sizeof(Node) >= kMostLinks)
    unknowable("the thread and its group take too many steps to be followed");
  nodes_.push_back(node);
  return nodes_.size() - 1;
}

Tag Slicer::add(Leaf leaf) {
  leaves_.push_back(std::move(leaf));
  return add(Node{.second = static_cast<Tag>(leaves_.size() - 1)});
}

void Slicer::began(const cpu::Wave& wave, cpu::Mask lanes) {
  Flow::began(wave, lanes);
  cpu::Mask followed = 0;
  for (const uint32_t lane : cpu::Lanes{lanes})
    followed |= wanted_(wave.invocation(lane)) ? cpu::only_lane(lane) : 0;
  follow(wave, followed);
  for (auto& each : colours_) each.clear();
}

Tag Slicer::read(At at, const cpu::Touch& touch, std::optional<Tag> stored) {
  if (stored || !touch.view || touch.view->is_ours) return stored.value_or(0);
  // The texels of a block have one address.
  const bool is_own = touch.bytes && !(touch.level && touch.view->codec->is_compressed());
  Tag unshared = 0;
  Tag& known = is_own ? reads_[{touch.bytes, at.wave.module().stage}] : unshared;
  if (known == 0)
    known = add(Leaf{.use = use_for(at.wave, at.value, at.lane, touch),
                     .shader = &at.wave.shader(),
                     .instruction = at.op().instruction});
  return known;
}

void Slicer::written(At at, const cpu::Touch& touch, Tag value, Tag way) {
  if (touch.view && touch.bytes && touch.bytes < place_.data() + place_.size() &&
      place_.data() < touch.bytes + touch.size && at.wave.invocation(at.lane) == writer_)
    store_ = {.tag = join(join(value, way), kept(at.wave, at.lane)),
              .shader = &at.wave.shader(),
              .instruction = at.op().instruction};
}

void Slicer::output(At at, Tag value, Tag way) {
  const uint32_t location = at.wave.location_of(at.op(), at.lane).value_or(ir::kLocations);
  if (at.wave.module().stage == Stage::Pixel) {
    colours_[at.lane][location] = {
        .tag = join(value, way), .shader = &at.wave.shader(), .instruction = at.op().instruction};
    return;
  }
  Tag& all = handed_on_[&at.wave.module()][location];
  all = join(all, join(value, way));
}

Tag Slicer::made_nan(At at, Tag operands) {
  return join(operands, add(Leaf{.shader = &at.wave.shader(),
                                 .instruction = at.op().instruction,
                                 .thread = at.wave.invocation(at.lane)}));
}

Tag Slicer::attribute(At at, uint32_t location) {
  const std::vector<cpu::Attribute>& all = draw_->pipeline->attributes;
  const auto found = std::ranges::find_if(
      all, [&](const cpu::Attribute& each) { return location - each.location < each.components; });
  if (found == all.end() || found->slot >= draw_->vertex_buffers.size()) return 0;
  const Invocation vertex = at.wave.invocation(at.lane);
  const cpu::BoundBuffer& buffer = draw_->vertex_buffers[found->slot];
  const uint64_t offset = cpu::attribute_offset(*draw_, *found, vertex.id[0], vertex.instance);
  MemoryUse use{.sort = MemoryUse::Sort::Vertex,
                .index = vertex.id[0],
                .name = found->name,
                .offset = offset,
                .outside = offset >= buffer.bytes.size() ||
                           found->codec->bytes > buffer.bytes.size() - offset};
  if (use.outside) return add(Leaf{.use = use});
  use.place = {.resource = buffer.resource, .x = buffer.first + offset};
  read_words(found->codec, buffer.bytes.subspan(offset), use);
  Tag& known = reads_[{&buffer.bytes[offset], Stage::Library}];
  return known != 0 ? known : known = add(Leaf{.use = use});
}

// Only the stage before the pixels is matched by semantic. Others take all that was handed on.
Tag Slicer::from_earlier_stage(const ir::Module& module,
                               const std::function<bool(const ir::Element&)>& fits,
                               uint32_t component) {
  const ir::Module* last = nullptr;
  for (const ir::Module* each : handed_on_ | std::views::keys)
    last = each != &module && (!last || each->stage > last->stage) ? each : last;
  Tag tag = 0;
  for (const auto& [maker, outputs] : handed_on_) {
    for (const auto& [location, own] : outputs) {
      const auto has_it = [&](const ir::Element& each) {
        return fits(each) && (component == UINT32_MAX ? location - each.location < each.components
                                                      : location == each.location + component);
      };
      if (module.stage != Stage::Pixel ||
          (maker == last && (std::ranges::any_of(maker->outputs, has_it) ||
                             std::ranges::any_of(maker->patch, has_it))))
        tag = join(tag, own);
    }
  }
  return tag;
}

Tag Slicer::given(At at) {
  const ir::Module& module = at.wave.module();
  const uint32_t location = at.wave.location_of(at.op(), at.lane).value_or(ir::kLocations);
  if (module.stage == Stage::Vertex) return attribute(at, location);
  const auto input = std::ranges::find_if(module.inputs, [&](const ir::Element& each) {
    return location - each.location < each.components;
  });
  if (module.stage == Stage::Pixel && input == module.inputs.end()) return 0;
  return from_earlier_stage(
      module, [&](const ir::Element& output) { return cpu::is_same_semantic(*input, output); },
      module.stage == Stage::Pixel ? location - input->location : 0);
}

void Slicer::explain_store(Cause& cause) { explain(store_, cause); }

void Slicer::explain_fragment(const cpu::SampleFate& fate, std::optional<size_t> slot,
                              Cause& cause) {
  Write write;
  // Its corners decide that it covers the pixel, and how its inputs are weighed.
  for (const auto& [location, tag] : handed_on_[fate.geometry->maker]) {
    const ir::Element* position =
        ir::element_for(fate.geometry->maker->outputs, ir::System::Position);
    if (position && location - position->location < position->components)
      write.tag = join(write.tag, tag);
  }
  if (!fate.wave) return explain(write, cause);
  write.tag = join(write.tag, kept(*fate.wave, fate.lane));
  const ir::Element* depth = ir::element_for(fate.wave->module().outputs, ir::System::Depth);
  const cpu::Blend& blend = draw_->pipeline->blends[slot.value_or(0)];
  const auto takes_second = [](cpu::Factor factor) {
    return factor >= cpu::Factor::Second && factor <= cpu::Factor::InverseSecondAlpha;
  };
  const bool has_second =
      blend.blends && std::ranges::any_of(std::array{blend.colour.source, blend.colour.target,
                                                     blend.alpha.source, blend.alpha.target},
                                          takes_second);
  for (const auto& [location, own] : colours_[fate.lane]) {
    if (slot ? location / 4 != *slot && !(has_second && location / 4 == 1)
             : !depth || location != depth->location)
      continue;
    write = {.tag = join(write.tag, own.tag),
             .shader = own.shader,
             .instruction = write.shader ? write.instruction : own.instruction};
  }
  explain(write, cause);
}

void Slicer::explain(Write write, Cause& cause) {
  if (write.shader) {
    cause.shader = write.shader->hash;
    cause.written_at = code_at(write.shader->module, write.instruction);
  }
  // A node's parts are older than it is.
  std::vector<bool> reached(write.tag + 1);
  reached[write.tag] = true;
  std::vector<const Leaf*> found;
  for (Tag tag = write.tag; tag > 0; --tag) {
    const auto [first, second] = nodes_[tag];
    if (reached[tag] && first == 0) found.push_back(&leaves_[second]);
    if (reached[tag] && first != 0) reached[first] = reached[second] = true;
  }
  for (const Leaf* leaf : found | std::views::reverse) {
    if (leaf->use) {
      cause.inputs.push_back(
          {.use = *leaf->use,
           .instruction = leaf->instruction,
           .shader = leaf->shader ? std::optional(leaf->shader->hash) : std::nullopt});
    } else if (!cause.first_nan) {
      cause.first_nan = code_at(leaf->shader->module, *leaf->instruction);
      cause.nan_thread = leaf->thread;
    }
  }
  // What is no number comes first, and constants last, since they are many and have no past.
  std::ranges::stable_sort(cause.inputs, {}, [&](const Cause::Input& each) {
    return std::tuple(!each.use.has_nan(), !has_infinity(each.use),
                      each.use.sort == MemoryUse::Sort::Constant,
                      each.use.sort != MemoryUse::Sort::Texel, each.use.stage != writer_.stage);
  });
  cause.all_inputs = cause.inputs.size();
  cause.inputs.resize(std::min(cause.inputs.size(), kMostListedInputs));
}

}  // namespace fp::watch
