"""One worker, as the coordinator sees it."""

import asyncio
import itertools
import os
from collections.abc import Mapping
from contextlib import closing
from typing import Any

import distributed
import msgspec
from msgspec import structs

from grader._version import __version__
from grader.model.errors import describe_os_error
from grader.model.language import Language
from grader.model.messages import Message, msg
from grader.model.results import Result, Verdict
from grader.workers.backend import JudgeTask
from grader.workers.cluster.bundles import ProblemBundle, WorkerInfo, batches_of, pack, unpack
from grader.workers.cluster.pace import measure_pace, slowdown
from grader.workers.cluster.worker import handle_call, handle_task

_OPTIONS = ("run_all", "transcripts", "in_turns", "claim")


class RemoteWorker:
    """Sends one worker the problems that it lacks, and has it judge tasks."""

    def __init__(self, client: distributed.Client, address: str, about: Mapping[str, Any]) -> None:
        self._client, self._address = client, address
        self.name, self.capacity = address, 0
        self.unusable: Message | None = None  # why it takes no task at all
        try:
            info = msgspec.convert(about.get(WorkerInfo.KEY), WorkerInfo)
        except msgspec.ValidationError:
            self.unusable = msg("It was not started by 'grader worker'.")
        else:
            self.name, self.capacity = info.name, info.capacity
            if info.version != __version__:
                self.unusable = msg(
                    "It runs grader {theirs}, not {ours}. Install the same version on both.",
                    theirs=info.version,
                    ours=__version__,
                )
        self._id, self._numbers = os.urandom(8).hex(), itertools.count()
        self._one_at_a_time = asyncio.Lock()
        self._refusals: dict[Language | str, Message | None] = {}  # by language or problem key
        self._send_count = 0

    async def judge(self, task: JudgeTask, bundle: ProblemBundle) -> Result | Message:
        """Return the result, or why this worker cannot judge it. Raise if it does not answer."""
        answer = await self._judge(task, bundle, 1)
        if isinstance(answer, Message) or all(t.verdict is not Verdict.TLE for t in answer.tests):
            return answer
        # Measured now, since a machine that is hot or busy is slower than it was.
        factor = slowdown(await asyncio.to_thread(measure_pace), await self._ask("pace"))
        if factor == 1:
            return answer
        answer = await self._judge(task, bundle, factor)
        if isinstance(answer, Message):
            return answer
        note = msg(
            "The machine that judged it is slower than the teacher's, so it had {factor} times the "
            "time limit.",
            factor=factor,
        )
        return structs.replace(answer, notes=(*answer.notes, note))

    async def _judge(
        self, task: JudgeTask, bundle: ProblemBundle, factor: float
    ) -> Result | Message:
        key = f"{bundle.key} {self._id}"  # Another coordinator may be sending the same problem.
        while not (refusal := await self._refusal(task.submission.language, key, bundle)):
            send_count = self._send_count
            options = {name: getattr(task, name) for name in _OPTIONS}
            if answer := await self._run(pack(("judge", key, task.submission, options, factor))):
                return answer
            if send_count == self._send_count:  # Else another task has sent it again meanwhile.
                self._refusals.pop(key, None)
        return refusal

    async def _refusal(self, language: Language, key: str, bundle: ProblemBundle) -> Message | None:
        """Check the language and send the problem, once each. Return why either failed, if so."""
        known = self._refusals
        if language not in known:
            async with self._one_at_a_time:
                if language not in known:
                    known[language] = await self._ask("try_language", language)
        if not known[language] and key not in known:
            async with self._one_at_a_time:
                if key not in known:
                    if refusal := await self._send(key, bundle):
                        await self._ask("drop_problem", key)
                    known[key] = refusal
                    self._send_count += 1
        return known[language] or known[key]

    async def _send(self, key: str, bundle: ProblemBundle) -> Message | None:
        missing = await self._ask("open_problem", key, bundle.packed)
        if isinstance(missing, Message):
            return missing
        with closing(batches_of({each: bundle.paths[each] for each in missing})) as batches:
            while True:
                try:
                    batch = next(batches, None)
                except OSError as error:
                    return describe_os_error(error)
                if batch is None:
                    break
                if isinstance(fault := await self._ask("receive", key, batch), Message):
                    return fault
                if fault:
                    return msg(
                        "{path} changed during the run. Run the command again.",
                        path=bundle.paths[fault],
                    )
        refusal: Message | None = await self._ask("complete_problem", key)
        return refusal

    async def _ask(self, *request: object) -> Any:
        answers = await self._client.run(handle_call, pack(request), workers=[self._address])
        return unpack(answers[self._address])

    async def _run(self, request: bytes) -> Result | Message | None:
        future = self._client.submit(
            handle_task,
            request,
            key=(f"judge-{self._id}", next(self._numbers)),
            workers=[self._address],
        )
        try:
            answer: Result | Message | None = unpack(await future)
        finally:
            future.release()
        return answer
