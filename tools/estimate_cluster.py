"""Estimates a tiled Cholesky's time on several GPUs, one for each rank.

It is the largest of the busiest rank's work, its transfers, and the chain
through the diagonal. StarPU's overhead and traffic with host memory are left
out, so real runs will be slower.
"""

import math

TILE = 4096
# Seconds on an H200 at that order. A solve has a syrk's operations.
GEMM, SYRK, POTRF, TRSM = 2.54e-3, 1.30e-3, 1.20e-3, 1.30e-3
LINK = 12.5e9  # bytes a second into each rank: 100 Gbit/s


def estimate(n: int, ranks: int) -> tuple[float, float]:
    """The seconds, and the bytes that the busiest rank receives."""
    cols = max(c for c in range(1, math.isqrt(ranks) + 1) if ranks % c == 0)
    count = -(-n // TILE)
    tile_bytes = 8 * TILE**2

    def owner(i: int, j: int) -> int:
        return i % (ranks // cols) * cols + j % cols

    work, received = [0.0] * ranks, [0.0] * ranks
    for k in range(count):
        work[owner(k, k)] += POTRF
        needs = set()  # a rank, and the row of a tile of column k
        for i in range(k + 1, count):
            work[owner(i, k)] += TRSM
            needs.add((owner(i, k), k))
            for j in range(k + 1, i + 1):
                work[owner(i, j)] += SYRK if i == j else GEMM
                needs |= {(owner(i, j), i), (owner(i, j), j)}
        for rank, i in needs:
            received[rank] += tile_bytes * (rank != owner(i, k))
    hops = 2 * tile_bytes / LINK * (ranks > 1)
    chain = count * (POTRF + TRSM + SYRK + hops)
    return max(max(work), max(received) / LINK, chain), max(received)


if __name__ == "__main__":
    for n in (100_000, 250_000, 500_000):
        cells = (estimate(n, ranks) for ranks in (1, 8, 64))
        print(f"| {n:,} | {4 * n * n / 1e9:,.0f} GB | " + " | ".join(
            f"{s:.1f} s" + (f", {b / 1e9:.0f} GB" if b else "")
            for s, b in cells) + " |")
