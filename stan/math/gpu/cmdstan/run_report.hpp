// What a Stan model tells its user about where it runs. It needs neither Stan
// nor OpenCL, so that a model that was built plain can say so.
#ifndef STAN_MATH_GPU_CMDSTAN_RUN_REPORT_HPP_
#define STAN_MATH_GPU_CMDSTAN_RUN_REPORT_HPP_

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/support/environment.hpp"
#include "stan/math/gpu/support/text.hpp"

namespace stan::math::gpu::detail {

/** The ways into a model, which choose between host and device separately. */
enum class entry_point { value, gradient, outputs };

/** What has become of the work at a site. Several may hold. */
enum class fate : unsigned {
  on_device = 1,
  declined = 2,  ///< though it was large
  repeated = 4,  ///< by Stan, after the device met a bad or unusual argument
  on_host = 8,   ///< for the reason that the site gives
};

/** A call or a loop in the Stan program. It must last until the program ends.
 */
struct site {
  const char* what;
  const char* line = "";
  std::atomic<unsigned> fates{0};

  bool has(fate f) const {
    return (fates.load(std::memory_order_relaxed) & static_cast<unsigned>(f)) !=
           0;
  }
};

/** What the build knows. */
struct build_facts {
  const char* why_plain = nullptr;  ///< if the model cannot use the device
  bool requires_device = false;
  bool draws_may_use_device = false;
};

/** Says its summary as the program ends. Any thread may add to it. */
class run_report {
 public:
  static run_report& get() {
    static run_report report;
    return report;
  }

  /** Comes before main(). */
  bool describe_build(const build_facts& facts) {
    build_ = facts;
    return is_described_ = true;
  }

  /** Comes before the model reads its data. @throw std::runtime_error for a bad
   * setting, or an unwanted plain run */
  void start() {
    has_started_ = true;
    requires_device_ = setting("STAN_MATH_GPU_REQUIRE", build_.requires_device);
    profiles_ = setting("STAN_OPENCL_PROFILE", false);
    is_off_ = !setting("STAN_MATH_GPU_AUTO", true);
    if (build_.why_plain != nullptr) {
      leave_device(
          entry_point::gradient,
          text("the model was built as plain Stan: ", build_.why_plain));
      require_device();
    } else if (is_off_) {
      leave_device(entry_point::gradient,
                   "STAN_MATH_GPU_AUTO is off in the environment");
    }
  }

  /** Whether the user wants Stan's own code for this run. */
  bool is_off() const { return is_off_; }

  void name_device(std::string name) {
    const std::lock_guard<std::mutex> lock(mutex_);
    device_ = std::move(name);
  }

  void mark(site& at, fate f) {
    if (at.has(f)) return;
    const std::lock_guard<std::mutex> lock(mutex_);
    if (at.fates.fetch_or(static_cast<unsigned>(f)) == 0) sites_.push_back(&at);
  }

  /** A long statement stays on the host. The one with the most `turns` is said
   * first. */
  void note_host_work(const std::string& sentence, double turns) {
    const std::lock_guard<std::mutex> lock(mutex_);
    host_work_.emplace(turns, sentence);
  }

  /** A gpu_ function has run. */
  void note_function(const char* name) {
    const std::lock_guard<std::mutex> lock(mutex_);
    add_once(functions_, name);
  }

  /** Some of that block has gone to the device. */
  void note_transformed_data() {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!std::exchange(has_transformed_data_, true))
      say("large work in the transformed data runs on " + device_ + ".");
  }

  /** An evaluation starts. @throw std::runtime_error if the device is required,
   * and has been given up */
  void count(entry_point entry) {
    if (counts(entry).all.fetch_add(1) > 0 && has_left_.load() &&
        !build_.draws_may_use_device)
      require_device();
  }

  /** One has ended, in the model's device version. */
  void count_outcome(entry_point entry, bool used_device, bool was_repeated) {
    counts(entry).on_device += used_device ? 1 : 0;
    repeated_ += was_repeated ? 1 : 0;
  }

  /** A trial has shown that the device gains on this entry point. */
  void keep_device(entry_point entry) {
    if (entry != entry_point::gradient) return;
    const std::lock_guard<std::mutex> lock(mutex_);
    announce("the gradients run on " + device_ + ".");
  }

  /** From now on Stan's own code runs for this entry point. */
  void leave_device(entry_point entry, const std::string& why) {
    const bool is_gradient = entry == entry_point::gradient;
    if (!is_gradient && counts(entry).on_device.load() == 0) return;
    const std::lock_guard<std::mutex> lock(mutex_);
    announce(text("the ", plural(entry), " run on the host",
                  functions_.empty() ? "" : ", but for the gpu_ functions",
                  ", since ", why, "."));
    if (!is_gradient) return;
    why_left_ = why;
    has_left_ = true;
  }

  run_report(const run_report&) = delete;
  run_report& operator=(const run_report&) = delete;

 private:
  struct tally {
    std::atomic<std::int64_t> all{0}, on_device{0};
  };

#ifdef BRIDGESTAN_EXPORT
  static constexpr bool owns_process = false;
#else
  static constexpr bool owns_process = true;
#endif

  run_report() = default;

  ~run_report() {
    // CmdStan's `info` makes no model, and its clients read such lines.
    if (is_described_ && !has_started_.load() && owns_process)
      std::cout << "STAN_MATH_GPU="
                << (build_.why_plain == nullptr ? "true" : "false")
                << std::endl;
    if (evaluations().empty() && functions_.empty()) return;
    say_summary();
    if (requires_device_.load() && owns_process && !used_device()) {
      std::cerr << refusal() << std::endl;
      std::cout.flush();
      std::_Exit(EXIT_FAILURE);
    }
  }

  static bool setting(const char* name, bool if_unset) {
    const std::string value = environment(name);
    if (value.empty()) return if_unset;
    if (const auto is_on = parse_switch(value)) return *is_on;
    throw std::runtime_error(
        text(name, " is \"", value, "\"; use true or false"));
  }

  static void say(const std::string& line) {
    std::cerr << "stan-math-gpu: " + line + "\n";
  }

  /** Of a chain's messages, brms shows only those on standard output, before
   * its last iteration. */
  static void announce(const std::string& line) {
    (owns_process ? std::cout : std::cerr) << "stan-math-gpu: " + line + "\n"
                                           << std::flush;
  }

  static const char* plural(entry_point entry) {
    return entry == entry_point::gradient ? "gradients"
           : entry == entry_point::value  ? "log densities"
                                          : "draws";
  }

  static void add_once(std::vector<std::string>& list,
                       const std::string& item) {
    if (std::find(list.begin(), list.end(), item) == list.end())
      list.push_back(item);
  }

  tally& counts(entry_point entry) { return counts_[static_cast<int>(entry)]; }

  /** Whether the device did more than a first trial. */
  bool used_device() {
    return !functions_.empty() ||
           counts(entry_point::outputs).on_device.load() > 0 ||
           (!has_left_.load() &&
            counts(entry_point::gradient).on_device.load() +
                    counts(entry_point::value).on_device.load() >
                0);
  }

  std::string why_on_host() const {
    return has_left_ ? why_left_
                     : "no work was large enough to gain from the device";
  }

  std::string refusal() const {
    return "Error: STAN_MATH_GPU_REQUIRE is set, but this run is on the host, "
           "since " +
           why_on_host() + ".";
  }

  void require_device() {
    if (!requires_device_.load()) return;
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!used_device()) throw std::runtime_error(refusal());
  }

  /** "40 of 40 gradients, 2 of 2 draws". */
  std::string evaluations() {
    std::string list;
    for (const entry_point entry :
         {entry_point::gradient, entry_point::value, entry_point::outputs}) {
      const tally& t = counts(entry);
      if (t.all.load() > 0)
        list += text(list.empty() ? "" : ", ", t.on_device.load(), " of ",
                     t.all.load(), " ", plural(entry));
    }
    return list;
  }

  void say_summary() {
    if (used_device()) {
      const std::string counted =
          text(evaluations(), ". The host repeated work in ", repeated_.load(),
               " of them.");
      say(device_ +
          (functions_.empty() ? " ran in " + counted
           : sites_.empty()
               ? " ran the gpu_ functions."
               : " ran the gpu_ functions, and other work in " + counted));
      std::vector<std::string> names = functions_;
      for (const site* at : sites_) {
        if (at->has(fate::on_device)) add_once(names, at->what);
      }
      std::string list;
      for (const std::string& name : shortened(names, 10))
        list += (list.empty() ? "" : ", ") + name;
      say("  on the device: " + list);
    } else if (counts(entry_point::gradient).all.load() > 100) {
      // Of a fit's messages, cmdstanpy shows only those that start with "Er" or
      // "Ex".
      std::cerr
          << "Execution was on the host, not the GPU (stan-math-gpu), since " +
                 why_on_host() + ".\n";
    } else {
      say("this run was on the host, since " + why_on_host() + ".");
    }
    std::vector<std::string> notes;
    for (const auto& costliest : host_work_) add_once(notes, costliest.second);
    for (const site* at : sites_) {
      const char* why =
          at->has(fate::on_host)     ? ""
          : at->has(fate::on_device) ? nullptr
          : at->has(fate::repeated)
              ? ", as the device left these values to Stan"
              : ", as that is quicker there, or the device lacks this form";
      if (why != nullptr)
        add_once(notes,
                 text(at->line, *at->line != 0 ? ": " : "", at->what, why));
    }
    for (const std::string& note : shortened(notes, 4))
      say("  on the host: " + note);
    if (used_device())
      say("  on the host: work on numbers, short vectors and small matrices");
  }

  std::vector<std::string> shortened(std::vector<std::string> list,
                                     std::size_t most) const {
    if (profiles_.load() || list.size() <= most + 1) return list;
    list[most] =
        text(list.size() - most, " more, which STAN_OPENCL_PROFILE=1 lists");
    list.resize(most + 1);
    return list;
  }

  build_facts build_;
  bool is_described_ = false;
  std::atomic<bool> has_started_{false}, requires_device_{false},
      profiles_{false}, is_off_{false}, has_left_{false};
  std::array<tally, 3> counts_;
  std::atomic<std::int64_t> repeated_{0};

  std::mutex mutex_;  ///< for the rest
  std::string device_;
  std::string why_left_;
  bool has_transformed_data_ = false;
  std::vector<const site*> sites_;
  std::multimap<double, std::string, std::greater<>> host_work_;
  std::vector<std::string> functions_;
};

inline void mark(site& at, fate f) { run_report::get().mark(at, f); }

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_CMDSTAN_RUN_REPORT_HPP_
