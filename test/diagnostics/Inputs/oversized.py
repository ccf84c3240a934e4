"""Prints a kernel of a given shape and size. What grows stands on line 2."""

import sys

shape, size = sys.argv[1], int(sys.argv[2])
barrier = "barrier(CLK_LOCAL_MEM_FENCE);"
above, body = "", ""
if shape == "ifs":
    body = "if (n) " * size + barrier
elif shape == "sum":
    body = "out[0] = n" + " + n" * size + ";"
elif shape == "macros":
    above = "#define M0(x) x + x"
    body = "out[0] = " + "M0(" * size + "n" + ")" * size + ";"
else:
    calls = 2 if shape == "inlining" else 1
    body = f"f{size}(); }} void f0(void) {{ {barrier}"
    above = " ".join(f"void f{i}(void);" for i in range(size + 1))
    body += "".join(f"}} void f{i + 1}(void) {{" + f"f{i}();" * calls for i in range(size))
print(f"{above}\nkernel void k(global uint *out, uint n) {{ {body} }}")
