"""Grade jobs on a Dask cluster. Each worker keeps a pool of its own, and contains it itself."""

from concurrent.futures import Future
from uuid import uuid4

from reactkit.errors import CourseError
from reactkit.grading.job import Job, Result, Settings, code_version
from reactkit.grading.pool import LocalPool

try:
    from distributed import Client, Worker, WorkerPlugin, get_worker
except ModuleNotFoundError:
    raise CourseError("--dask needs the dask extra. In a clone: uv sync --extra dask") from None


class Grader(WorkerPlugin):
    """As a plugin, it also reaches workers that join or restart during the run."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.version = settings, code_version()

    def setup(self, worker: Worker) -> None:
        if code_version() != self.version:
            raise CourseError(f"The worker at {worker.address} has another version of reactkit.")
        self.pool = LocalPool(self.settings, worker.state.nthreads)

    def teardown(self, worker: Worker) -> None:
        if hasattr(self, "pool"):
            self.pool.close()


class DaskPool:
    def __init__(self, settings: Settings, address: str) -> None:
        self._name = f"reactkit-{uuid4()}"
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise CourseError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._client.register_plugin(Grader(settings), name=self._name)
            levels = set(self._client.run(_containment, self._name).values())
            if not levels:
                raise CourseError(f"The Dask scheduler at {address} has no workers.")
        except BaseException:
            self.close()
            raise
        self.containment = "\nOn other workers: ".join(sorted(levels))
        self._executor = self._client.get_executor(pure=False)

    def submit(self, job: Job) -> Future[list[Result]]:
        future: Future[list[Result]] = self._executor.submit(_grade, self._name, Parcel(job))
        return future

    def close(self) -> None:
        with self._client:
            self._client.unregister_worker_plugin(self._name)


class Parcel:
    """Dask looks inside tuples and dataclasses for tasks to run. It leaves this alone."""

    def __init__(self, job: Job) -> None:
        self.job = job


def _pool(name: str, worker: Worker) -> LocalPool:
    plugin = worker.plugins[name]
    assert isinstance(plugin, Grader)
    return plugin.pool


def _containment(name: str, dask_worker: Worker) -> str:
    return _pool(name, dask_worker).containment


def _grade(name: str, parcel: Parcel) -> list[Result]:
    return _pool(name, get_worker()).submit(parcel.job).result()
