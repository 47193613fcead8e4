// Objects by name. It stands in for std::map, each instance of which costs
// every user's file a noticeable part of its compile time.
#ifndef STAN_MATH_GPU_RUNTIME_REGISTRY_HPP_
#define STAN_MATH_GPU_RUNTIME_REGISTRY_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <string>
#include <string_view>
#include <utility>

namespace stan::math::gpu::detail {

/** A list that only grows, and whose entries stay where they are. */
template <typename T>
class registry {
 public:
  registry() = default;
  registry(const registry&) = delete;
  registry& operator=(const registry&) = delete;

  ~registry() {
    while (first_ != nullptr) delete std::exchange(first_, first_->next);
  }

  /** The entry, if any. It moves to the front, so those in use are found fast.
   */
  T* find(std::string_view name) {
    for (entry** link = &first_; *link != nullptr; link = &(*link)->next) {
      if ((*link)->name != name) continue;
      entry* found = std::exchange(*link, (*link)->next);
      found->next = std::exchange(first_, found);
      return &found->value;
    }
    return nullptr;
  }

  /** The entry, which is made if there is none. */
  T& operator[](std::string_view name) {
    if (T* found = find(name)) return *found;
    first_ = new entry{std::string(name), {}, first_};
    return first_->value;
  }

  /** Calls `visit(name, value)` for each entry. */
  template <typename Visit>
  void for_each(Visit visit) {
    for (entry* e = first_; e != nullptr; e = e->next) visit(e->name, e->value);
  }

 private:
  struct entry {
    std::string name;
    T value;
    entry* next;
  };

  entry* first_ = nullptr;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_REGISTRY_HPP_
