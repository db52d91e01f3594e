"""Calls your stage 12 attention from PyTorch, and compares it with PyTorch's own.

    python3 stages/stage12/tools/with_pytorch.py [SOLUTION]

It needs a GPU, nvcc and PyTorch. SOLUTION is the folder that holds stage12/kernel.cu; the default
is stages. nvcc makes that file into a shared library, and ctypes calls the C functions in it.
"""

import ctypes
import functools
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

try:
    import torch
    from torch.nn.functional import scaled_dot_product_attention
except ImportError:
    sys.exit("This needs PyTorch. Install it: pip install torch")

TOOLS = Path(__file__).resolve().parent
KIT = TOOLS.parents[2]
PARTS = ["attention_fused", "attention_mma"]
SHAPES = [(2, 4, 333, 64), (1, 32, 1024, 64), (1, 32, 4096, 128)]  # batch, heads, length, width

# Both answers are rounded to half, and so are the weights inside. These outputs are below 8, where
# halves lie up to 2^-8 apart. This is a quick comparison: `make stage12` is the real check.
LARGEST_DIFFERENCE = 2 * 2**-8


def build(source: Path, folder: str) -> ctypes.CDLL:
    """Compiles a stage's kernel.cu for this machine's GPU, and loads it."""
    found = subprocess.run(["bash", "common/make/find_nvcc.sh"], cwd=KIT, capture_output=True)
    nvcc = found.stdout.decode().strip()
    if not nvcc:
        sys.exit("This needs nvcc. Install it: make toolkit")
    sm = "%d%d" % torch.cuda.get_device_capability()
    arch = "90a" if sm == "90" else sm  # with Hopper's own instructions
    stage = source.parent.name
    library = Path(folder) / f"{stage}.so"
    command = [nvcc, "-O3", "-std=c++17", f"-gencode=arch=compute_{arch},code=sm_{arch}",
               f"-DWARP_SM={sm}", f"-DWARP_SM_A={int(arch != sm)}",
               "-shared", "-Xcompiler", "-fPIC", "-I", KIT / "stages" / stage,
               source, TOOLS / "without_grader.c", "-o", library]
    if subprocess.run(command, cwd=KIT).returncode != 0:
        sys.exit(f"{source} does not build.")
    return ctypes.CDLL(str(library))


def attention(function, q, k, v, is_causal):
    """Your C function, with the arguments of scaled_dot_product_attention."""
    batch, heads, length, width = q.shape
    q, k, v = q.contiguous(), k.contiguous(), v.contiguous()  # row-major, with no gaps
    out = torch.empty_like(q)
    # A tensor's data_ptr() is a device pointer. To the kernel, a batch is just more heads.
    pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in (q, k, v, out)]
    # PyTorch also uses the default stream, so the kernel runs in order with its work.
    function(*pointers, batch * heads, length, width, int(is_causal))
    return out


def milliseconds(call):
    """The median of 9 calls, by CUDA events."""
    times = []
    for _ in range(9):
        start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        start.record()
        call()
        stop.record()
        stop.synchronize()
        times.append(start.elapsed_time(stop))
    return statistics.median(times)


def compare(library, part):
    """Prints a row for each case. Returns how many differ, or None if the part is not written."""
    function = getattr(library, part, None)
    reached_todo = ctypes.c_int.in_dll(library, "reached_todo")
    if function is None:
        print(f"{part:16} is not in this build")
        return None
    differing = reached_todo.value = 0
    for shape in SHAPES:
        q, k, v = (torch.randn(shape, dtype=torch.half, device="cuda") for _ in range(3))
        for causal in (False, True):
            yours = functools.partial(attention, function, q, k, v, is_causal=causal)
            theirs = functools.partial(scaled_dot_product_attention, q, k, v, is_causal=causal)
            difference = (yours().float() - theirs().float()).abs().max().item()
            if reached_todo.value:
                print(f"{part:16} is still a TODO")
                return None
            agrees = difference <= LARGEST_DIFFERENCE  # false for NaN too
            differing += not agrees
            case = "x".join(map(str, shape)) + (" causal" if causal else "")
            print(f"{part:16} {case:21} {milliseconds(yours):9.3f} {milliseconds(theirs):11.3f}"
                  f" {difference:11.1e}  {'agrees' if agrees else 'DIFFERS'}")
    return differing


def main():
    solution = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else KIT / "stages"
    source = solution / "stage12" / "kernel.cu"
    if not source.is_file():
        sys.exit(f"There is no {source}.")
    if not torch.cuda.is_available():
        sys.exit("PyTorch sees no GPU here, and it cannot use the simulator.")
    with tempfile.TemporaryDirectory() as folder:
        library = build(source, folder)
        print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}")
        print(f"{'part':16} {'case':21} {'your ms':>9} {'PyTorch ms':>11} {'difference':>11}")
        results = [compare(library, part) for part in PARTS]
    sys.exit(1 if any(results) or all(result is None for result in results) else 0)


if __name__ == "__main__":
    main()
