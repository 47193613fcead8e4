"""Seeded random Stan programs, with guards, aliasing, repeated indices, empty
ranges and dependent turns. The datum `part` picks one of a program's blocks.
"""

import random
from dataclasses import dataclass, field, replace
from typing import Any

HEAD = """
functions {
  real bent(real x, int k) {
    if (k == 0) return x;
    for (i in 1:k) if (x > 0.3 * i) return tanh(x) * i;
    return square(x) / 4;
  }
  vector shifted(vector x, real by) {
    vector[rows(x)] z = x;
    for (i in 1:rows(x)) if (x[i] > by) z[i] -= by;
    return z;
  }
  real slice(array[] int bits, int from, int to, vector x) {
    return bernoulli_logit_lpmf(bits | x[from:to]);
  }
  void pull_lp(vector x, real to) { x ~ normal(to, 2); }
}
data {
  int part, N, M, T;
  vector[N] y;
  matrix[N, T] X;
  array[N] int group, shuffled, length, bit;
  array[M] int first, last;
}
parameters { real a, b; real<lower=0> s; vector[N] v; vector[M] u; }
model {
"""
START = """vector[N] p = v, q = y * a; vector[M] w = rep_vector(b, M);
matrix[N, T] A = X; array[N] vector[2] Z = rep_array([a, b]', N);
real t = a, total = 0; int count = 0;"""
END = """target += dot_product(sin(p), y) + sum(cos(q) .* v) + sum(sin(w));
target += sum(sin(A) .* X) + sin(t) + total / N + count * a / N;
for (n in 1:N) target += Z[n, 1] * sin(Z[n, 2]);"""
WHOLE = """p = q - 0.5 * p;|q[shuffled] = q;|p[2:N] = p[1:N - 1];|w[group] = q;
|w[group] += p;|p += w[group] .* y;|q = sin(A * head(u, T)) + s;
|A[:, 2] = p .* A[:, 1];|p = shifted(p, {x});|w = reverse(w) - mean(p);
|q[3:2] = p[5:4];|p ~ student_t(4, q, s);|pull_lp(q[2:], {x});
|target += reduce_sum(slice, bit, 1, p);|q = sin(sort_asc(p));
|t = sin(sum(w) + sd(q));|Z[:, 1] = to_array_1d(q);|A = A[shuffled] * {x};
|p = append_row(tail(q, 3), p[:N - 3]);|y ~ normal(p, s) T[-9, ];
|if (t > 0) q = -p; else w *= 0.5;|target += 0.01 * sin(target());
|w[:T] = tanh(A' * p / N);""".replace("\n", "").split("|")


def data(n: int) -> dict[str, Any]:
    draw = random.Random(n)
    m, t = n // 2 + 1, 4
    first = [draw.randint(1, n - 3) for _ in range(m)]
    return {
        "N": n, "M": m, "T": t, "first": first,
        "last": [k + draw.randint(-2, 3) for k in first],
        "y": [draw.gauss(0, 1) for _ in range(n)],
        "X": [[draw.gauss(0, 1) for _ in range(t)] for _ in range(n)],
        "group": [draw.randint(1, m) for _ in range(n)],
        "shuffled": draw.sample(range(1, n + 1), n),
        "length": [draw.randint(0, t) for _ in range(n)],
        "bit": [draw.randint(0, 1) for _ in range(n)]}


@dataclass(frozen=True)
class Scope:
    """The loops' variables, each with the size that it stays within."""
    counters: dict[str, str] = field(default_factory=dict)
    reals: tuple[str, ...] = ()


class Writer:
    def __init__(self, seed: int):
        self.draw = random.Random(seed)
        self.names = 0

    def pick(self, *choices: str) -> str:
        return self.draw.choice(choices)

    def name(self, letter: str) -> str:
        self.names += 1
        return f"{letter}{self.names}"

    def index(self, size: str, scope: Scope) -> str:
        own = [i for i, within in scope.counters.items() if within == size]
        if not own:
            rows = "N" in scope.counters.values()
            if size == "M" and rows:
                return f"group[{self.index('N', scope)}]"
            if size == "T" and rows:
                return f"max(length[{self.index('N', scope)}], 1)"
            return self.pick("1", "2", size)
        i = self.pick(own[-1], *own)
        if self.draw.random() < 0.8:
            return i
        return self.pick(f"max({i} - 1, 1)", f"min({i} + 1, {size})",
                         f"{size} + 1 - {i}",
                         f"shuffled[{i}]" if size == "N" else i)

    def entry(self, scope: Scope) -> str:
        n, m, k = (self.index(size, scope) for size in "NMT")
        return self.pick(f"p[{n}]", f"q[{n}]", f"w[{m}]", f"A[{n}, {k}]",
                         f"Z[{n}, {self.pick('1', '2')}]", *scope.reals)

    def real(self, scope: Scope, depth: int = 2) -> str:
        n, m, k = (self.index(size, scope) for size in "NMT")
        if depth == 0:
            return self.pick(
                self.entry(scope), self.entry(scope), "a", "b", "t", "0.7",
                f"y[{n}]", f"v[{n}]", f"u[{m}]", f"X[{n}, {k}]",
                f"sum(v[first[{m}]:last[{m}]])", f"(X[{n}] * u[:T])",
                f"log_sum_exp(A[{n}])")
        x, z = self.real(scope, depth - 1), self.real(scope, 0)
        return self.pick(
            x, f"({x} - {z})", f"sin({x} * {z})", f"tanh({x} + {z})",
            f"({self.condition(scope)} ? {x} : {z})", f"bent({x}, bit[{n}])",
            f"({z} > 0.1 ? log({z}) : 0.0)", f"bent(sin({x}), length[{n}])",
            f"(length[{n}] ? {x} * (5 %/% length[{n}]) / 5 : {z})")

    def condition(self, scope: Scope) -> str:
        n = self.index("N", scope)
        return self.pick(
            f"bit[{n}]", f"y[{n}] > 0.2", f"{self.real(scope, 0)} < 0.123",
            f"(({n}) > 1 && v[({n}) - 1] > 0)", f"(({n}) % 3 == 0 || a > b)",
            f"length[{n}] != 2")

    def loop(self, scope: Scope, depth: int) -> str:
        n, m = self.index("N", scope), self.index("M", scope)
        outer = [("1:N", "N")] * 4 + [("2:N", "N"), ("1:M", "M"), ("1:T", "T")]
        inner = [("1:T", "T"), (f"1:length[{n}]", "T"), ("3:2", "N"),
                 (f"(length[{n}] + 1):T", "T"), (f"first[{m}]:last[{m}]", "N"),
                 (f"({n}):min({n} + 2, N)", "N")]
        bounds, size = self.draw.choice(inner if scope.counters else outer)
        i, local = self.name("i"), self.name("r")
        scope = replace(scope, counters={**scope.counters, i: size})
        start = f"real {local} = {self.real(scope, 1)};"
        body = self.block(replace(scope, reals=(*scope.reals, local)), depth)
        return f"for ({i} in {bounds}) {{\n{start}\n{body}}}"

    def simple(self, scope: Scope) -> str:
        x, n = self.real(scope), self.index("N", scope)
        if self.draw.random() < 0.1:
            return self.pick(
                f"if ({self.condition(scope)}) "
                f"{self.pick('break', 'continue')};",
                f"if ({self.condition(scope)}) continue;", f"t = {x};",
                f'if (v[{n}] * a > 0.2) reject("at ", {n}, ": ", y[{n}]);',
                f'if (bit[{n}] && y[{n}] > 2) print(y[{n}]);',
                f"total += v[{n} + bit[{n}]];")
        if self.draw.random() < 0.1:
            return (f"{{ count += {self.pick('1', f'length[{n}]')}; "
                    f"{self.pick('total +', 'q[count % N + 1] ')}= "
                    f"v[count % N + 1] * {x}; }}")
        return self.pick(
            *[f"{self.entry(scope)} = sin({x});"] * 3,
            *[f"{self.entry(scope)} += sin({x}) / 4;"] * 2,
            f"{self.entry(scope)} *= cos({x});", f"total += {x};",
            f"count += {self.condition(scope)};", f"target += sin({x});",
            f"y[{n}] ~ normal({x}, s);", f"Z[{n}] = [sin({x}), b]';",
            f"bit[{n}] ~ bernoulli_logit(sin({x}));")

    def statement(self, scope: Scope, depth: int) -> str:
        chance = self.draw.random()
        if not scope.counters:
            if chance < 0.6:
                return self.loop(scope, depth - 1)
            return self.pick(*WHOLE).replace("{x}", self.real(scope, 0))
        if depth == 0 or chance < 0.6:
            return self.simple(scope)
        if chance < 0.8 and len(scope.counters) < 2:
            return self.loop(scope, depth - 1)
        return (f"if ({self.condition(scope)}) {{\n"
                f"{self.block(scope, depth - 1)}}} else {{\n"
                f"{self.simple(scope)}\n}}")

    def block(self, scope: Scope, depth: int) -> str:
        count = self.draw.randint(1, 2) if scope.counters else 4
        return "".join(self.statement(scope, depth) + "\n"
                       for _ in range(count))


def program(seed: int, parts: int) -> str:
    writer = Writer(seed)
    return HEAD + "".join(
        f"if (part == {k}) {{\n{START}\n{writer.block(Scope(), 3)}{END}\n}}\n"
        for k in range(1, parts + 1)) + "}\n"
