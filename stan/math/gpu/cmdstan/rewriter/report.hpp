// What the build tells the user, by line of the Stan program.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_REPORT_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_REPORT_HPP_

#include <algorithm>
#include <map>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/syntax.hpp"

namespace stan::math::gpu::detail::rewriter {

class report {
 public:
  /** From one of stanc's locations: " (in 'model.stan', line 3, column ...". */
  void move_to(const std::string& location) {
    const std::size_t open = location.find('\''),
                      close = location.find("', line ");
    if (close == std::string::npos) return;
    const std::string path = location.substr(open + 1, close - open - 1);
    place_ = {path.substr(path.rfind('/') + 1),
              std::stoi(location.substr(close + 8))};
    const bool is_included =
        location.find("included from") != std::string::npos;
    line_ = (is_included ? place_.first + ", " : "") + "line " +
            std::to_string(place_.second);
  }

  /** "line 3", or with its file if that is an included one. */
  const std::string& line() const { return line_; }

  void say(const std::string& sentence) {
    // A name that ends in two underscores is stanc's, and not the user's.
    if (sentence.find("__ ") != std::string::npos) return;
    std::vector<std::string>& said = lines_[place_];
    if (std::find(said.begin(), said.end(), sentence) == said.end())
      said.push_back(sentence);
  }

  /** Of a loop or a statement on vectors. What stays on the host costs most,
   * and so comes first. The lines that have no sentence are listed together. */
  void say_of_long_data(const std::string& sentence, bool is_on_host) {
    long_data_[place_.first].try_emplace({!is_on_host, place_.second},
                                         sentence);
  }

  /** The first remark on what stays on the host, as a clause; or nothing. */
  std::string first_on_host() const {
    if (long_data_.empty()) return "";
    const auto& [line, sentence] = *long_data_.begin()->second.begin();
    return ": at line " + std::to_string(line.second) + ", " + sentence;
  }

  friend std::ostream& operator<<(std::ostream& out, const report& r) {
    r.print_long_data(out);
    std::string file;
    for (const auto& [place, sentences] : r.lines_) {
      if (std::exchange(file, place.first) != place.first)
        out << "stan-math-gpu: in " << file
            << ", when the matrices are large:\n";
      for (const std::string& sentence : sentences)
        out << "  line " << place.second << ": " << sentence << "\n";
    }
    return out;
  }

 private:
  void print_long_data(std::ostream& out) const {
    for (const auto& [file, all] : long_data_) {
      out << "stan-math-gpu: in " << file << ", when the data are long:\n";
      std::vector<std::string> others;
      for (const auto& [place, sentence] : all) {
        const auto [is_on_device, line] = place;
        if (is_on_device && all.count({false, line}) != 0) continue;
        if (sentence.empty()) others.push_back(std::to_string(line));
        if (!sentence.empty())
          out << "  line " << line << ": " << sentence << "\n";
      }
      if (!others.empty())
        out << (others.size() == 1 ? "  line " : "  lines ") << joined(others)
            << ": the device runs the work on vectors\n";
    }
  }

  std::pair<std::string, int> place_;
  std::map<std::pair<std::string, int>, std::vector<std::string>> lines_;
  std::string line_;
  std::map<std::string, std::map<std::pair<bool, int>, std::string>>
      long_data_;  ///< by file, side and line
};

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_REPORT_HPP_
