"""Knows nothing of clfold, and insists on work-groups of 256."""

import numpy as np
import pyopencl as cl

SOURCE = """
kernel void reverse(global int *values) {
  local int tile[256];
  tile[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = tile[255 - get_local_id(0)];
}
"""

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
values = np.arange(1024, dtype=np.int32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
cl.Program(context, SOURCE).build().reverse(queue, (1024,), (256,), buffer)
cl.enqueue_copy(queue, values, buffer)
print("reversed:", values[0], values[1], "...", values[-1])
