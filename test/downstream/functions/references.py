"""The textbook formulas in mpmath, with the points at which they are tried."""

import itertools
from importlib import import_module
from typing import Any, Callable, NamedTuple, Sequence

mp = import_module("mpmath").mp
mp.dps = 60
log, exp, lgamma, pi = mp.log, mp.exp, mp.loggamma, mp.pi
Number = Any
Tails = tuple[Number, Number]


class Case(NamedTuple):
    """`varies` has a 1 for each argument that is no whole number."""
    name: str
    formula: Callable[..., Number]
    varies: str
    points: Sequence[tuple[float, ...]]


def grid(*axes: Sequence[float]) -> list[tuple[float, ...]]:
    return list(itertools.product(*axes))


def fraction(term: Callable[[int], Tails]) -> Number:
    """a1 / (b1 + a2 / (b2 + ...)), from ever deeper."""
    depth, last = 64, None
    while True:
        value = mp.zero
        for n in range(depth, 0, -1):
            a, b = term(n)
            value = a / (b + value)
        if last is not None and abs(value / last - 1) < 1e-50:
            return value
        depth, last = 2 * depth, value


def gamma_tails(a: Number, x: Number) -> Tails:
    kernel = exp(a * log(x) - x - lgamma(a))
    if x < a + 20:
        p = kernel * fraction(lambda n: (1 if n == 1 else x * (
            n // 2 if n % 2 else 1 - a - n // 2), a + n - 1))
        return p, 1 - p
    q = kernel * fraction(lambda n: (1 if n == 1 else (n - 1) *
                                     (a - n + 1), x + 2 * n - 1 - a))
    return 1 - q, q


def lbeta(a: Number, b: Number) -> Number:
    return lgamma(a) + lgamma(b) - lgamma(a + b)


def lchoose(n: Number, k: Number) -> Number:
    return -lbeta(k + 1, n - k + 1) - log(n + 1)


def beta_tails(a: Number, b: Number, p: Number, q: Number) -> Tails:
    if p * (b + 1) > q * (a + 1):
        return beta_tails(b, a, q, p)[::-1]

    def term(n: int) -> Tails:
        m = (n - 1) // 2
        if n == 1:
            return 1, 1
        above = m * (b - m) if n % 2 else -(a + m) * (a + b + m)
        return above * p / ((a + n - 2) * (a + n - 1)), 1

    low = exp(a * log(p) + b * log(q) - lbeta(a, b)) / a * fraction(term)
    return low, 1 - low


def normal_tails(z: Number) -> Tails:
    return mp.ncdf(z), mp.ncdf(-z)


def symmetric(z: Number, thin: Number) -> Tails:
    return (thin, 1 - thin) if z < 0 else (1 - thin, thin)


def student_tails(nu: Number, t: Number) -> Tails:
    if t == 0:
        return mp.mpf(0.5), mp.mpf(0.5)
    r = nu + t * t
    return symmetric(t, beta_tails(nu / 2, 0.5, nu / r, t * t / r)[0] / 2)


def of_hazard(h: Number) -> Tails:
    return -mp.expm1(-h), exp(-h)


def of_odds(t: Number) -> Tails:
    return 1 / (1 + exp(-t)), 1 / (1 + exp(t))


def falling(f: Callable[[Number], Number], ends: list[Number]) -> Number:
    """The integral of a function that is largest at the first end."""
    top = f(ends[0])
    with mp.workdps(36):
        return top * mp.quad(
            lambda t: f(t) / top, ends, method="gauss-legendre")


def owens_t(h: Number, a: Number) -> Number:
    return falling(lambda t: exp(-h * h * (1 + t * t) / 2) /
                   (1 + t * t), [0, a / 30, a / 5, a]) / (2 * pi)


def skew_tails(z: Number, alpha: Number) -> Tails:
    if z > 0:
        return skew_tails(-z, -alpha)[::-1]
    scale = 1 / (1 + abs(alpha) + abs(z) * (1 + max(alpha, 0)**2))
    low = falling(lambda s: 2 * mp.npdf(z - s) * mp.ncdf(alpha * (z - s)),
                  [scale * k for k in (0, 1, 4, 16, 64, 256)])
    return low, 1 - low


def shifted(z: Number, u: Number) -> Number:
    return exp(u * u / 2 - u * z) * mp.ncdf(z - u)


def arc(a: Number, b: Number, mu: Number, kappa: Number) -> Number:

    def height(t: Number) -> Number:
        return exp(kappa * mp.cos(t - mu))

    ends = sorted(
        [a, b, *(t for k in range(-9, 9) if a < (t := mu + k * pi) < b)])
    pieces = (sorted(p, key=height)[::-1] for p in zip(ends, ends[1:]))
    return sum(
        abs(falling(height, [x, x + (y - x) / 8, y]))
        for x, y in pieces) / (2 * pi * mp.besseli(0, kappa))


def beta_binomial(y: Number, n: Number, a: Number, b: Number) -> Number:
    return lchoose(n, y) + lbeta(y + a, n - y + b) - lbeta(a, b)


def beta_binomial_tails(y: Number, n: Number, a: Number, b: Number) -> Tails:
    masses = [exp(beta_binomial(0, n, a, b))]
    for k in range(int(n)):
        masses.append(masses[-1] * (n - k) * (k + a) / (k + 1) /
                      (n - k - 1 + b))
    return sum(masses[:int(y) + 1]), sum(masses[int(y) + 1:])


def gamma(y: Number, a: Number, b: Number) -> Number:
    return a * log(b * y) - b * y - lgamma(a) - log(y)


def beta(y: Number, a: Number, b: Number) -> Number:
    return (a - 1) * log(y) + (b - 1) * log(1 - y) - lbeta(a, b)


def binomial(y: Number, n: Number, p: Number, q: Number) -> Number:
    return lchoose(n, y) + y * log(p) + (n - y) * log(q)


def neg_binomial(y: Number, mu: Number, phi: Number) -> Number:
    return (lchoose(y + phi - 1, y) + y * log(mu / (mu + phi)) +
            phi * log(phi / (mu + phi)))


def log_of(tails: Callable[..., Tails], side: int) -> Callable[..., Number]:

    def formula(*x: Number) -> Number:
        both = tails(*x)
        return log(
            both[side]) if both[side] < 0.5 else mp.log1p(-both[1 - side])

    return formula


def distribution(name: str,
                 varies: str,
                 points: Sequence[tuple[float, ...]],
                 density: Callable[..., Number],
                 tails: Callable[..., Tails] | None = None) -> list[Case]:
    cases = [Case(f"{name}.log_density", density, varies, points)]
    if tails:
        # The references for the tails take about the root of a count in steps.
        usual = [
            p for p in points
            if max(p) < 2e7 and (name != "beta_binomial" or p[1] < 2000)
            and not ("binomial" in name and "neg" not in name and p[0] == p[1])
        ]
        cases += [
            Case(f"{name}.{side}", log_of(tails, k), varies, usual)
            for k, side in enumerate(("lower", "upper"))
        ]
    return cases


def scaled(f: Callable[..., Any]) -> Callable[..., Number]:
    """The log density of y, mu, sigma and more, from that of z."""
    return lambda y, mu, s, *more: f((y - mu) / s, *more) - log(s)


def standard(f: Callable[..., Tails]) -> Callable[..., Tails]:
    return lambda y, mu, s, *more: f((y - mu) / s, *more)


def around(mean: float, deviation: float, whole: bool = False) -> list[float]:
    ys = [mean + k * deviation for k in (-30, -3, -0.2, 0.5, 4, 50)]
    return [round(y) if whole else y for y in ys if y > 0]


LINE = [-1e4, -60, -9, -2.5, 0.25, 0.5, 0.50001, 1.75, 7, 14, 75, 3e4]
PLACED = grid(LINE, [0.5], [1.5])
SIZES = [1e-30, 1e-4, 0.3, 1, 2.5, 11, 300]
SHAPES = [0.01, 0.6, 1, 3.5, 40, 199, 201, 5000, 1e7, 1e11]
GAMMAS = [(y, a) for a in SHAPES for y in [1e-20, 0.7, *around(a, a**0.5)]]
PAIRS = [(0.02, 0.5), (1, 1), (2, 7.5), (0.5, 1e6), (150, 180), (210, 260),
         (30, 1e7), (1e6, 3e6), (1e7, 250), (2e8, 3e8)]
BETAS = [
    (y, a, b) for a, b in PAIRS for y in
    [1e-12, 0.41, 1 - 2**-20, *around(a / (a + b), (a * b / (a + b)**3)**0.5)]
    if y < 1
]
TRIALS = [
    (y, n, p) for n in (1, 12, 900, 1e7, 1e10) for p in (1e-6, 0.3, 0.999)
    for y in {0, 1, n - 1, n, *around(n * p, (n * p * (1 - p))**0.5, True)}
    if y <= n
]
COUNTS = [(y, m) for m in (1e-8, 0.8, 14, 700, 1e7, 1e12)
          for y in {0, 1, 20, *around(m, m**0.5, True)}]
SPREAD = [(y, m, phi) for m in (0.02, 4.5, 1e6) for phi in (0.05, 3, 400, 1e7)
          for y in {0, 7, *around(m, (m + m * m / phi)**0.5, True)[::2]}]

DISTRIBUTIONS = [
    *distribution("normal", "111", PLACED, scaled(lambda z: log(mp.npdf(z))),
                  standard(normal_tails)),
    *distribution("std_normal", "1", grid(LINE), lambda z: log(mp.npdf(z)),
                  normal_tails),
    *distribution(
        "student_t", "1111", grid(LINE, [0.3, 4, 70, 1e6], [0.5], [1.5]),
        lambda y, nu, mu, s: (-lbeta(nu / 2, 0.5) - log(nu) / 2 - log(s) -
                              (nu + 1) / 2 * log(1 + ((y - mu) / s)**2 / nu)),
        lambda y, nu, mu, s: student_tails(nu, (y - mu) / s)), *distribution(
            "cauchy", "111", PLACED, scaled(lambda z: -log(pi * (1 + z * z))),
            standard(lambda z: symmetric(z,
                                         mp.atan2(1, abs(z)) / pi))),
    *distribution("logistic", "111", PLACED,
                  scaled(lambda z: -z - 2 * log(1 + exp(-z))),
                  standard(of_odds)),
    *distribution("double_exponential", "111", PLACED,
                  scaled(lambda z: -abs(z) - log(2)),
                  standard(lambda z: symmetric(z,
                                               exp(-abs(z)) / 2))),
    *distribution("gumbel", "111", PLACED[1:], scaled(lambda z: -z - exp(-z)),
                  standard(lambda z: of_hazard(exp(-z))[::-1])),
    *distribution("skew_normal", "1111",
                  grid([-40, -2.5, 0.49, 0.7, 5], [0.5], [1.5], [-6, 0, 0.8]),
                  scaled(lambda z, a: log(2 * mp.npdf(z) * mp.ncdf(a * z))),
                  standard(skew_tails)),
    *distribution(
        "exp_mod_normal", "1111", grid(LINE[1:], [0.5], [1.5], [0.1, 2, 500]),
        lambda y, mu, s, r: log(r * shifted(
            (y - mu) / s, r * s)), lambda y, mu, s, r:
        (mp.ncdf(y, mu, s) - shifted(
            (y - mu) / s, r * s), mp.ncdf(-y, -mu, s) + shifted(
                (y - mu) / s, r * s))),
    *distribution(
        "von_mises", "111", grid([-3, 0.4, 2.5], [0.5, -9], [0.01, 6, 300]),
        lambda y, mu, k: k * mp.cos(y - mu) - log(2 * pi * mp.besseli(0, k)),
        lambda y, mu, k: (arc(-pi, y, mu, k), arc(y, pi, mu, k))),
    *distribution("uniform", "111", grid([-0.999, 0.3, 1.9], [-1], [2]),
                  lambda y, a, b: -log(b - a), lambda y, a, b: (
                      (y - a) / (b - a), (b - y) / (b - a))),
    *distribution("lognormal", "111", grid(SIZES, [0.5], [0.1, 2]),
                  lambda y, mu, s: log(mp.npdf(log(y), mu, s) / y),
                  lambda y, mu, s: normal_tails((log(y) - mu) / s)),
    *distribution("exponential", "11", grid(SIZES, [0.7, 20]),
                  lambda y, b: log(b) - b * y, lambda y, b: of_hazard(b * y)),
    *distribution("gamma", "111", [(y / 2, a, 2) for y, a in GAMMAS], gamma,
                  lambda y, a, b: gamma_tails(a, b * y)),
    *distribution("inv_gamma", "111", [(2 / y, a, 2) for y, a in GAMMAS[::3]],
                  lambda y, a, b: gamma(1 / y, a, b) - 2 * log(y),
                  lambda y, a, b: gamma_tails(a, b / y)[::-1]),
    *distribution("chi_square", "11", [(2 * y, 2 * a) for y, a in GAMMAS[::3]],
                  lambda y, nu: gamma(y, nu / 2, 0.5),
                  lambda y, nu: gamma_tails(nu / 2, y / 2)), *distribution(
                      "weibull", "111", grid(SIZES, [0.4, 1, 6], [2]),
                      lambda y, a, s: log(a / s) + (a - 1) * log(y / s) -
                      (y / s)**a, lambda y, a, s: of_hazard(
                          (y / s)**a)), *distribution(
                              "frechet", "111", grid(SIZES[1:], [0.4, 3], [2]),
                              lambda y, a, s: log(a / s) -
                              (a + 1) * log(y / s) -
                              (s / y)**a, lambda y, a, s: of_hazard(
                                  (s / y)**a)[::-1]),
    *distribution(
        "loglogistic", "111", grid(SIZES, [2], [0.4, 30]),
        lambda y, a, b: log(b / y) + b * log(y / a) - 2 * log(1 + (y / a)**b),
        lambda y, a, b: of_odds(b * log(y / a))), *distribution(
            "rayleigh", "11", grid(SIZES, [2]), lambda y, s: log(y / s**2) -
            (y / s)**2 / 2, lambda y, s: of_hazard((y / s)**2 / 2)),
    *distribution("pareto", "111", grid([2.0001, 3, 1e20], [2], [0.4, 30]),
                  lambda y, m, a: log(a / y) + a * log(m / y),
                  lambda y, m, a: of_hazard(a * log(y / m))),
    *distribution("beta", "111", BETAS, beta,
                  lambda y, a, b: beta_tails(a, b, y, 1 - y)),
    *distribution("beta_proportion", "111", [(y, a / (a + b), a + b)
                                             for y, a, b in BETAS[::4]],
                  lambda y, m, k: beta(y, m * k, (1 - m) * k),
                  lambda y, m, k: beta_tails(m * k, (1 - m) * k, y, 1 - y)),
    *distribution("bernoulli", "01", grid([0, 1], [1e-20, 0.3]),
                  lambda y, p: log(p) if y else mp.log1p(-p)),
    *distribution("bernoulli", "01", grid([0], [1e-20, 0.3]),
                  lambda y, p: mp.log1p(-p), lambda y, p: (1 - p, p))[1:],
    *distribution("bernoulli_logit", "01", grid([0, 1], LINE),
                  lambda y, a: -mp.log1p(exp((1 - 2 * y) * a))),
    *distribution("binomial", "001", TRIALS,
                  lambda y, n, p: binomial(y, n, p, 1 - p),
                  lambda y, n, p: beta_tails(n - y, y + 1, 1 - p, p)),
    *distribution("binomial_logit", "001", [(y, n, float(log(p / (1 - p))))
                                            for y, n, p in TRIALS] +
                  [(3, 9, -900),
                   (3, 9, 900)], lambda y, n, a: binomial(y, n, *of_odds(a))),
    *distribution("beta_binomial", "0011", [
        (y, n, a, b) for y, n in ((0, 9), (8, 9), (9, 9), (3, 300), (110, 300),
                                  (290, 300), (4e8, 1e9))
        for a, b in ((0.3, 0.6), (4, 6), (4e5, 6e5))
    ], beta_binomial, beta_binomial_tails), *distribution(
        "poisson", "01", COUNTS, lambda y, m: y * log(m) - m - lgamma(y + 1),
        lambda y, m: gamma_tails(y + 1, m)[::-1]),
    *distribution("poisson_log", "01", [(y, float(log(m))) for y, m in COUNTS],
                  lambda y, a: y * a - exp(a) - lgamma(y + 1)), *distribution(
                      "neg_binomial", "011", [(y, phi, phi / m)
                                              for y, m, phi in SPREAD],
                      lambda y, a, b: neg_binomial(y, a / b, a),
                      lambda y, a, b: beta_tails(a, y + 1, b / (1 + b), 1 /
                                                 (1 + b))),
    *distribution(
        "neg_binomial_2", "011", SPREAD, neg_binomial,
        lambda y, m, f: beta_tails(f, y + 1, f / (m + f), m / (m + f))),
    *distribution("neg_binomial_2_log", "011", [(y, float(log(m)), f)
                                                for y, m, f in SPREAD],
                  lambda y, e, f: neg_binomial(y, exp(e), f))
]

ORDERS = [-3, 0, 1, 2, 40]
ARGUMENTS = [1e-6, 0.4, 3, 24, 26, 90, 600]
OPERATIONS = [
    Case("log1m_exp", lambda x: mp.log1p(-exp(x)), "1",
         grid([-60, -2, -0.5, -1e-15])),
    Case("log_sum_exp", lambda a, b: log(exp(a) + exp(b)), "11",
         grid([-40, 0, 900], [0, 2])),
    Case("log_diff_exp", lambda a, b: log(exp(a) - exp(b)), "11",
         grid([2.001, 5, 900], [-40, 2])),
    Case("log_mix", lambda t, a, b: log(t * exp(a) + (1 - t) * exp(b)), "111",
         grid([1e-9, 0.3], [-900, 1], [-2, -901])),
    Case("inv_cloglog", lambda x: -mp.expm1(-exp(x)), "1", grid([-50, 0, 3])),
    Case("lbeta", lbeta, "11", grid([1e-9, 0.5, 14, 16, 1e9], [0.7, 3, 1e12])),
    Case("lchoose", lchoose, "11", [(5, 2), (7.5, 0.25), (1e9, 3), (1e9, 4e8),
                                    (1e9, 1e9 - 2)]),
    Case("tgamma", mp.gamma, "1", grid([0.01, 4.5, 30])),
    Case("digamma", mp.digamma, "1", grid([-7.3, 1e-5, 2, 1e6])),
    Case("trigamma", lambda x: mp.psi(1, x), "1",
         grid([-30.4, -0.25, 1e-5, 1, 13.9, 14.1, 1e6])),
    Case("gamma_p", lambda a, x: mp.gammainc(a, 0, x, True), "11",
         grid([0.1, 3], [0.01, 4]) + [(250, 240)]),
    Case("gamma_q", lambda a, x: mp.gammainc(a, x, mp.inf, True), "11",
         grid([0.1, 3], [0.01, 4]) + [(250, 260)]),
    Case("inc_beta", lambda a, b, x: mp.betainc(a, b, 0, x, True), "111",
         grid([0.3, 5], [2], [0.01, 0.45]) + [(220, 240, 0.45)]),
    Case("owens_t", owens_t, "11", grid([-3, 0, 0.1, 9], [-0.5, 1, 20])),
    Case("bessel_first_kind", mp.besselj, "01", grid(ORDERS,
                                                     [-5, *ARGUMENTS])),
    Case("bessel_second_kind", mp.bessely, "01",
         grid(ORDERS[:-1], ARGUMENTS[:5]) + [(40, 3), (40, 600)]),
    Case("modified_bessel_first_kind", mp.besseli, "01",
         grid(ORDERS, [-5, *ARGUMENTS])),
    Case("modified_bessel_second_kind", mp.besselk, "01",
         grid([0, 0.3, 2.5, 40.5], ARGUMENTS)),
    Case("log_modified_bessel_first_kind", lambda v, x: log(mp.besseli(v, x)),
         "11", grid([0.001, 1.5, 300], [*ARGUMENTS, 1e7]))
]
