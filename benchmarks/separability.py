"""nn.separability beside one linear program over all the samples, given to scipy's HiGHS."""

from functools import partial
from timeit import repeat

import numpy as np
from scipy.optimize import linprog

from nndesk.core.analysis.separability import separability


def main() -> None:
    draw = np.random.default_rng(7)
    for inputs, samples in [(4, 150), (20, 10_000), (20, 100_000), (100, 5_000)]:
        p = draw.normal(size=(inputs, samples))
        sums = draw.normal(size=inputs) @ p
        for noise in (0.0, 0.5):
            t = sums + noise * draw.normal(size=samples) > 0.3
            rows = np.where(t, -1, 1)[:, None] * np.vstack([p, np.ones(samples)]).T
            program = np.zeros(inputs + 1), rows, -np.ones(samples)
            jobs = partial(separability, p, t), partial(linprog, *program, bounds=(None, None))
            found, plain = (job() for job in jobs)
            ours, theirs = (min(repeat(job, number=1, repeat=3)) for job in jobs)
            print(
                f"{samples:,} x {inputs}: separable {found.separable} (linprog: {plain.success}), "
                f"{ours * 1000:,.1f} ms against {theirs * 1000:,.1f} ms, {theirs / ours:.1f}x"
            )


if __name__ == "__main__":
    main()
