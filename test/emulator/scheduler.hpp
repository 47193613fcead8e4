// Runs a kernel's work-items as fibers of one thread.
#ifndef TEST_EMULATOR_SCHEDULER_HPP_
#define TEST_EMULATOR_SCHEDULER_HPP_

#include <vector>

namespace emulator {

/** A kernel's code for one item, given the address of each argument. */
using item_function = void (*)(void* const* arguments);

/**
 * Runs `groups` groups of `items`. As many are resident as there are `copies`
 * of the kernel, each of which has local memory of its own.
 */
void run(const std::vector<item_function>& copies, void* const* arguments,
         int groups, int items);

}  // namespace emulator
#endif  // TEST_EMULATOR_SCHEDULER_HPP_
