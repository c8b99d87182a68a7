"""Fits the confidence of a network's rows, and writes src/judge/trust_weights.hpp.

    python3 bench/fit_trust.py [FOLDER]

It matches the pairs of corpus.py, and prints the judge's margins on each. Then it prints the
calibration of each kind under a fit that leaves that kind out. FOLDER keeps the matches, so that a
second fit need not repeat them.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from corpus import Entry, entries
from harness import PROGRAM, ROOT, execute, row, scratch, side_by_side
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit

Array = NDArray[np.float64]

SEED = 1
#: The confidence is a product of this many logistic factors.
FACTORS = 3
#: Pulls the weights of standardised features towards 0.
RIDGE = 2e-4
#: A pair counts for as many rows as it has, up to this many.
MOST_ROWS = 400
FOLDS = 5
BINS = 10


@dataclass(frozen=True)
class Sample:
    kind: str
    verdict: str
    right: Array
    features: Array


def describe(entry: Entry, folder: Path) -> Sample:
    kept = folder / entry.name
    if not kept.exists():
        command = [PROGRAM.with_name("trust_features"), entry.make(), *entry.reading]
        kept.write_text(execute([*command, *entry.options], threads=1).output)
    margins, *lines = kept.read_text().splitlines()
    row(entry.name, *margins.split())
    table = np.array([line.split() for line in lines] or [[]], dtype=float)
    if len(table) > MOST_ROWS:
        table = np.random.default_rng(SEED).permutation(table)[:MOST_ROWS]
    return Sample(entry.kind, margins.split()[0], table[:, :1].ravel(), table[:, 1:])


def with_constant(features: Array) -> Array:
    return np.column_stack([features, np.ones(len(features))])


def predict(weights: Array, features: Array) -> Array:
    return np.asarray(expit(with_constant(features) @ weights.T).prod(axis=1))


def fit(samples: list[Sample]) -> Array:
    """The weights of the greatest likelihood, a row for each factor."""
    features = np.concatenate([sample.features for sample in samples])
    right = np.concatenate([sample.right for sample in samples])
    mean, deviation = features.mean(axis=0), features.std(axis=0) + 0.01
    x = with_constant((features - mean) / deviation)

    def cost(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(FACTORS, -1)
        sums = x @ weights.T
        log_p = np.minimum(log_expit(sums).sum(axis=1), -1e-9)
        loss = -np.mean(right * log_p + (1 - right) * np.log(-np.expm1(log_p)))
        slope = right - (1 - right) / np.expm1(-log_p)
        gradient = -(slope[:, None] * expit(-sums)).T @ x / len(x)
        slopes = weights * np.append(np.ones(len(mean)), 0)
        return loss + RIDGE * np.sum(slopes**2), (gradient + 2 * RIDGE * slopes).ravel()

    start = np.random.default_rng(SEED).normal(0, 0.1, (FACTORS, x.shape[1]))
    start[:, -1] = 2
    weights = minimize(cost, start.ravel(), jac=True, method="L-BFGS-B").x.reshape(FACTORS, -1)
    slopes = weights[:, :-1] / deviation
    return np.column_stack([slopes, weights[:, -1] - slopes @ mean])


def calibration_row(name: str, parts: list[tuple[Array, Array]]) -> None:
    said, right = (np.concatenate(column) for column in zip(*parts, strict=True))
    bins = np.minimum(said * BINS, BINS - 1).astype(int)
    error = np.abs(np.bincount(bins, said - right)).sum() / len(said)
    sure = right[said >= 0.9]
    row(name, len(said), f"{error:.3f}", len(sure), f"{sure.mean():.1%}" if len(sure) else "")


def check(samples: list[Sample]) -> None:
    kinds = sorted({sample.kind for sample in samples})
    groups: dict[str, list[tuple[Array, Array]]] = {}
    for fold in range(FOLDS):
        left_out = kinds[fold::FOLDS]
        weights = fit([sample for sample in samples if sample.kind not in left_out])
        for sample in (sample for sample in samples if sample.kind in left_out):
            for group in (sample.kind, f"verdict {sample.verdict}", "verdict of any kind"):
                part = (predict(weights, sample.features), sample.right)
                groups.setdefault(group, []).append(part)
    row("left out of the fit", "rows", "calibration error", "rows at 0.9", "right of those")
    for name in sorted(groups, key=lambda name: (name.startswith("verdict"), name)):
        calibration_row(name, groups[name])


def header(weights: Array) -> str:
    rows = ", ".join("{" + ", ".join(f"{w:.4f}F" for w in factor) + "}" for factor in weights)
    kind = f"std::array<std::array<float, {weights.shape[1]}>, {FACTORS}>"
    return f"""\
// Written by bench/fit_trust.py. A row has a weight for each feature, and then a constant.
#pragma once

#include <array>

namespace corrmatch::judge {{

inline constexpr {kind} trust_weights{{{{{rows}}}}};

}}  // namespace corrmatch::judge
"""


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else scratch()
    folder.mkdir(exist_ok=True)
    row("pair", "verdict", "nearby loss", "nearby nats", "patchiness", "rivals", "rival's loss")
    described = side_by_side(lambda entry: describe(entry, folder), entries(SEED))
    samples = [sample for sample in described if len(sample.right)]
    target = ROOT / "src" / "judge" / "trust_weights.hpp"
    target.write_text(header(fit(samples)))
    execute(["clang-format", "-i", target])
    check(samples)


if __name__ == "__main__":
    main()
