"""Radial networks beside scikit-learn and scipy: time, and peak memory for the large ones.

Needs `pip install scikit-learn`. Each side runs in a process of its own, after a small warm-up,
and the quickest of three counts.
"""

import resource
import subprocess
import sys
from time import perf_counter

import numpy as np

SPREAD = 0.5
GAMMA = np.log(2) / SPREAD**2


def problem(samples, seed=0):
    rng = np.random.default_rng(seed)
    p = rng.uniform(-1, 1, (8, samples))
    return p, np.sin(3 * p[:1]) + p[1] * p[2] + 0.1 * rng.normal(size=samples)


def one_hot(t):
    return np.eye(3)[np.digitize(t[0], [-0.5, 0.5])].T


def ours(job, p, t, new):
    import nndesk.core as nn
    from nndesk.core.models import radial

    more = {"newrb": {"max_neurons": p.shape[1] // 10}, "newrbf": {"centres": 100}}.get(job, {})
    t = one_hot(t) if job == "newpnn" else t
    return nn.sim(getattr(radial, job)(p, t, spread=SPREAD, **more), new)


def peer(job, p, t, new):
    from scipy.interpolate import RBFInterpolator
    from sklearn.cluster import KMeans
    from sklearn.linear_model import LinearRegression, OrthogonalMatchingPursuit
    from sklearn.metrics.pairwise import rbf_kernel

    x, new = p.T.copy(), new.T.copy()
    if job == "newrbe":
        return RBFInterpolator(x, t.T, kernel="gaussian", epsilon=np.sqrt(GAMMA))(new).T
    if job in ("newrb", "newrbf"):  # matching pursuit is the nearest peer, with a cruder choice
        grown = job == "newrb"
        centres = x if grown else KMeans(100, random_state=0).fit(x).cluster_centers_
        fit = (
            OrthogonalMatchingPursuit(n_nonzero_coefs=len(x) // 10) if grown else LinearRegression()
        )
        fit.fit(rbf_kernel(x, centres, GAMMA), t[0])
        return fit.predict(rbf_kernel(new, centres, GAMMA))[None]
    targets = one_hot(t) if job == "newpnn" else np.vstack([t, np.ones(len(x))])
    parts = np.array_split(new, max(len(new) // 100, 1))
    sums = np.hstack([targets @ rbf_kernel(part, x, GAMMA).T for part in parts])
    return 1.0 * (sums == sums.max(axis=0)) if job == "newpnn" else sums[:1] / sums[1]


def measure(side, job, samples):
    side(job, *problem(200), problem(200, 1)[0])
    (p, t), (new, wanted) = problem(samples), problem(samples, 1)
    start = perf_counter()
    y = side(job, p, t, new)
    seconds = perf_counter() - start
    error = np.sqrt(np.mean((y - (one_hot(wanted) if job == "newpnn" else wanted)) ** 2))
    print(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, error)


def run(command):
    return [*map(float, subprocess.check_output(command).split())]


CASES = {"newrb": 3_000, "newrbe": 2_000, "newrbf": 20_000, "newgrnn": 20_000, "newpnn": 20_000}

if __name__ == "__main__" and sys.argv[1:]:
    measure({"ours": ours, "peer": peer}[sys.argv[1]], sys.argv[2], int(sys.argv[3]))
elif __name__ == "__main__":
    print("Design on n samples of 8 inputs, then simulate n others.")
    for job, samples in CASES.items():
        commands = ([sys.executable, __file__, s, job, str(samples)] for s in ("ours", "peer"))
        mine, theirs = (min(run(command) for _ in range(3)) for command in commands)
        sides = ("{:6.2f} s {:4.0f} MB, RMSE {:.4f}".format(*side) for side in (mine, theirs))
        print(f"{job:>8} {samples:>6,}: {'; peer '.join(sides)}: {theirs[0] / mine[0]:.1f}x")
