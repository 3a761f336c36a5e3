import os
from threading import Event

import pytest

from gametree.processes import ChildProcess

SLEEP = ["-c", "import time; time.sleep(60)"]
ECHO = """
from gametree.processes import connect_to_parent
parent = connect_to_parent()
while (message := parent.receive()) != b"quit":
    print("this must not reach the pipe", flush=True)
    parent.send(message.upper())
import os; os._exit(0)
"""


def test_a_child_has_its_own_folder_environment_and_exit_status(tmp_path):
    code = "import os; open('made', 'w').close(); raise SystemExit(int(os.environ['STATUS']))"
    child = ChildProcess(["-c", code], folder=tmp_path, environment=os.environ | {"STATUS": "7"})
    assert child.wait(60, Event()) == 7
    assert (tmp_path / "made").exists()


def test_waiting_ends_at_the_time_limit_or_when_cancelled_and_stop_kills():
    child, cancelled = ChildProcess(SLEEP), Event()
    assert child.wait(0.05, cancelled) is None
    cancelled.set()
    assert child.wait(60, cancelled) is None
    assert not child.stopped
    child.stop()
    child.stop()
    assert child.stopped
    assert child.wait(0, cancelled) not in (None, 0)


def test_messages_arrive_whatever_the_child_prints():
    child = ChildProcess(["-c", ECHO], connected=True)
    child.connection.send(b"one\r\ntwo")
    assert child.connection.receive(60) == b"ONE\r\nTWO"
    with pytest.raises(TimeoutError):
        child.connection.receive(0.05)
    child.connection.send(b"quit")
    assert child.connection.receive(60) is None
    child.stop()
