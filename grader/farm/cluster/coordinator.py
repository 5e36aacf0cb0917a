"""The cluster as `Judges`: a client of the scheduler, and the scheduler too if there is none."""

import asyncio
import shlex
import time
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from functools import partial

import distributed

from grader.farm.cluster.address import Address, host_to_listen_on, knock
from grader.farm.cluster.dispatch import Dispatch, Ticket
from grader.farm.cluster.member import Member
from grader.farm.cluster.nodes import Scheduler, greet, in_background, security_for
from grader.farm.tasks import Judges, Outcome, Task
from grader.model.errors import InputError, JudgeError
from grader.model.messages import Message, msg
from grader.model.progress import Progress

_ROLL_CALL_S = 0.25
_SILENCE_S = 30
_QUIET_WAIT_S = 1.5  # A worker that is already running joins sooner than this.


class _ClusterJudges:
    def __init__(self, address: Address, progress: Progress) -> None:
        self._address, self._progress = address, progress
        self._dispatch = Dispatch(progress.warn)
        self._open: set[Future[Outcome]] = set()
        self._ended: Message | None = None
        self.started: Future[None] = Future()

    @property
    def capacity(self) -> int:
        """Never 0: a caller with nothing in hand would think that it had finished."""
        return max(self._dispatch.capacity, 1)

    def submit(self, task: Task) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        self._open.add(future)
        future.add_done_callback(self._open.discard)
        if self._ended:
            self._end(self._ended)
        else:
            with suppress(RuntimeError):  # It ended just now, and failed this future too.
                self._loop.call_soon_threadsafe(self._dispatch.add, Ticket(task, future))
        return future

    async def run(self) -> None:
        self._loop = asyncio.get_running_loop()
        async with _client_of(self._address) as client:
            self.started.set_result(None)
            try:
                await self._watch(client)
            except Exception as error:
                self._end(msg("grader itself failed: {error}", error=repr(error)))
            finally:
                self._dispatch.stop()
                self._end(
                    msg(
                        "The connection to the scheduler at {address} has ended. "
                        "Check it, and run the command again.",
                        address=self._address,
                    )
                )

    async def _watch(self, client: distributed.Client) -> None:
        """Until the scheduler is lost."""
        stream, attended, told = client.scheduler_comm, time.monotonic(), False
        while client.scheduler_comm is stream:  # After a reconnection, Dask's tasks are gone.
            try:
                async with asyncio.timeout(_SILENCE_S):
                    workers = (await client.scheduler.identity(n_workers=-1))["workers"]
            except OSError:
                return
            self._dispatch.roll_call(
                {at: partial(Member, client, at, facts) for at, facts in workers.items()}
            )
            if not self._dispatch.deserted:
                attended, told = time.monotonic(), False
            elif not told and time.monotonic() - attended > _QUIET_WAIT_S:
                told = True
                self._progress.warn(_how_to_join(self._address))
            await asyncio.sleep(_ROLL_CALL_S)

    def _end(self, why: Message) -> None:
        self._ended = self._ended or why
        for future in self._open.copy():
            with suppress(InvalidStateError):
                future.set_exception(JudgeError(self._ended))


@contextmanager
def coordinating(address: Address, progress: Progress) -> Iterator[Judges]:
    judges = _ClusterJudges(address, progress)
    with in_background(judges.run()) as ended:
        if judges.started not in wait([judges.started, ended], None, FIRST_COMPLETED).done:
            ended.result()
        yield judges


@asynccontextmanager
async def _client_of(address: Address) -> AsyncIterator[distributed.Client]:
    async with AsyncExitStack() as stack:
        if await asyncio.to_thread(knock, address):
            await greet(address)
        else:
            stack.push_async_callback((await _own_scheduler(address)).close)
        client = distributed.Client(
            address.url, security=security_for(address), asynchronous=True, set_as_default=False
        )
        stack.push_async_callback(client.close)
        yield await client


async def _own_scheduler(address: Address) -> Scheduler:
    if (host := host_to_listen_on(address)) is None:
        raise InputError(
            msg(
                "No scheduler answers at {address}. Start one there, or name this machine.",
                address=address,
            )
        )
    scheduler = Scheduler(
        host=f"[{host}]" if ":" in host else host,
        port=address.port,
        protocol=address.protocol,
        security=security_for(address),
        dashboard=False,
    )
    try:
        await scheduler
    except (OSError, RuntimeError) as error:
        raise InputError(
            msg(
                "A scheduler cannot start at {address} ({error}). Choose another port.",
                address=address,
                error=error.__cause__ or error,
            )
        ) from None
    return scheduler


def _how_to_join(address: Address) -> Message:
    command = f"grader worker {shlex.quote(str(address))}" + " --keys DIR" * bool(address.keys)
    return msg("Waiting for a worker. On each machine, run: {command}", command=command)
