// Draws yearly counts, and their rate with its band, as SVG.
#ifndef DOC_EXAMPLES_RATE_PLOT_HPP_
#define DOC_EXAMPLES_RATE_PLOT_HPP_

#include <Eigen/Core>
#include <fstream>
#include <iomanip>
#include <stdexcept>
#include <string>
#include <vector>

/** The band runs from the rate over `factor` to the rate times it. */
inline void plot_rate(const std::string& path, const Eigen::ArrayXd& years,
                      const std::vector<double>& counts,
                      const Eigen::ArrayXd& rate,
                      const Eigen::ArrayXd& factor) {
  std::ofstream svg(path);
  svg << std::fixed << std::setprecision(1);
  const auto x = [](double year) { return 45 + (year - 1849) * 6.4; };
  const auto y = [](double count) { return 265 - count * 37; };
  const auto points = [&](const Eigen::ArrayXd& at,
                          const Eigen::ArrayXd& heights) {
    for (Eigen::Index i = 0; i < at.size(); ++i)
      svg << x(at(i)) << ',' << y(heights(i)) << ' ';
  };
  svg << "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 800 300' "
         "font-family='sans-serif' font-size='13'>\n"
         "<rect width='800' height='300' fill='white'/>\n"
         "<text x='45' y='22'>Explosions in British coal mines: yearly counts, "
         "and their rate with its 95% band</text>\n";
  for (int count = 0; count <= 6; count += 2)
    svg << "<path d='M45 " << y(count)
        << "H780' stroke='#ddd'/><text x='25' y='" << y(count) + 4 << "'>"
        << count << "</text>\n";
  for (int year = 1860; year <= 1960; year += 20)
    svg << "<text x='" << x(year) - 14 << "' y='288'>" << year << "</text>\n";
  svg << "<polygon fill='#f6cdb0' points='";
  points(years, rate * factor);
  points(years.reverse(), (rate / factor).reverse());
  svg << "'/>\n<polyline fill='none' stroke='#c8500a' stroke-width='2' "
         "points='";
  points(years, rate);
  svg << "'/>\n<g fill='#1b4f8a'>";
  for (Eigen::Index i = 0; i < years.size(); ++i)
    svg << "<circle r='2.5' cx='" << x(years(i)) << "' cy='" << y(counts[i])
        << "'/>";
  svg << "</g>\n</svg>\n";
  if (!svg.flush()) throw std::runtime_error("cannot write " + path);
}
#endif  // DOC_EXAMPLES_RATE_PLOT_HPP_
