"""Runs in the sandbox, which has no listening sockets. Connects a Manager() by pipes.

A process can open the pipes of another in the same run through /proc. A client makes two, and
writes their numbers to the manager's own pipe, whose path is the manager's address.
"""

import errno
import os
import select
import struct
import time
from multiprocessing import connection, managers

_REQUEST = struct.Struct("3i")  # A process, the pipe to read and the pipe to write.


class _TwoPipes(connection.Connection):
    def __init__(self, reading, writing):
        super().__init__(reading)
        self._writer = connection.Connection(writing, readable=False)

    def _send_bytes(self, data):
        self._writer.send_bytes(data)

    def close(self):
        self._writer.close()
        super().close()


class _PipeListener:
    def __init__(self):
        self._requests, self._kept_open = os.pipe()
        self.address = f"/proc/{os.getpid()}/fd/{self._kept_open}"

    def accept(self):
        pid, reading, writing = _REQUEST.unpack(os.read(self._requests, _REQUEST.size))
        reading = _open_when_possible(f"/proc/{pid}/fd/{reading}", os.O_RDONLY)
        try:
            return _TwoPipes(reading, _open_when_possible(f"/proc/{pid}/fd/{writing}", os.O_WRONLY))
        except OSError:
            os.close(reading)
            raise

    def close(self):
        os.close(self._requests)
        os.close(self._kept_open)


def _open_when_possible(path, flags):
    """Open a pipe. With no descriptor free, wait for another client to leave."""
    while True:
        try:
            return os.open(path, flags)
        except OSError as error:
            if error.errno != errno.EMFILE:
                raise
        time.sleep(0.01)


def _listen(address=None, **options):
    return _PipeListener() if address is None else connection.Listener(address, **options)


def _connect(address, authkey=None):
    if not str(address).startswith("/proc/"):
        return connection.Client(address, authkey=authkey)
    with open(address, "wb", buffering=0) as requests:
        (reading, their_writing), (their_reading, writing) = os.pipe(), os.pipe()
        pipes = _TwoPipes(reading, writing)
        try:
            requests.write(_REQUEST.pack(os.getpid(), their_reading, their_writing))
            # The manager speaks first, once it has opened both. If it ends, `requests` breaks.
            events = select.poll()
            events.register(reading, select.POLLIN)
            events.register(requests, 0)
            events.poll()
        finally:
            os.close(their_reading)
            os.close(their_writing)
    connection.answer_challenge(pipes, authkey)
    connection.deliver_challenge(pipes, authkey)
    return pipes


if os.path.isdir("/proc/self/fd"):
    managers.listener_client["pickle"] = (_listen, _connect)
