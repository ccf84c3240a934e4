// Release 0.1.0 installed this path, so it stays for the programs that include it.
#pragma once

#include "clfold/Geometry/Size.h"
