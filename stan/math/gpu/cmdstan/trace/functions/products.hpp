// Stan's products, and the factors of a small matrix.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_PRODUCTS_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_PRODUCTS_HPP_

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include "stan/math/gpu/cmdstan/trace/functions/structure.hpp"

namespace stan::math::gpu::detail::graph::trace {

/** A product with more terms than this goes to gemm, or becomes a sum in a
 * table. */
inline int longest_inner_product(const array_algebra& A) {
  return 2 * A.longest_unrolled;
}

inline node inner_product(array_algebra& A, const dimension& n,
                          const std::function<node(arg)>& term) {
  return A.sum(
      {n}, [&](const indices& k) { return term(k[0]); },
      longest_inner_product(A));
}

inline value product(context& c, const value& left, const value& right) {
  const value a = as_matrix(c.A, left), b = as_matrix(c.A, right);
  const dimension inner = a.sizes[1];
  const dimensions sizes = {a.sizes[0], b.sizes[1]};
  c.require(inner.size == b.sizes[0].size);
  if ((std::min)({inner.most, sizes[0].most, sizes[1].most}) >
      longest_inner_product(c.A))
    throw refusal("it multiplies two large matrices");
  // Stan's products take a small part of the time of as many single operations.
  c.count_work(entries_in(sizes) * inner.most, 0.1);
  const value all =
      c.A.array({shape::matrix}, sizes, [=, &A = c.A](const indices& at) {
        return inner_product(A, inner, [&](arg k) {
          return a({at[0], k}) * b({k, at[1]});
        });
      });
  return from_matrix(c.A, all, rewriter::product_type(left.type, right.type));
}

inline value multiplication(const call& f) {
  return f[0].is_number() || f[1].is_number() ? apply(f, elt_multiply)
                                              : product(f.c, f[0], f[1]);
}

/** x with its rows, if `along` is 0, or its columns scaled by the entries of v.
 */
inline value scaled(context& c, const value& x, const value& v, int along) {
  c.require_same({x.sizes[along]}, v.sizes);
  return c.A.array(x.type, x.sizes,
                   [=](const indices& at) { return x(at) * v({at[along]}); });
}

/** The dot product of each row of one matrix with that of another, or itself.
 */
inline value products_of_rows(const call& f, bool of_columns) {
  const auto rows = [&](const value& x) {
    return of_columns ? transposed(f.A, as_matrix(f.A, x)) : as_matrix(f.A, x);
  };
  const value a = rows(f[0]), b = rows(f.arguments.back());
  f.c.require_same(a.sizes, b.sizes);
  return f.A.array({of_columns ? shape::row : shape::column}, {a.sizes[0]},
                   [=, &A = f.A](const indices& i) {
                     return inner_product(A, a.sizes[1], [&](arg k) {
                       return a({i[0], k}) * b({i[0], k});
                     });
                   });
}

/** The arguments are the rows, the columns, the entries, their columns, each
 * row's start, and a vector. */
inline value sparse_product(const call& f) {
  const value &w = f[2], &v = f[3], &u = f[4], &b = f[5];
  const dimension rows = f.c.dimension_of(f[0]());
  const node count = w.sizes[0].size;
  f.c.require((rows.size > 0) & (f[1]() > 0) & (f[1]() == b.sizes[0].size) &
              (u.sizes[0].size == rows.size + 1) & (v.sizes[0].size == count) &
              (u({1}) == 1) & (u({rows.size + 1}) == count + 1));
  f.c.require_each(
      v.sizes, [&](const indices& k) { return is_within(v(k), b.sizes[0]); });
  const node row = f.A.new_counter(rows.most);
  const int longest = f.c.dimension_of(u({row + 1}) - u({row})).most;
  return f.A.array({shape::column}, {rows}, [=, &A = f.A](const indices& i) {
    return inner_product(A, {A(u({i[0] + 1}) - u(i)), longest}, [&](arg k) {
      const node place = k + (u(i) - 1);
      return w({place}) * b({v({place})});
    });
  });
}

/** The lower triangle of a small matrix, row by row. */
using triangle = std::vector<indices>;

inline int small_order(context& c, const value& x) {
  constexpr int largest = 12;
  c.require(x.sizes[0].size == x.sizes[1].size);
  if (!is_constant(x.sizes[0].size) || x.sizes[0].most > largest ||
      x.sizes[0].most == 0)
    throw refusal("it factors a matrix of more than 12 rows");
  return x.sizes[0].most;
}

inline triangle lower_half(context& c, const value& x) {
  triangle L(small_order(c, x));
  for (int i = 0; i < static_cast<int>(L.size()); ++i) {
    for (int j = 0; j <= i; ++j) L[i].push_back(x({i + 1.0, j + 1.0}));
  }
  return L;
}

/** The z for which L z = b. */
inline indices solved(algebra& A, const triangle& L, indices b) {
  for (std::size_t i = 0; i < b.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) b[i] = b[i] - L[i][j] * b[j];
    b[i] = A(b[i] * inv(L[i][i]));
  }
  return b;
}

inline void require_symmetric(context& c, const value& x) {
  c.require_each(x.sizes, [&](const indices& at) {
    return (at[0] <= at[1]) |
           (abs(x(at) - x({at[1], at[0]})) <= stans_tolerance);
  });
}

inline triangle cholesky_factor(context& c, triangle L) {
  for (indices& row : L) {
    node rest = row.back();
    row.pop_back();
    row = solved(c.A, L, row);
    for (arg x : row) rest = rest - square(x);
    c.require(rest > 0);
    row.push_back(c.A(sqrt(rest)));
  }
  return L;
}

inline value factored(const call& f) {
  const triangle L = cholesky_factor(f.c, lower_half(f.c, f[0]));
  require_symmetric(f.c, f[0]);
  return f.A.array(f[0].type, f[0].sizes, [L](const indices& at) {
    indices column;
    for (indices row : L) {
      row.resize(L.size(), 0);
      column.push_back(one_of(row, at[1]));
    }
    return one_of(column, at[0]);
  });
}

inline void add_products(builtins& all) {
  all["multiply"] = multiplication;
  all["dot_product"] = all["dot_self"] = [](const call& f) {
    const value &a = f[0], &b = f.arguments.back();
    f.c.require_same(a.sizes, b.sizes);
    return f.A.number(
        inner_product(f.A, a.sizes[0], [&](arg k) { return a({k}) * b({k}); }));
  };
  all["rows_dot_product"] = all["rows_dot_self"] = [](const call& f) {
    return products_of_rows(f, false);
  };
  all["columns_dot_product"] = all["columns_dot_self"] = [](const call& f) {
    return products_of_rows(f, true);
  };
  all["diag_pre_multiply"] = [](const call& f) {
    return scaled(f.c, f[1], f[0], 0);
  };
  all["diag_post_multiply"] = [](const call& f) {
    return scaled(f.c, f[0], f[1], 1);
  };
  all["quad_form_diag"] = [](const call& f) {
    return scaled(f.c, scaled(f.c, f[0], f[1], 0), f[1], 1);
  };
  all["quad_form"] = [](const call& f) {
    return product(f.c, transposed(f.A, f[1]), product(f.c, f[0], f[1]));
  };
  all["crossprod"] = [](const call& f) {
    return product(f.c, transposed(f.A, f[0]), f[0]);
  };
  all["tcrossprod"] = [](const call& f) {
    return product(f.c, f[0], transposed(f.A, f[0]));
  };
  all["csr_matrix_times_vector"] = sparse_product;
  all["cholesky_decompose"] = factored;
}

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_PRODUCTS_HPP_
