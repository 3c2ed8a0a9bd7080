// Tells a program's own call from one that the runtime makes while serving it.
#pragma once

namespace fp::standin {

// Counts the calls of one kind, named by `Tag`, that this thread is inside of.
template <class Tag>
class Nesting {
 public:
  Nesting() { ++depth_; }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

  static bool inside() { return depth_ > 0; }
  bool outermost() const { return depth_ == 1; }

 private:
  static inline thread_local int depth_ = 0;
};

}  // namespace fp::standin
