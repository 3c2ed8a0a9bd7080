#include "inspect/change_counter.h"

#include <algorithm>

#include "inspect/fact_changes.h"

namespace fp {
namespace {

Hash hash_of(const Constants& constants) {
  const auto& known = constants.bytes.known;
  const Hash bytes = joined_hash(hash_bytes(constants.bytes.bytes),
                                 {.low = std::hash<std::vector<bool>>()(known)});
  return joined_hash(constants.layout_name, bytes);
}

Json facts_of(const Constants& constants) {
  const auto& [layout, name, bytes, size] = constants;
  return constant_facts(layout ? values_json(*layout, bytes) : words_json(bytes),
                        layout != nullptr);
}

}  // namespace

std::optional<uint64_t> ChangeCounter::changes(uint64_t event_a, uint64_t event_b) {
  const Draw* const a = a_.find(event_a);
  const Draw* const b = b_.find(event_b);
  if (!a || !b) return std::nullopt;
  a_.list_bindings(*a, bound_a_);
  b_.list_bindings(*b, bound_b_);
  for (const auto* bound : {&bound_a_, &bound_b_}) {
    if (std::ranges::adjacent_find(*bound, {}, &Binding::place) != bound->end())
      return std::nullopt;
  }

  uint64_t count = once(a->call, b->call, [&] {
    return count_changes("calls", "", a_.facts.of_call(event_a), b_.facts.of_call(event_b));
  });
  count += once(a->fixed_state, b->fixed_state, [&] {
    const Json in_a = a_.facts.of_fixed_state(event_a);
    const Json in_b = b_.facts.of_fixed_state(event_b);
    return count_changes("shaders", "", in_a["shaders"], in_b["shaders"]) +
           count_changes("state", "", in_a["state"], in_b["state"]);
  });
  // A place that only one has is a change.
  count += bound_a_.size() + bound_b_.size();
  for (const Binding* in_a : bound_a_) {
    const auto twin = std::ranges::lower_bound(bound_b_, in_a->place, {}, &Binding::place);
    if (twin == bound_b_.end() || (*twin)->place != in_a->place) continue;
    const Binding& in_b = **twin;
    count += in_state(*in_a, in_b) - 2;
    if (!in_a->constants || !in_b.constants || in_a->name != in_b.name) continue;
    const bool are_in_root = in_a->constants->is_in_root && in_b.constants->is_in_root;
    if (are_in_root && a->fixed_state == b->fixed_state &&
        in_a->constants->detail == in_b.constants->detail)
      continue;
    count += in_constants(a_.constants.of(event_a, a->pipeline, *in_a->constants),
                          b_.constants.of(event_b, b->pipeline, *in_b.constants));
  }
  return count;
}

uint64_t ChangeCounter::once(Hash a, Hash b, const std::function<uint64_t()>& count) {
  if (a == b) return 0;
  const auto [known, is_new] = counted_.try_emplace(joined_hash(a, b));
  if (is_new) known->second = count();
  return known->second;
}

uint64_t ChangeCounter::in_state(const Binding& a, const Binding& b) {
  return once(a.state, b.state, [&] {
    const Json row = a_.row_of(a);
    return count_changes("state", binding_place(row), a_.facts.of_binding(row),
                         b_.facts.of_binding(b_.row_of(b)));
  });
}

uint64_t ChangeCounter::in_constants(const Constants& a, const Constants& b) {
  return once(hash_of(a), hash_of(b),
              [&] { return count_changes("constants", "binding", facts_of(a), facts_of(b)); });
}

}  // namespace fp
