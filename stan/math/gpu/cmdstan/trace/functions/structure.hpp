// Stan's functions that measure, repeat, reshape, cut and join containers.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_STRUCTURE_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_STRUCTURE_HPP_

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "stan/math/gpu/cmdstan/trace/functions/reductions.hpp"

namespace stan::math::gpu::detail::graph::trace {

/** An array of n copies of x. */
inline value repeated(array_algebra& A, const value& x, const dimension& n) {
  dimensions sizes = x.sizes;
  sizes.insert(sizes.begin(), n);
  return A.array(
      {x.type.element, x.type.dimensions + 1}, sizes,
      [x](const indices& at) {
        return x({at.begin() + 1, at.end()});
      },
      x.is_integer);
}

/** An array of these elements. */
inline value listed(context& c, const std::vector<value>& all) {
  call::require_form(!all.empty());
  value list =
      repeated(c.A, widest(c, all), c.A.of_size(static_cast<int>(all.size())));
  return c.A.array(
      list.type, list.sizes,
      [all](const indices& at) {
        const indices inner(at.begin() + 1, at.end());
        if (is_constant(at[0]))
          return all[std::clamp<index>(static_cast<index>(at[0]->value), 1,
                                       static_cast<index>(all.size())) -
                     1](inner);
        indices each;
        for (const value& x : all) each.push_back(x(inner));
        return one_of(each, at[0]);
      },
      list.is_integer);
}

inline value as_type(value x, stan_type type) {
  x.type = type;
  x.is_integer &= type.element == shape::scalar;
  return x;
}

inline value transposed(array_algebra& A, const value& x) {
  if (!x.type.is(shape::matrix))
    return as_type(x, {x.type.is(shape::row) ? shape::column : shape::row});
  return A.array(x.type, {x.sizes[1], x.sizes[0]}, [x](const indices& at) {
    return x({at[1], at[0]});
  });
}

/** A vector as a matrix of one column or row, and a number as one of one entry.
 */
inline value as_matrix(array_algebra& A, const value& x) {
  if (x.sizes.size() == 2) return as_type(x, {shape::matrix});
  const int along = x.type.is(shape::row) ? 1 : 0;
  dimensions sizes(2, A.of_size(1));
  if (!x.is_number()) sizes[along] = x.sizes[0];
  return A.array({shape::matrix}, sizes,
                 [=](const indices& at) { return x({at[along]}); });
}

/** The reverse, for a matrix that has the sizes of this type. */
inline value from_matrix(array_algebra& A, const value& x, stan_type type) {
  const pick only{{}, [](arg) { return node(1); }};
  const bool has_rows = type.is(shape::column) || type.is(shape::matrix),
             has_columns = type.is(shape::row) || type.is(shape::matrix);
  return part_of(A, x,
                 {has_rows ? pick_all(x.sizes[0]) : only,
                  has_columns ? pick_all(x.sizes[1]) : only});
}

/** A matrix goes column by column, and an array row by row. */
inline value flattened(context& c, value x, stan_type type) {
  if (x.sizes.size() == 1) return as_type(x, type);
  call::require_form(x.sizes.size() == 2);
  if (!x.type.is(shape::matrix))
    x = {x.type,
         {x.sizes[1], x.sizes[0]},
         transposed(c.A, as_type(x, {shape::matrix})).entry,
         x.is_integer};
  const node rows = fmax(x.sizes[0].size, 1);
  return as_type(c.A.array(
                     type, {c.dimension_of(count_of(x.sizes))},
                     [=](const indices& at) {
                       const node before = quotient(at[0] - 1, rows);
                       return x({at[0] - before * rows, before + 1});
                     },
                     x.is_integer),
                 type);
}

inline value reshaped(const call& f) {
  call::require_form(f.size() == 1 || f.size() == 3);
  if (f.size() == 1) return as_matrix(f.A, f[0]);
  const value x = flattened(f.c, f[0], {shape::column});
  const dimensions sizes = {f.c.dimension_of(f[1]()), f.c.dimension_of(f[2]())};
  f.c.require(count_of(sizes) == x.sizes[0].size);
  return f.A.array({shape::matrix}, sizes, [=](const indices& at) {
    return x({at[0] + (at[1] - 1) * sizes[0].size});
  });
}

/** a and then b, along dimension d. */
inline value joined(context& c, const value& a, const value& b, std::size_t d) {
  dimensions sizes = a.sizes;
  sizes[d] = b.sizes[d];
  c.require_same(sizes, b.sizes);
  const node first = a.sizes[d].size;
  sizes[d] = c.dimension_of(first + b.sizes[d].size);
  return c.A.array(
      a.type, sizes,
      [=, &A = c.A](const indices& at) {
        indices later = at;
        later[d] = at[d] - first;
        const node in_a = A(at[d] <= first);
        return is_constant(in_a) ? (in_a->value != 0 ? a(at) : b(later))
                                 : select(in_a, a(at), b(later));
      },
      a.is_integer && b.is_integer);
}

/** append_row for a column, and append_col for a row. */
inline value appended(const call& f, shape along) {
  const auto is_line = [&](const value& x) {
    return x.is_number() || x.type.is(along);
  };
  const value all = joined(f.c, as_matrix(f.A, f[0]), as_matrix(f.A, f[1]),
                           along == shape::column ? 0 : 1);
  return from_matrix(f.A, all,
                     {is_line(f[0]) && is_line(f[1]) ? along : shape::matrix});
}

inline value repeated_matrix(const call& f) {
  const value& x = f[0];
  const dimension n = f.c.dimension_of(f[1]());
  const int along = x.type.is(shape::row) ? 1 : 0;
  dimensions sizes(2, n);
  sizes[x.is_number() ? 1 : along] =
      x.is_number() ? f.c.dimension_of(f[2]()) : x.sizes[0];
  return f.A.array({shape::matrix}, sizes,
                   [=](const indices& at) { return x({at[along]}); });
}

/** Along dimension d, from an argument's index for the count that another
 * gives. */
inline pick run_of(const call& f, std::size_t d, std::size_t first,
                   std::size_t count) {
  f.c.require(is_within(f[first](), f[0].sizes[d]));
  return pick_run(f.c, f[0].sizes[d], f[first](), f[count]());
}

inline void add_sizes(builtins& all) {
  all["num_elements"] = [](const call& f) {
    return f.A.number(count_of(f[0].sizes), true);
  };
  all["size"] = [](const call& f) {
    return f.A.number(
        f[0].type.dimensions > 0 ? f[0].sizes[0].size : count_of(f[0].sizes),
        true);
  };
  all["rows"] = [](const call& f) {
    return f.A.number(as_matrix(f.A, f[0]).sizes[0].size, true);
  };
  all["cols"] = [](const call& f) {
    return f.A.number(as_matrix(f.A, f[0]).sizes[1].size, true);
  };
  all["dims"] = [](const call& f) {
    const value& x = f[0];
    dimensions sizes = x.sizes;
    if (x.type.element == shape::column) sizes.push_back(f.A.of_size(1));
    if (x.type.element == shape::row)
      sizes.insert(sizes.end() - 1, f.A.of_size(1));
    // Stan's list stops at an empty array.
    for (int d = 0; d < x.type.dimensions; ++d) f.c.require(sizes[d].size > 0);
    std::vector<value> each;
    for (const dimension& d : sizes) each.push_back(f.A.number(d.size, true));
    return listed(f.c, each);
  };
}

inline void add_constructors(builtins& all) {
  all["rep_array"] = [](const call& f) {
    value x = f[0];
    for (std::size_t k = f.size(); k-- > 1;)
      x = repeated(f.A, x, f.c.dimension_of(f[k]()));
    return x;
  };
  all["rep_matrix"] = repeated_matrix;
  const std::map<std::string, stan_type> lines = {
      {"vector", {shape::column}},
      {"row_vector", {shape::row}},
      {"array", {shape::scalar, 1}}};
  for (const auto& [name, of_name] : lines) {
    const stan_type type = of_name;
    const auto full = [type](const call& f, arg x, arg size) {
      return as_type(repeated(f.A, f.A.number(x), f.c.dimension_of(size)),
                     type);
    };
    all.emplace("rep_" + name,
                [=](const call& f) { return full(f, f[0](), f[1]()); });
    all["zeros_" + name] = [=](const call& f) { return full(f, 0, f[0]()); };
    all["ones_" + name] = [=](const call& f) { return full(f, 1, f[0]()); };
    all[name == "array" ? "to_array_1d" : "to_" + name] = [=](const call& f) {
      return flattened(f.c, f[0], type);
    };
  }
  all["to_matrix"] = reshaped;
  all["to_array_2d"] = [](const call& f) {
    return as_type(f[0], {shape::scalar, 2});
  };
  all["diag_matrix"] = [](const call& f) {
    return f.A.array({shape::matrix}, {f[0].sizes[0], f[0].sizes[0]},
                     [x = f[0]](const indices& at) {
                       return select(at[0] == at[1], x({at[0]}), 0);
                     });
  };
  all["append_row"] = [](const call& f) { return appended(f, shape::column); };
  all["append_col"] = [](const call& f) { return appended(f, shape::row); };
  all["append_array"] = [](const call& f) {
    return joined(f.c, f[0], f[1], 0);
  };
}

inline void add_parts(builtins& all) {
  using parts = picks (*)(const call&, const dimensions&);
  const std::map<const char*, parts> cuts = {
      {"block",
       [](const call& f, const dimensions&) {
         return picks{run_of(f, 0, 1, 3), run_of(f, 1, 2, 4)};
       }},
      {"col",
       [](const call& f, const dimensions& d) {
         return picks{pick_all(d[0]), pick_one(f.c, d[1], f[1]())};
       }},
      {"head",
       [](const call& f, const dimensions& d) {
         return picks{pick_run(f.c, d[0], 1, f[1]())};
       }},
      {"reverse",
       [](const call&, const dimensions& d) {
         return picks{{d[0], [n = d[0].size](arg k) { return n + 1 - k; }}};
       }},
      {"row",
       [](const call& f, const dimensions& d) {
         return picks{pick_one(f.c, d[0], f[1]())};
       }},
      {"segment", [](const call& f,
                     const dimensions&) { return picks{run_of(f, 0, 1, 2)}; }},
      {"sub_col",
       [](const call& f, const dimensions& d) {
         return picks{run_of(f, 0, 1, 3), pick_one(f.c, d[1], f[2]())};
       }},
      {"sub_row",
       [](const call& f, const dimensions& d) {
         return picks{pick_one(f.c, d[0], f[1]()), run_of(f, 1, 2, 3)};
       }},
      {"tail", [](const call& f, const dimensions& d) {
         return picks{pick_run(f.c, d[0], d[0].size - f[1]() + 1, f[1]())};
       }}};
  for (const auto& [name, cut] : cuts)
    all[name] = [cut = cut](const call& f) {
      return part_of(f.A, f[0], cut(f, f[0].sizes));
    };
  all["transpose"] = [](const call& f) { return transposed(f.A, f[0]); };
  all["diagonal"] = [](const call& f) {
    const value& x = f[0];
    return f.A.array({shape::column},
                     {f.c.dimension_of(fmin(x.sizes[0].size, x.sizes[1].size))},
                     [x](const indices& k) {
                       return x({k[0], k[0]});
                     });
  };
}

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_STRUCTURE_HPP_
