"""Folds kernels, runs them, and says whose fault a failure is."""

import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import buffers
from drivers import Driver
from kernel_case import read_case
from kernels import Kernel, spell
from worker import Launch, ReportError, Worker, WorkerError

ORACLE = "oclgrind"
DEVICE_FEATURES = {
    "collectives": "__opencl_c_work_group_collective_functions",
    "generic": "__opencl_c_generic_address_space",
}


class Verdict(Enum):
    PASS = "pass"
    WRONG = "wrong fold"
    CRASHED = "clfold crashed"
    REFUSED = "clfold refused"
    DRIVER = "driver fault"
    INVALID = "invalid original"


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    detail: str = ""
    folded: bytes = b""


@dataclass(frozen=True)
class Tools:
    clfold: Path | None
    """Without it, the originals stand in for their folds."""
    device: Path
    oracle: Driver
    drivers: tuple[Driver, ...]
    """They run every fold."""
    witnesses: tuple[Driver, ...]
    """They run only the folds that fail elsewhere."""
    timeout: float


@dataclass(frozen=True)
class Trial:
    kernel: Kernel
    launch: Launch
    expected: list[bytes]


def _is_finding(error: WorkerError) -> bool:
    """Whether Oclgrind saw the kernel misbehave, as opposed to failing to interpret it."""
    return isinstance(error, ReportError) and "OCLGRIND FATAL ERROR" not in str(error)


def _is_conclusive(error: WorkerError) -> bool:
    """Whether a failure on Oclgrind needs no second opinion: a finding, or other results.

    Oclgrind interprets unoptimised code. A compiler can get a wrong fold right by luck, such as
    one that reads a variable which it never wrote.
    """
    return _is_finding(error) or (type(error) is WorkerError and not error.status)


class Judge:
    """Keeps one worker for each driver. Use it in a `with` statement, from one thread."""

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._stack = ExitStack()
        self._folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
        self._workers: dict[str, Worker] = {}
        self._features: dict[str, list[str]] = {}

    def __enter__(self) -> "Judge":
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def supports(self, driver: Driver, feature: str) -> bool:
        if driver.name not in self._features:
            self._features[driver.name] = self._worker(driver).device()["features"]
        return DEVICE_FEATURES.get(feature) in self._features[driver.name]

    def judge(self, kernels: Sequence[Kernel]) -> list[Outcome]:
        """Takes the kernels as one program, and those that fail there one by one."""
        outcomes = self._judge_together(kernels)
        if len(kernels) == 1:
            return outcomes
        failed = [at for at, each in enumerate(outcomes) if each.verdict is not Verdict.PASS]
        alone = {at: self._judge_together([kernels[at]])[0] for at in failed}
        if failed and all(each.verdict is Verdict.PASS for each in alone.values()):
            first = outcomes[failed[0]]
            detail = f"only in one file with the rest of its batch: {first.detail}"
            alone[failed[0]] = Outcome(first.verdict, detail, first.folded)
        return [alone.get(at, each) for at, each in enumerate(outcomes)]

    def _worker(self, driver: Driver) -> Worker:
        if driver.name not in self._workers:
            worker = Worker(self._tools.device, driver, self._tools.timeout)
            self._workers[driver.name] = self._stack.enter_context(worker)
        return self._workers[driver.name]

    def _options(self, driver: Driver, kernel: Kernel) -> str:
        if driver.name != ORACLE:
            return kernel.settings.option
        # Oclgrind cannot build 3.0. Its optimiser would drop faulty accesses, and make
        # instructions that its interpreter lacks.
        return kernel.settings.option.replace("CL3.0", "CL2.0") + " -cl-opt-disable"

    def _judge_together(self, kernels: Sequence[Kernel]) -> list[Outcome]:
        oracle = self._tools.oracle
        source = "\n".join(each.oracle_source() for each in kernels).encode()
        trials = []
        for kernel in kernels:
            launch = read_case(b"", kernel.launch_text()).launches[0]
            try:
                result = self._worker(oracle).launch(source, launch, self._options(oracle, kernel))
            except WorkerError as error:
                is_ours = _is_finding(error) or error.status == "CL_BUILD_PROGRAM_FAILURE"
                verdict = Verdict.INVALID if is_ours else Verdict.DRIVER
                return [Outcome(verdict, f"{ORACLE}, on the original: {error}")] * len(kernels)
            if buffers.guards(result.buffers) != buffers.guards(launch.buffers):
                return [Outcome(Verdict.INVALID, "it writes guard words")] * len(kernels)
            trials.append(Trial(kernel, launch, result.buffers))
        if not self._tools.clfold:
            return [self._judge_original(each) for each in trials]
        folded = self._fold(self._tools.clfold, kernels)
        if isinstance(folded, Outcome):
            return [folded] * len(kernels)
        needs = {need for each in kernels for need in each.needs()} & {"generic"}
        return [self._judge_fold(each, folded, needs) for each in trials]

    def _fold(self, clfold: Path, kernels: Sequence[Kernel]) -> bytes | Outcome:
        path = self._folder / "kernels.cl"
        path.write_text("\n".join(each.source() for each in kernels))
        command = [str(clfold), str(path), *kernels[0].settings.flags()]
        for kernel in kernels:
            if not kernel.has_required_size:
                command += ["--local-size", f"{kernel.name}={spell(kernel.size)}"]
        try:
            done = subprocess.run(
                command, capture_output=True, timeout=self._tools.timeout, check=False
            )
        except subprocess.TimeoutExpired:
            return Outcome(Verdict.CRASHED, f"no answer in {self._tools.timeout:g} s")
        if done.returncode == 0:
            return done.stdout
        errors = done.stderr.decode(errors="replace").replace(f"{self._folder}/", "")
        # Sanitizers, and clfold's check of its own output, also end with status 1.
        is_bug = any(sign in errors for sign in ("Sanitizer", "runtime error:", "internal error"))
        verdict = Verdict.REFUSED if done.returncode == 1 and not is_bug else Verdict.CRASHED
        return Outcome(verdict, f"status {done.returncode}: {errors.strip()[:3000]}")

    def _run(self, driver: Driver, trial: Trial, source: bytes) -> WorkerError | None:
        """Returns what went wrong, if anything did."""
        worker, options = self._worker(driver), self._options(driver, trial.kernel)
        try:
            result = worker.launch(source, trial.launch, options)
        except WorkerError as error:
            return error
        size = (*result.local_size, 1, 1)[:3]
        if self._tools.clfold and not trial.kernel.settings.allows(size):
            return WorkerError(f"the size {spell(size)} is not what was asked for")
        difference = buffers.describe_difference(result.buffers, trial.expected)
        return WorkerError(difference) if difference else None

    def _able(self, drivers: Sequence[Driver], needs: set[str]) -> list[Driver]:
        return [each for each in drivers if all(self.supports(each, need) for need in needs)]

    def _judge_fold(self, trial: Trial, folded: bytes, needs: set[str]) -> Outcome:
        tools = self._tools
        everyone = {each.name: each for each in (tools.oracle, *tools.drivers, *tools.witnesses)}
        able = self._able(list(everyone.values()), needs)
        for driver in self._able(tools.drivers, needs) or able[:1]:
            if not (error := self._run(driver, trial, folded)):
                continue
            detail = f"{driver.name}: {error}"
            is_settled = driver.name == ORACLE and _is_conclusive(error)
            for other in [] if is_settled else able:
                if other.name == driver.name:
                    continue
                if not (second := self._run(other, trial, folded)):
                    return Outcome(Verdict.DRIVER, f"{other.name} is right; {detail}", folded)
                if other.name == ORACLE and _is_conclusive(second):
                    break
            return Outcome(Verdict.WRONG, detail, folded)
        return Outcome(Verdict.PASS)

    def _judge_original(self, trial: Trial) -> Outcome:
        """The results must not depend on the driver, nor on which variant of the kernel runs."""
        kernel = trial.kernel
        for driver in self._tools.drivers:
            sources = [kernel.source(reference=True)]
            if self._able([driver], kernel.needs()):
                sources.append(kernel.source())
            for source in sources:
                if error := self._run(driver, trial, source.encode()):
                    verdict = Verdict.INVALID if driver.name == ORACLE else Verdict.DRIVER
                    return Outcome(verdict, f"{driver.name}: {error}")
        return Outcome(Verdict.PASS)
