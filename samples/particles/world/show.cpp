#include "world/show.h"

#include <utility>

#include "world/effect_catalogue.h"

namespace particles {
namespace {

bool is_spent(const Emitter& emitter) {
  return emitter.age > emitter.effect.duration + emitter.effect.behaviour.lifetime;
}

// How much of the next step lies within the time that the emitter emits for.
double emitting_time(const Emitter& emitter, double step) {
  const double from = std::max(-emitter.age, 0.0);
  const double until = std::min(emitter.effect.duration - emitter.age, step);
  return std::max(until - from, 0.0);
}

}  // namespace

Show::Show(uint32_t seed, uint32_t emitter_count, double step) : random_(seed), step_(step) {
  for (Effect& effect : lasting_effects()) {
    if (emitters_.size() < emitter_count) add(std::move(effect), 0);
  }
  while (emitters_.size() < emitter_count) add_firework();
}

void Show::advance() {
  ++frame_;
  for (const Emitter& emitter : emitters_) {
    if (is_spent(emitter)) slots_.release(emitter.slot);
  }
  for (size_t removed = std::erase_if(emitters_, is_spent); removed > 0; --removed) add_firework();

  for (Emitter& emitter : emitters_) {
    emitter.budget = next_budget(emitter.budget, emitter.effect.rate, emitting_time(emitter, step_),
                                 emitter.capacity);
    emitter.age += step_;
  }
}

void Show::add(Effect effect, double delay) {
  const Slot slot = slots_.take(effect.name);
  const uint32_t capacity = pool_capacity(effect);
  emitters_.push_back({.id = EmitterId{++added_},
                       .slot = slot,
                       .effect = std::move(effect),
                       .seed = random_.bits(),
                       .capacity = capacity,
                       .age = -delay});
}

void Show::add_firework() {
  Effect effect = firework(random_, added_ + 1);
  add(std::move(effect), random_.between(0, 1.8f));
}

}  // namespace particles
