// A warp runs until it must wait for another, and a lane until it must wait at
// all. So they drift as far apart as the kernel allows, and a missing barrier
// shows.
#include "test/emulator/scheduler.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "boost/context/fiber.hpp"
#include "boost/context/pooled_fixedsize_stack.hpp"

namespace emulator {
namespace {

using boost::context::fiber;

/** Where a warp's or a group's items meet. Two sets of values take turns. */
struct meeting {
  int members = 0;
  int arrived = 0;
  int round = 0;
  std::array<std::array<double, 384>, 2> values;
};

struct copy {
  void* to;
  const void* from;  ///< null for zeros
  int bytes;
  int set;
};

struct item {
  int id = 0;
  int group = 0;
  std::array<meeting*, 2> meetings{};  ///< the warp's and the group's
  const meeting* waits_at = nullptr;
  int waits_in_round = 0;
  bool has_paused = false;
  std::vector<copy> copies;
  int sets = 0;      ///< of copies, that have been committed
  fiber other_side;  ///< the item's own, or the scheduler's while it runs

  bool can_run() const {
    return other_side && !has_paused &&
           (waits_at == nullptr || waits_at->round != waits_in_round);
  }
  void switch_sides() { std::move(other_side).resume().swap(other_side); }
};

item* current = nullptr;
int all_groups = 0;

/** A multiprocessor, which holds one group at a time. */
class unit {
 public:
  explicit unit(int items) : items_(items), meetings_(items / 32 + 1) {}

  bool is_idle() const {
    return std::none_of(items_.begin(), items_.end(), [](const item& i) {
      return static_cast<bool>(i.other_side);
    });
  }

  void start(int group, item_function kernel, void* const* arguments) {
    static const boost::context::pooled_fixedsize_stack stacks(64 << 10);
    for (meeting& m : meetings_) m.members = m.arrived = 0;
    int id = 0;
    for (item& i : items_) {
      i.id = id;
      i.group = group;
      i.meetings = {&meetings_[id / 32], &meetings_.back()};
      i.copies.clear();
      for (meeting* m : i.meetings) ++m->members;
      i.other_side = fiber(std::allocator_arg,
                           boost::context::pooled_fixedsize_stack(stacks),
                           [=, &i](fiber&& scheduler) {
                             i.other_side = std::move(scheduler);
                             kernel(arguments);
                             return std::move(i.other_side);
                           });
      ++id;
    }
  }

  /** Gives each warp a turn, last first in every other. False if none could
   * run. */
  bool step() {
    const int warps = static_cast<int>(items_.size()) / 32;
    bool has_run = false;
    backward_ = !backward_;
    for (item& i : items_) i.has_paused = false;
    for (int w = 0; w < warps; ++w) {
      while (step_warp(32 * (backward_ ? warps - 1 - w : w))) has_run = true;
    }
    return has_run;
  }

 private:
  bool step_warp(int first) {
    bool has_run = false;
    for (int lane = 0; lane < 32; ++lane) {
      current = &items_[first + (backward_ ? 31 - lane : lane)];
      if (!current->can_run()) continue;
      current->waits_at = nullptr;
      current->switch_sides();
      has_run = true;
    }
    return has_run;
  }

  std::vector<item> items_;
  std::vector<meeting> meetings_;
  bool backward_ = false;
};

}  // namespace

void run(const std::vector<item_function>& copies, void* const* arguments,
         int groups, int items) {
  all_groups = groups;
  std::vector<unit> units;
  while (units.size() < copies.size()) units.emplace_back(items);
  int next = 0;
  for (bool is_busy = true; is_busy;) {
    is_busy = false;
    for (std::size_t u = 0; u < units.size(); ++u) {
      if (units[u].is_idle()) {
        if (next == groups) continue;
        units[u].start(next++, copies[u], arguments);
      }
      if (!units[u].step())
        throw std::logic_error("some items never reach a barrier");
      is_busy = true;
    }
  }
}

// What instructions.cl calls.
extern "C" {

int emulated_item() { return current->id; }
int emulated_group() { return current->group; }
int emulated_groups() { return all_groups; }

void emulated_pause() {
  current->has_paused = true;
  current->switch_sides();
}

/** Waits for the warp or the group, and gives all its items' values in a row.
 */
const void* emulated_gather(int scope, const void* mine, int bytes) {
  meeting& m = *current->meetings.at(scope);
  char* all = reinterpret_cast<char*>(m.values[m.round % 2].data());
  std::copy_n(static_cast<const char*>(mine), bytes,
              all + std::int64_t{bytes} * (current->id % m.members));
  current->waits_at = &m;
  current->waits_in_round = m.round;
  if (++m.arrived == m.members) {
    m.arrived = 0;
    ++m.round;
  }
  current->switch_sides();
  return all;
}

/** The destination is NaN until the copy is awaited. */
void emulated_copy(void* to, const void* from, int bytes) {
  if ((reinterpret_cast<std::uintptr_t>(to) |
       reinterpret_cast<std::uintptr_t>(from)) %
          bytes !=
      0)
    __builtin_trap();
  std::memset(to, 0xff, bytes);
  current->copies.push_back({to, from, bytes, current->sets});
}

void emulated_commit_copies() { ++current->sets; }

/** With `sets_left` above 0, the latest so many sets stay under way. */
void emulated_finish_copies(int sets_left) {
  constexpr std::array<double, 2> zeros{};
  std::vector<copy>& all = current->copies;
  auto c = all.begin();
  for (;
       c != all.end() && (sets_left == 0 || c->set < current->sets - sets_left);
       ++c)
    std::memcpy(c->to, c->from != nullptr ? c->from : zeros.data(), c->bytes);
  all.erase(all.begin(), c);
}

/** Of 16 bytes each. */
unsigned emulated_dot(const unsigned char* a, const unsigned char* b) {
  return std::inner_product(a, a + 16, b, 0U);
}
}

}  // namespace emulator
