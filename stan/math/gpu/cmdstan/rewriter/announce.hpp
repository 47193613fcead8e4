// Makes a model tell how it was built. It works on the text alone, so that it
// also serves a model that cannot be parsed.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_ANNOUNCE_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_ANNOUNCE_HPP_

#include <cstddef>
#include <string>

#include "stan/math/gpu/cmdstan/rewriter/tokens.hpp"

namespace stan::math::gpu::detail::rewriter {

/** As build_facts in run_report.hpp. */
struct announcement {
  std::string why_plain;
  bool requires_device = false;
  bool draws_may_use_device = false;
};

/** Adds `code` after each `mark`. */
inline std::string with_after(const std::string& source,
                              const std::string& mark,
                              const std::string& code) {
  return replace_all(source, mark, mark + code);
}

inline std::string announced(std::string source, const announcement& a) {
  const std::string detail = "stan::math::gpu::detail::",
                    report = detail + "run_report::get()";
  const bool is_plain = !a.why_plain.empty();
  const auto word = [](bool is_true) { return is_true ? "true" : "false"; };

  // Stan's header stays first, so that its precompiled form is used.
  source = with_after(source, "\n#include <stan/model/model_header.hpp>\n",
                      "#include \"stan/math/gpu/cmdstan/run_report.hpp\"\n"
                      "static const bool gpu_build__ = " +
                          report + ".describe_build({" +
                          (is_plain ? literal(a.why_plain) : "nullptr") + ", " +
                          word(a.requires_device) + ", " +
                          word(a.draws_may_use_device) + "});\n");
  source = replace_all(source, "\n  stan_model* m = new",
                       "\n  " + report + ".start();\n  stan_model* m = new");

  // CmdStan writes these into the header of its CSV files.
  const std::size_t facts = source.rfind("\"stanc_version = ");
  if (facts != std::string::npos)
    source.insert(facts, is_plain ? "\"stan_math_gpu = false\", "
                                  : "\"stan_math_gpu = true\", ");
  if (!is_plain) return source;
  return with_after(source, "_namespace::log_prob\";",
                    report + ".count(" + detail + "entry_point::gradient);");
}

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_ANNOUNCE_HPP_
