# OpenCL's headers. Nothing links a driver or a loader, so a cross build needs neither.
find_path(CLFOLD_OPENCL_HEADERS CL/cl.h)
if(NOT CLFOLD_OPENCL_HEADERS)
  message(FATAL_ERROR "OpenCL's headers were not found. Run tools/setup.sh, or install opencl-c-headers.")
endif()
