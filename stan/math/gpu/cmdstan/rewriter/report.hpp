// What the build tells the user, by line of the Stan program.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_REPORT_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_REPORT_HPP_

#include <algorithm>
#include <map>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/tokens.hpp"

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
    if (silences_ > 0 || sentence.find("__ ") != std::string::npos) return;
    std::vector<std::string>& said = lines_[place_];
    if (std::find(said.begin(), said.end(), sentence) == said.end())
      said.push_back(sentence);
  }

  /** While this lasts, nothing is said. */
  class silence {
   public:
    explicit silence(report& r) : report_(r) { ++report_.silences_; }
    ~silence() { --report_.silences_; }
    silence(const silence&) = delete;
    silence& operator=(const silence&) = delete;

   private:
    report& report_;
  };

  friend std::ostream& operator<<(std::ostream& out, const report& r) {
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
  std::pair<std::string, int> place_;
  std::map<std::pair<std::string, int>, std::vector<std::string>> lines_;
  std::string line_;
  int silences_ = 0;
};

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_REPORT_HPP_
