"""A real IPython kernel, driven as a notebook drives it."""

import sys
from dataclasses import dataclass, field

from jupyter_client import KernelManager


@dataclass
class Cell:
    printed: str = ""
    error: str = ""
    # Each is one output's content, by MIME type, as a saved notebook would hold it.
    outputs: list = field(default_factory=list)
    # What the status line said, in order.
    statuses: list = field(default_factory=list)

    def shown(self, kind):
        return [each[kind] for each in self.outputs if kind in each]


class Kernel:
    """`launcher` goes before the kernel's command. It talks through files in `folder`."""

    def __init__(self, folder, launcher, environment):
        self.manager = KernelManager(transport="ipc", connection_file=str(folder / "kernel.json"))
        python = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        self.manager.kernel_spec.argv = [*map(str, launcher), *python]
        self.manager.start_kernel(cwd=str(folder), env=environment)
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(timeout=120)

    def run(self, code, interrupt_at=None):
        """The kernel is interrupted once the cell has printed `interrupt_at`."""
        cell = Cell()

        def take(message):
            nonlocal interrupt_at
            kind, content = message["msg_type"], message["content"]
            if kind == "stream":
                cell.printed += content["text"]
                if interrupt_at and interrupt_at in cell.printed:
                    interrupt_at = None
                    self.manager.interrupt_kernel()
            elif kind == "error":
                cell.error = "\n".join(content["traceback"])
            elif content.get("transient"):
                cell.statuses.append(content["data"]["text/plain"])
            elif "data" in content:
                cell.outputs.append(content["data"])

        self.client.execute_interactive(code, output_hook=take, stop_on_error=False, timeout=300)
        return cell

    def value(self, expression):
        cell = self.run(f"print({expression}, end='')")
        assert not cell.error, cell.error
        return cell.printed

    def stop(self):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)
