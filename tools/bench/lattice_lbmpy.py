"""Prints, as JSON, the rate of lbmpy's fastest D3Q19 float kernel: `lattice_lbmpy.py NX NY NZ`.

It tries BGK with each streaming pattern and vector setting, on one thread, with no boundaries.
"""

import itertools
import json
import sys
import time
from typing import Any

import numpy as np
import pystencils
from lbmpy import LBMConfig, LBMOptimisation, LBStencil, Method, Stencil, create_lb_function
from lbmpy.advanced_streaming.utility import get_timesteps


def rate(size: tuple[int, ...], pattern: str, vectors: bool, streamed: bool) -> float:
    """In millions of cell updates a CPU second."""
    domain: Any = pystencils.create_data_handling(size, default_layout="fzyx")
    names = ["src", "dst"] if pattern == "pull" else ["src"]
    fields = [domain.add_array(name, 19, dtype=np.float32, alignment=64) for name in names]
    for name in names:
        domain.fill(name, 0.001, ghost_layers=True)
    target = pystencils.Target.CurrentCPU
    config = pystencils.CreateKernelConfig(default_dtype="float32", target=target)
    config.cpu.vectorize.enable = vectors
    config.cpu.vectorize.assume_inner_stride_one = vectors
    config.cpu.vectorize.assume_aligned = streamed
    config.cpu.vectorize.use_nontemporal_stores = streamed
    kernels = [
        create_lb_function(
            lbm_config=LBMConfig(
                stencil=LBStencil(Stencil.D3Q19),
                method=Method.SRT,
                relaxation_rate=1.8,
                streaming_pattern=pattern,
                timestep=timestep,
            ),
            lbm_optimisation=LBMOptimisation(
                symbolic_field=fields[0], symbolic_temporary_field=fields[-1]
            ),
            config=config,
        )
        for timestep in get_timesteps(pattern)
    ]
    seconds = []
    for _ in range(5):
        start = time.process_time()
        for step in range(10):
            domain.run_kernel(kernels[step % len(kernels)])
            domain.swap(names[0], names[-1])
        seconds.append(time.process_time() - start)
    return float(1e-6 * 10 * np.prod(size) / min(seconds))


def main() -> None:
    size = tuple(int(word) for word in sys.argv[1:])
    choices = itertools.product(["pull", "aa", "esotwist"], [False, True], [False])
    rates = {
        pattern + ", intrinsics" * vectors + ", streamed stores" * streamed: rate(
            size, pattern, vectors, streamed
        )
        for pattern, vectors, streamed in [*choices, ("pull", True, True)]
    }
    best = max(rates, key=lambda name: rates[name])
    print(json.dumps({"kernel": best, "mlups": rates[best]}))


if __name__ == "__main__":
    main()
