// How the test driver reaches the real one, and when it fails instead.
#ifndef TEST_SUPPORT_DRIVER_CALL_HPP_
#define TEST_SUPPORT_DRIVER_CALL_HPP_

#include "test/support/driver.hpp"
#include "test/support/interpose.hpp"

namespace test {

/** Counts a call, and gives the code with which it is to fail, if any. */
inline cl_int planned_fault(const char* name) {
  driver_state& d = driver();
  ++d.calls;
  if (d.calls_until_fault < 0 ||
      (!d.fault_only_in.empty() && d.fault_only_in != name))
    return CL_SUCCESS;
  if (d.calls_until_fault-- != 0) return CL_SUCCESS;
  ++d.faults_made;
  if (d.faults_in_a_row > 1) {
    --d.faults_in_a_row;
    d.calls_until_fault = 0;
  }
  return d.fault_code;
}

#define MAY_FAIL() \
  if (const cl_int fault = ::test::planned_fault(__func__)) return fault

/** Makes an object by `create(code)`, unless a fault is due. */
template <typename Create>
auto create_object(const char* name, cl_int* code, Create create) {
  cl_int result = planned_fault(name);
  const auto object = result == CL_SUCCESS ? create(&result) : nullptr;
  if (code != nullptr) *code = result;
  if (object != nullptr) ++driver().live_objects;
  return object;
}

}  // namespace test
#endif  // TEST_SUPPORT_DRIVER_CALL_HPP_
