"""Times two experts beside baselines that the CUDA toolkit lacks, and so `make bench` does too.

    python3 tests/benchmarks/against_pytorch.py

Stage 12's attention meets FlashAttention-2 and cuDNN. Stage 10's saxpy meets the copy of its inputs
alone. All are timed in this one process, on the same data. It needs a GPU, nvcc and PyTorch.
"""

import ctypes
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Callable

KIT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(KIT / "stages/stage12/tools"))

from with_pytorch import LARGEST_DIFFERENCE, attention, build  # first: it says if torch is missing

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

WARM_UPS, SAMPLES = 5, 20
HEADS = 32
SHAPES = [(1024, 64), (4096, 64), (4096, 128)]  # length, width
LIBRARIES = {"FlashAttention-2": SDPBackend.FLASH_ATTENTION, "cuDNN": SDPBackend.CUDNN_ATTENTION}

# Five times the grader's head start, because Python is slower to queue a launch than C is.
HEAD_START_CYCLES = 2_000_000


def milliseconds(call: Callable[[], object]) -> float:
    """The grader's method: the GPU is held while the call is queued, and the L2 is overwritten."""
    l2_bytes = torch.cuda.get_device_properties().L2_cache_size
    flush_area = torch.empty(2 * l2_bytes, dtype=torch.uint8, device="cuda")
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    times = []
    for _ in range(WARM_UPS + SAMPLES):
        torch.cuda._sleep(HEAD_START_CYCLES)
        flush_area.zero_()
        start.record()
        call()
        stop.record()
        torch.cuda.synchronize()
        times.append(start.elapsed_time(stop))
    return statistics.median(times[WARM_UPS:])


def compare_attention(expert: ctypes.CDLL, length: int, width: int, causal: bool) -> None:
    shape = (1, HEADS, length, width)
    q, k, v = (torch.randn(shape, dtype=torch.half, device="cuda") for _ in range(3))
    ours = partial(attention, expert.attention_mma, q, k, v, is_causal=causal)
    theirs = partial(scaled_dot_product_attention, q, k, v, is_causal=causal)
    our_ms = milliseconds(ours)
    teraflops = 4 * HEADS * length**2 * width / (2 if causal else 1) / our_ms / 1e9
    row = f"attention {HEADS}x{length}x{width}{' causal' if causal else ''}"
    row = f"{row:29} {our_ms:.4f} ms, {teraflops:.0f} TFLOP/s"
    for name, backend in LIBRARIES.items():
        with sdpa_kernel(backend):
            if not (ours().float() - theirs().float()).abs().max() <= LARGEST_DIFFERENCE:
                sys.exit(f"{row}: the answer differs from that of {name}.")
            ms = milliseconds(theirs)
        row += f"   {name} {ms:.4f} ms ({ms / our_ms:.2f} x)"
    print(row)


def compare_saxpy(expert: ctypes.CDLL, n: int) -> None:
    x, y, out = (torch.rand(n).pin_memory() for _ in range(3))
    scratch = torch.empty(3, n, device="cuda")
    arrays = [ctypes.c_void_p(array.data_ptr()) for array in (x, y, out)]

    def ours() -> None:
        expert.saxpy_streamed(ctypes.c_float(2), *arrays, n, ctypes.c_void_p(scratch.data_ptr()),
                              ctypes.c_size_t(scratch.nbytes))

    def copy_inputs() -> None:
        scratch[0].copy_(x, non_blocking=True)
        scratch[1].copy_(y, non_blocking=True)

    back = torch.cuda.Stream()

    # All three copies, with no waits between them. It shows what the directions cost each other.
    def copy_both_ways() -> None:
        back.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(back):
            out.copy_(scratch[2], non_blocking=True)
        copy_inputs()
        torch.cuda.current_stream().wait_stream(back)

    both_ms, copy_ms, our_ms = map(milliseconds, (copy_both_ways, copy_inputs, ours))
    if not torch.equal(out, 2 * x + y):
        sys.exit("saxpy_streamed gave a wrong answer.")
    print(f"{f'saxpy_streamed {n}':29} {our_ms:.3f} ms"
          f"   the inputs' copy {copy_ms:.3f} ms ({copy_ms / our_ms:.3f} x)"
          f"   beside a copy back {both_ms:.3f} ms ({both_ms / our_ms:.3f} x)")


def main() -> None:
    if not torch.cuda.is_available():
        sys.exit("PyTorch sees no GPU here.")
    torch.manual_seed(1)
    with tempfile.TemporaryDirectory() as folder:
        stage10, stage12 = (build(KIT / "reference/expert" / stage / "kernel.cu", folder)
                            for stage in ("stage10", "stage12"))
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, "
          f"cuDNN {torch.backends.cudnn.version()}. In brackets: the expert's speed over theirs.")
    for length, width in SHAPES:
        for causal in (False, True):
            compare_attention(stage12, length, width, causal)
    compare_saxpy(stage10, 64_000_000)


if __name__ == "__main__":
    main()
