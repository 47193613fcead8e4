// Real matrices and data sets with reference values. They are not part of the
// project: tests look in TEST_DATA, or else ../shared/data, and skip without.
// Under CI, where the variable CI is set, they fail instead.
#ifndef TEST_SUPPORT_DATA_HPP_
#define TEST_SUPPORT_DATA_HPP_

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "test/support/reference.hpp"

namespace test {

/** One line of a table, by column name. */
struct record {
  std::map<std::string, std::string> fields;

  std::string name() const { return fields.at("name"); }
  double operator[](const std::string& column) const {
    return std::stod(fields.at(column));
  }
};

std::string data_path(const std::string& name);
/** Ends a test whose data file is absent. */
#define REQUIRE_DATA(name)                                                     \
  if (!std::ifstream(::test::data_path(name))) {                               \
    ASSERT_EQ(std::getenv("CI"), nullptr) << "no " << ::test::data_path(name); \
    GTEST_SKIP() << "no " << ::test::data_path(name);                          \
  }

inline bool slow_tests() { return std::getenv("SLOW_TESTS") != nullptr; }

/** The largest real matrix for a slow function. */
inline double largest_order(int usual) {
  return slow_tests() ? infinity : usual;
}

/** No records if the file is absent. */
std::vector<record> read_records(const std::string& path);
/** A CSV file of numbers under a header line. */
MatrixXd read_numbers(const std::string& path);
MatrixXd read_matrix_market(const std::string& path);
/** With mean 0 and sample standard deviation 1. */
VectorXd standardised(const VectorXd& y);

}  // namespace test
#endif  // TEST_SUPPORT_DATA_HPP_
