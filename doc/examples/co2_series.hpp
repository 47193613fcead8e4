// Weekly CO2 at Mauna Loa, 1958 to 2001. README.md credits the data.
#ifndef DOC_EXAMPLES_CO2_SERIES_HPP_
#define DOC_EXAMPLES_CO2_SERIES_HPP_

#include <Eigen/Core>
#include <cmath>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

struct co2_series {
  Eigen::VectorXd years;  // since 1958
  Eigen::VectorXd y;      // standardised
  double mean = 0;
  double sd = 0;

  /** Reads every `stride`-th week. */
  explicit co2_series(const std::string& path, int stride = 1) {
    std::ifstream file(path);
    std::string header;
    if (!std::getline(file, header))
      throw std::runtime_error("cannot read " + path);
    std::vector<double> pairs;
    double year = 0;
    double value = 0;
    char comma = 0;
    for (int week = 0; file >> year >> comma >> value; ++week) {
      if (week % stride == 0) pairs.insert(pairs.end(), {year, value});
    }
    if (!file.eof() || pairs.size() < 4)
      throw std::runtime_error(path + " must have lines of year,ppm");
    const Eigen::Map<Eigen::Matrix2Xd> table(
        pairs.data(), 2, static_cast<Eigen::Index>(pairs.size() / 2));
    years = table.row(0);
    mean = table.row(1).mean();
    y = table.row(1).array() - mean;
    sd = y.norm() / std::sqrt(y.size() - 1);
    y /= sd;
  }

  double ppm(double standardised) const { return mean + sd * standardised; }
};
#endif  // DOC_EXAMPLES_CO2_SERIES_HPP_
