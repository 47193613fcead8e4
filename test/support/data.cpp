#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "test/support/data.hpp"

namespace test {

namespace {

std::vector<std::vector<std::string>> read_cells(const std::string& path) {
  std::vector<std::vector<std::string>> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream cells(line);
    lines.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');)
      lines.back().push_back(cell);
  }
  return lines;
}

}  // namespace

std::string data_path(const std::string& name) {
  const char* folder = std::getenv("TEST_DATA");
  return std::string(folder != nullptr ? folder : "../shared/data") + "/" +
         name;
}

std::vector<record> read_records(const std::string& path) {
  const auto lines = read_cells(path);
  std::vector<record> records;
  for (std::size_t r = 1; r < lines.size(); ++r) {
    records.emplace_back();
    for (std::size_t c = 0; c < lines[r].size(); ++c)
      records.back().fields[lines[0].at(c)] = lines[r][c];
  }
  return records;
}

MatrixXd read_numbers(const std::string& path) {
  const auto lines = read_cells(path);
  if (lines.empty()) throw std::runtime_error("cannot read " + path);
  return MatrixXd::NullaryExpr(static_cast<Eigen::Index>(lines.size()) - 1,
                               static_cast<Eigen::Index>(lines[0].size()),
                               [&](Eigen::Index i, Eigen::Index j) {
                                 return std::stod(lines[i + 1].at(j));
                               });
}

MatrixXd read_matrix_market(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line))
    throw std::runtime_error("cannot read " + path);
  const bool symmetric = line.find("symmetric") != std::string::npos;
  while (line.at(0) == '%') std::getline(file, line);
  const int n = std::stoi(line);
  MatrixXd A = MatrixXd::Zero(n, n);
  int i = 0;
  int j = 0;
  for (double value = 0; file >> i >> j >> value;) {
    A(i - 1, j - 1) = value;
    if (symmetric) A(j - 1, i - 1) = value;
  }
  return A;
}

VectorXd standardised(const VectorXd& y) {
  const VectorXd centred = y.array() - y.mean();
  return centred /
         std::sqrt(centred.squaredNorm() / static_cast<double>(y.size() - 1));
}

}  // namespace test
