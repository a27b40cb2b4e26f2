"""Starts the MCP server that the arguments name, and prints what its start cost, as JSON. It needs Linux."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import IO

REST_SECONDS = 0.3
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


def send(pipe: IO[bytes], **message: object) -> None:
    pipe.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
    pipe.flush()


def megabytes(pid: int, figure: str) -> float:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status[figure].split()[0]) / 1024


def cpu_nanoseconds(pid: int) -> int:
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat"))


def measure(command: list[str]) -> dict[str, float]:
    began = time.perf_counter_ns()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        try:
            send(server.stdin, id=1, method="initialize", params=HELLO)
            server.stdout.readline()
            send(server.stdin, method="notifications/initialized")
            send(server.stdin, id=2, method="tools/list", params={})
            listed = server.stdout.readline()
            wall = time.perf_counter_ns() - began

            time.sleep(REST_SECONDS)
            return {
                "tools": len(json.loads(listed)["result"]["tools"]),
                "wall": wall,
                "cpu": cpu_nanoseconds(server.pid),
                "restMB": megabytes(server.pid, "VmRSS"),
                "peakMB": megabytes(server.pid, "VmHWM"),
            }
        finally:
            server.kill()


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1:])))
