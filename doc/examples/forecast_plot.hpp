// Draws the CO2 series and a forecast with its band as SVG.
#ifndef DOC_EXAMPLES_FORECAST_PLOT_HPP_
#define DOC_EXAMPLES_FORECAST_PLOT_HPP_

#include <Eigen/Core>
#include <fstream>
#include <iomanip>
#include <stdexcept>
#include <string>

struct curve {
  Eigen::ArrayXd year;
  Eigen::ArrayXd ppm;
};

inline void plot_forecast(const std::string& path, const curve& data,
                          const curve& forecast, const Eigen::ArrayXd& band) {
  std::ofstream svg(path);
  svg << std::fixed << std::setprecision(1);
  const auto x = [](double year) { return 50 + (year - 1956) * 11; };
  const auto y = [](double ppm) { return 330 - (ppm - 305) * 2.6; };
  const auto points = [&](const Eigen::ArrayXd& year,
                          const Eigen::ArrayXd& ppm) {
    for (Eigen::Index i = 0; i < year.size(); ++i)
      svg << x(year(i)) << ',' << y(ppm(i)) << ' ';
  };
  svg << "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 800 360' "
         "font-family='sans-serif' font-size='13'>\n"
         "<rect width='800' height='360' fill='white'/>\n";
  for (int ppm = 320; ppm <= 420; ppm += 20) {
    svg << "<path d='M50 " << y(ppm) << "H780' stroke='#ddd'/><text x='20' y='"
        << y(ppm) + 4 << "'>" << ppm << "</text>\n";
  }
  for (int year = 1960; year <= 2020; year += 10)
    svg << "<text x='" << x(year) - 14 << "' y='345'>" << year << "</text>\n";
  svg << "<text x='60' y='22'>CO2 at Mauna Loa, ppm: weekly data, and the "
         "forecast with its 95% band</text>\n"
         "<polygon fill='#f6cdb0' points='";
  points(forecast.year, forecast.ppm + band);
  points(forecast.year.reverse(), (forecast.ppm - band).reverse());
  svg << "'/>\n<polyline fill='none' stroke='#c8500a' points='";
  points(forecast.year, forecast.ppm);
  svg << "'/>\n<polyline fill='none' stroke='#1b4f8a' points='";
  points(data.year, data.ppm);
  svg << "'/>\n</svg>\n";
  if (!svg.flush()) throw std::runtime_error("cannot write " + path);
}
#endif  // DOC_EXAMPLES_FORECAST_PLOT_HPP_
