"""lit's shell tests, which here are unsupported when a tool that they need is absent."""

import re
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test

from compare import SKIPPED

USES_COMPILER = re.compile(rb"RUN:.*(%clfold(?!-)|%compare(?!.*--against))")


class KernelTest(lit.formats.ShTest):  # type: ignore[misc]
    def execute(self, test: Any, lit_config: Any) -> Any:
        has_compiler = "clfold" in test.config.available_features
        if not has_compiler and USES_COMPILER.search(Path(test.getSourcePath()).read_bytes()):
            return lit.Test.Result(lit.Test.UNSUPPORTED, "clfold was not built")
        result = super().execute(test, lit_config)
        if result.code == lit.Test.FAIL and result.output.startswith(f"Exit Code: {SKIPPED}\n"):
            return lit.Test.Result(lit.Test.UNSUPPORTED, result.output)
        return result
