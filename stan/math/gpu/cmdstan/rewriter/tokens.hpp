// Cuts the C++ that stanc writes into tokens.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_TOKENS_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_TOKENS_HPP_

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <initializer_list>
#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace stan::math::gpu::detail::rewriter {

/** For C++ that is not as stanc is known to write it. */
struct not_understood : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct token {
  std::string text;
  std::size_t offset;
};

inline bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline bool is_word(std::string_view text) {
  return !text.empty() && is_word_character(text[0]) && !is_digit(text[0]);
}

inline bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

inline bool ends_with(std::string_view text, std::string_view end) {
  return text.size() >= end.size() &&
         text.substr(text.size() - end.size()) == end;
}

inline bool is_one_of(std::string_view word,
                      std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

inline std::string replace_all(std::string text, std::string_view old,
                               std::string_view by) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos;
       at += by.size())
    text.replace(at, old.size(), by);
  return text;
}

/** A C++ string literal for any text. */
inline std::string literal(std::string_view text) {
  std::ostringstream out;
  out << std::quoted(replace_all(std::string(text), "\n", " "));
  return out.str();
}

/** The length of the token that `rest` starts with. ">>" is two. */
inline std::size_t token_length(std::string_view rest) {
  std::size_t n = 1;
  if (rest[0] == '"' || rest[0] == '\'') {
    while (n < rest.size() && rest[n] != rest[0]) n += rest[n] == '\\' ? 2 : 1;
    return n + 1;
  }
  const bool is_number =
      is_digit(rest[0]) ||
      (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]));
  if (is_number || is_word_character(rest[0])) {
    const auto continues_number = [&] {
      return rest[n] == '.' || ((rest[n] == '-' || rest[n] == '+') &&
                                (rest[n - 1] == 'e' || rest[n - 1] == 'E'));
    };
    while (n < rest.size() &&
           (is_word_character(rest[n]) || (is_number && continues_number())))
      ++n;
    return n;
  }
  return is_one_of(rest.substr(0, 2),
                   {"::", "<<", "<=", ">=", "==", "!=", "&&", "||", "++", "+="})
             ? 2
             : 1;
}

/** Comments and preprocessor lines give no tokens. */
inline std::vector<token> tokenise(std::string_view source) {
  std::vector<token> tokens;
  for (std::size_t at = 0; at < source.size();) {
    const std::string_view rest = source.substr(at);
    if (std::isspace(static_cast<unsigned char>(rest[0])) != 0) {
      ++at;
    } else if (rest[0] == '#' || starts_with(rest, "//")) {
      at = source.find('\n', at);
    } else if (starts_with(rest, "/*")) {
      at += std::min(rest.find("*/"), rest.size()) + 2;
    } else {
      tokens.push_back({std::string(rest.substr(0, token_length(rest))), at});
      at += tokens.back().text.size();
    }
  }
  return tokens;
}

/** Reads tokens from left to right. */
class cursor {
 public:
  explicit cursor(std::vector<token> tokens) : tokens_(std::move(tokens)) {}

  std::size_t place = 0;

  const std::string& peek(std::size_t ahead = 0) const {
    return at(place + ahead).text;
  }
  std::size_t offset() const { return at(place).offset; }

  const std::string& next() { return at(place++).text; }

  bool accept(std::string_view text) {
    if (peek() != text) return false;
    ++place;
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text))
      throw not_understood("\"" + peek() + "\" stands for \"" +
                           std::string(text) + "\"");
  }

  /** Moves to the next `text`. */
  void seek(std::string_view text) {
    while (peek() != text) ++place;
  }

  /** Passes the bracket here, and all up to its partner. */
  void skip_brackets() {
    const std::string open = next();
    const char* close = open == "<" ? ">" : open == "(" ? ")" : "}";
    for (int depth = 1; depth > 0; ++place)
      depth += (peek() == open ? 1 : 0) - (peek() == close ? 1 : 0);
  }

  /** The tokens from `first` to here, with spaces only between words and before
   * "=". */
  std::string since(std::size_t first) const {
    std::string text;
    for (std::size_t k = first; k < place; ++k) {
      const bool joins_words = !text.empty() &&
                               is_word_character(text.back()) &&
                               is_word_character(at(k).text[0]);
      if (joins_words || at(k).text == "=") text += ' ';
      text += at(k).text;
    }
    return text;
  }

 private:
  const token& at(std::size_t k) const {
    if (k >= tokens_.size()) throw not_understood("it ends too soon");
    return tokens_[k];
  }

  std::vector<token> tokens_;
};

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_TOKENS_HPP_
