"""The pages' kernels: one for each open page, and a spare one that has its imports done."""

import asyncio
from datetime import UTC, datetime
from typing import Any

from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from jupyter_server.utils import ApiPath

_WARM_UP = "from stylo_lab.workbench.widgets.warming import warm_up; warm_up()"
_HEAD_START_SECONDS = 1.5  # that a new page has the processor for, before the next spare kernel starts


class KernelsWithSpare(AsyncMappingKernelManager):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._spare: asyncio.Task[str] | None = None
        self._handed_out: set[str] = set()

    def prepare_spare(self) -> None:
        if self._spare is None:
            self._spare = asyncio.ensure_future(self._start_and_warm_up())

    async def _start_and_warm_up(self) -> str:
        kernel_id = await super().start_kernel(kernel_name="python3", path=ApiPath(""))
        client: Any = self.get_kernel(kernel_id).client()
        client.start_channels()
        try:
            await client.wait_for_ready()
            await client.execute(_WARM_UP, silent=True, reply=True)
        finally:
            client.stop_channels()
        return kernel_id

    async def start_kernel(self, **_: Any) -> str:  # type: ignore[override]
        self.prepare_spare()
        spare: Any = self._spare
        self._spare = None
        kernel_id = await spare
        kernel: Any = self.get_kernel(kernel_id)
        kernel.last_activity = datetime.now(UTC)  # its time as a spare is no idleness
        self._handed_out.add(kernel_id)
        asyncio.get_running_loop().call_later(_HEAD_START_SECONDS, self.prepare_spare)
        return kernel_id

    async def cull_kernel_if_idle(self, kernel_id: str) -> None:
        if kernel_id in self._handed_out:
            await super().cull_kernel_if_idle(kernel_id)
