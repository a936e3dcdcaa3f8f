"""A temporary PostgreSQL server on loopback that can be stopped and started."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from aiohttp.test_utils import unused_port


class PostgresServer:
    """Initializes and starts a cluster in a temporary directory."""

    def __init__(self, bin_directory: str, sync_delay_ms: int = 0) -> None:
        """Use the programs in `bin_directory`. Each sync of the WAL takes `sync_delay_ms` more."""
        self._bin_directory = Path(bin_directory)
        self._directory = tempfile.mkdtemp(prefix="singularity-postgres-")
        # PostgreSQL does not run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._directory, self._user)
        self._port = unused_port()
        self._database_count = 0
        # `commit_delay` sleeps before each sync with the WAL's write lock held, as a slow disk
        # would. -F disables syncs, which matter only if the whole machine crashes.
        self._sync_options = (
            f"-c commit_delay={1000 * sync_delay_ms} -c commit_siblings=0"
            if sync_delay_ms
            else "-F"
        )
        self._run_program(
            "initdb", "--auth=trust", "--username=tester", "--encoding=UTF8", "--no-sync"
        )
        self._run_pg_ctl("start")

    def remove_cluster(self) -> None:
        """Stop the server and delete its directory."""
        try:
            self._run_pg_ctl("stop", "--mode=immediate")
        finally:
            shutil.rmtree(self._directory)

    def create_database(self) -> str:
        """Create an empty database and return its URL."""
        self._database_count += 1
        name = f"test{self._database_count}"
        self._run_program(
            "createdb", "-h", "127.0.0.1", "-p", str(self._port), "-U", "tester", name
        )
        return f"postgresql://tester@127.0.0.1:{self._port}/{name}?sslmode=disable"

    async def simulate_crash(self) -> None:
        """Stop the server without a clean shutdown."""
        await asyncio.to_thread(self._run_pg_ctl, "stop", "--mode=immediate")

    async def start_server(self) -> None:
        """Start the server and wait until it accepts connections."""
        await asyncio.to_thread(self._run_pg_ctl, "start")

    def _run_pg_ctl(self, *arguments: str) -> None:
        options = f"{self._sync_options} -h 127.0.0.1 -p {self._port} -k {self._directory}"
        self._run_program("pg_ctl", "--wait", "--log=server.log", "-o", options, *arguments)

    def _run_program(self, program: str, *arguments: str) -> None:
        subprocess.run(
            [self._bin_directory / program, *arguments],
            env={"PGDATA": f"{self._directory}/data", "PATH": os.defpath},
            cwd=self._directory,
            user=self._user,
            stdout=subprocess.DEVNULL,
            check=True,
        )
