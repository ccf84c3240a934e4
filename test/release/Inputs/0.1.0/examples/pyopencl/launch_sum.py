"""Picks from clfold's manifest the fold that suits the device, and launches it."""

import json
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

GROUPS = 8


def main(manifest_path: Path) -> None:
    manifest = json.loads(manifest_path.read_text())
    if manifest["version"] != 1:
        sys.exit(f"{manifest_path} has a format that this program does not know")
    context = cl.create_some_context(interactive=False)
    device = context.devices[0]

    # The largest groups come first.
    for variant in manifest["variants"]:
        extents = zip(variant["work_item_sizes"], device.max_work_item_sizes, strict=False)
        if variant["work_group_size"] <= device.max_work_group_size and all(
            needed <= allowed for needed, allowed in extents
        ):
            break
    else:
        sys.exit(f"no fold fits {device.name}")
    source = (manifest_path.parent / variant["source"]).read_bytes()
    program = cl.Program(context, source).build(manifest["options"])
    (sizes,) = (kernel for kernel in variant["kernels"] if kernel["name"] == "sum")
    logical, physical = sizes["logical_size"][0], sizes["physical_size"][0]

    values = np.arange(GROUPS * logical, dtype=np.int32)
    sums = np.empty(GROUPS, dtype=np.int32)
    values_buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    sums_buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, sums.nbytes)
    queue = cl.CommandQueue(context)
    # As many groups as the original has, at the physical size.
    program.sum(queue, (GROUPS * physical,), (physical,), values_buffer, sums_buffer)
    cl.enqueue_copy(queue, sums, sums_buffer)

    if not np.array_equal(sums, values.reshape(GROUPS, logical).sum(axis=1)):
        sys.exit("the sums are wrong")
    print(f"{variant['source']}: groups of {physical} gave the right sums")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
