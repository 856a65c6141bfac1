import hashlib
import json
import re
import subprocess
from types import SimpleNamespace

import psutil
import pytest
from websockets.exceptions import ConnectionClosedOK, InvalidStatus

from annotask_jupyter.terminals import records
from annotask_jupyter.terminals.scrollback import MAX_CHARACTERS, Scrollback
from tests.support.projects import Desk
from tests.support.server import JupyterServer, failure, wait_for
from tests.terminals.client import Screen, new_shell, open_socket, snapshot


def is_gone(pid):
    return records.identify(pid) is None


def background(screen, command):
    screen.run(f"{command} & echo pid=$!")
    return int(re.findall(r"pid=(\d+)", screen.text)[-1])


def test_a_terminal_from_its_making_to_its_deletion(site):
    with open_socket(site, "terminal-events/ws") as events:
        shell = new_shell(site, terminalId="été 1")
        assert new_shell(site, terminalId=shell) == "terminal-1"
        assert snapshot(site, shell)["lifecycleState"] == "registered"
        with Screen(site, shell) as first:
            first.send(type="resize", cols=5, rows=50)
            first.run('stty size; echo "$PWD/$OCTOGENT_SESSION_ID/$TERM"')
            assert "50 20" in first.text
            assert f"{site.desk.root}/été 1/xterm-256color" in first.text
            with Screen(site, shell) as second:
                assert [second.take()["type"], second.take()["type"]] == ["history", "state"]
                assert "50 20" in second.text
                second.socket.send("echo not-$((1+1))-json\r")
                first.expect("not-2-json")
                assert site.user.patch(f"terminals/{shell}", json={"name": " Mine "}).is_success
                while (frame := second.take())["type"] != "rename":
                    pass
                assert frame["tentacleName"] == "Mine"
        assert site.user.delete(f"terminals/{shell}").status_code == 204
        assert site.user.delete(f"terminals/{shell}").status_code == 204
        heard = []
        while "terminal-deleted" not in heard:
            heard.append(json.loads(events.recv(timeout=60))["type"])
    assert heard[:3] == ["terminal-created", "terminal-created", "terminal-updated"]
    assert [one["terminalId"] for one in site.user.get("terminal-snapshots").json()] == ["terminal-1"]


def test_the_last_output_is_seen_and_coming_back_starts_nothing(site):
    shell = new_shell(site)
    with Screen(site, shell) as screen:
        screen.type("printf '\\303'; sleep 0.05; printf '\\251!'; seq 20000; exit 3\r")
        screen.expect("Exited with code 3")
        assert "é!1\r\n" in screen.text
        assert "\r\n20000\r\n" in screen.text
        with pytest.raises(ConnectionClosedOK):
            screen.take()
    ended = snapshot(site, shell)
    assert (ended["state"], ended["lifecycleReason"], ended["exitCode"]) == ("exited", "pty_exit", 3)
    with Screen(site, shell) as again:
        again.expect("20000")
    assert snapshot(site, shell) == ended
    assert failure(site.user.post(f"terminals/{shell}/input", json={"data": "x"}))[:2] == (409, "conflict")
    assert site.user.post(f"terminals/{shell}/resume").json()["lifecycleState"] == "running"
    assert site.user.post("terminals/prune").json() == {"prunedTerminalIds": []}
    site.user.post(f"terminals/{shell}/stop")
    assert site.user.post("terminals/prune").json() == {"prunedTerminalIds": [shell]}


def test_a_five_megabyte_paste_arrives_whole(site):
    paste = "é0123456\n" * 500_000
    with Screen(site, new_shell(site)) as screen:
        screen.type("stty raw -echo; echo re'ady'; head -c 5000000 | sha256sum\r")
        screen.expect("ready")
        screen.type(paste)
        screen.expect(hashlib.sha256(paste.encode()).hexdigest())


@pytest.mark.parametrize("action", ["stop", "kill"])
def test_stop_and_kill_reach_jobs_and_detached_children(site, action):
    shell = new_shell(site)
    with Screen(site, shell) as screen:
        job = background(screen, "env -i sleep 600")
        screen.run("setsid sh -c 'echo far=$$; exec sleep 600' & sleep 0.1")
        far = int(re.findall(r"far=(\d+)", screen.text)[-1])
        leader = snapshot(site, shell)["processId"]
        stopped = site.user.post(f"terminals/{shell}/{action}").json()
    assert (stopped["lifecycleState"], stopped["lifecycleReason"]) == ("stopped", f"operator_{action}")
    assert all(map(is_gone, (leader, job, far)))


def test_a_client_that_stops_reading_costs_no_memory_and_stalls_nobody(site):
    shell = new_shell(site)
    server = psutil.Process(site.server.process.pid)
    with Screen(site, shell, acks=1) as stuck, Screen(site, shell) as reader:
        reader.run("true")
        before, size = server.memory_info().rss, 0
        reader.type("head -c 60000000 /dev/zero | tr '\\0' x; echo; echo fin'ished'\r")
        while "finished" not in reader.text:
            reader.text, reader.frames = reader.text[-8:], []
            size += len(reader.take()["data"])
        assert size > 60_000_000
        assert server.memory_info().rss - before < 30_000_000
        while "finished" not in stuck.text[-2000:]:
            stuck.take()
            stuck.send(type="ack")
        assert sum(len(frame.get("data", "")) for frame in stuck.frames) < 6_000_000


def test_output_can_be_read_on_from_a_position(site):
    shell = new_shell(site)
    site.user.post(f"terminals/{shell}/input", json={"data": "printf '\\033[31mr%s\\033[0m\\n' ed\r"})
    text, query = "", {"project": site.name, "wait": 10}
    while "\x1b[31mred\x1b[0m" not in text:
        output = site.user.get(f"terminals/{shell}/output", params=query).json()
        assert output["isWhole"]
        text, query = text + output["data"], query | {"since": output["end"], "start": output["start"]}
    query = {"project": site.name, "plain": True}
    assert "red" in site.user.get(f"terminals/{shell}/output", params=query).json()["data"].split("\n")


@pytest.mark.parametrize("name", ["../x", "-rf", "a\nb", "a/b", ".git", "", "x" * 300])
def test_unsafe_names_are_refused(common_site, name):
    for field in ("terminalId", "tentacleId", "worktreeId"):
        status, _, message = failure(common_site.user.post("terminals", json={field: name}))
        assert (status, message.partition(":")[0]) == (400, field)


def test_what_is_refused(site):
    parent = new_shell(site)
    for _ in range(9):
        new_shell(site, parentTerminalId=parent)
    post = lambda **fields: failure(site.user.post("terminals", json={"agentProvider": "shell"} | fields))  # noqa: E731
    assert post(parentTerminalId=parent)[:2] == (400, "too_many_terminals")
    assert post(parentTerminalId="nobody")[0] == 404
    assert "a shell would run it" in post(initialPrompt="Remove the old files")[2]
    assert post(name="x" * 2**20)[0] == 413
    for path, token, options, status in [
        (f"terminals/{parent}/ws", site.key, {}, 403),
        ("terminal-events/ws", site.key, {}, 403),
        (f"terminals/{parent}/ws", None, {"origin": "http://localhost:5000"}, 403),
        ("terminals/nobody/ws", None, {}, 404),
    ]:
        with pytest.raises(InvalidStatus, match=str(status)):
            open_socket(site, path, token, options)
    site.user.delete(f"terminals/{parent}")
    assert site.user.get("terminal-snapshots").json() == []


def test_after_a_crash_terminals_are_stale_and_a_reused_pid_is_left_alone(root, monkeypatch):
    monkeypatch.setenv("OCTOGENT_MAX_TERMINAL_SESSIONS", "2")
    with JupyterServer(root) as server:
        site = SimpleNamespace(server=server, user=server.user, name="")
        orphan, missing = new_shell(site), new_shell(site)
        with Screen(site, orphan) as one, Screen(site, missing) as other:
            one.type("trap '' HUP; echo de'af'; exec sleep 600\r")
            one.expect("deaf")
            other.run("true")
            assert "Stop one" in failure(server.user.post("terminals", json={"agentProvider": "shell"}))[2]
            pids = [snapshot(site, one)["processId"] for one in (orphan, missing)]
            server.process.kill()
            server.process.wait()
    wait_for(lambda: is_gone(pids[1]))
    desk = Desk(root)
    with JupyterServer(root) as server, subprocess.Popen(["cat"], stdin=subprocess.PIPE) as stranger:
        site = SimpleNamespace(server=server, user=server.user, name="")
        leader = records.get(desk.project, missing).leader
        reused = leader.model_copy(update={"pid": stranger.pid, "created": leader.created - 60})
        records.update(desk.project, missing, {"leader": reused})
        reasons = [
            (one["state"], one["lifecycleReason"]) for one in server.user.get("terminal-snapshots").json()
        ]
        assert reasons == [("stale", "orphaned_process"), ("stale", "missing_process")]
        for one in (orphan, missing):
            assert server.user.post(f"terminals/{one}/kill").json()["state"] == "stopped"
        assert is_gone(pids[0])
        assert stranger.poll() is None
        resumed = server.user.post(f"terminals/{missing}/resume").json()["processId"]
    assert is_gone(resumed)
    assert records.get(desk.project, missing).lifecycleReason == "session_close"
    desk.close()


def test_a_replay_keeps_the_modes_and_starts_outside_a_sequence():
    scrollback = Scrollback()
    for piece in ("\x1b[?20", "04;25h\x1b[?25l", *["\x1b[38;5;200mword" * 1000] * 100):
        scrollback.add(piece)
    replay = scrollback.replay()
    assert replay.startswith("\x1b[?2004h\x1b[?25l\x1b[38;5;200mword")
    assert MAX_CHARACTERS - 100 < len(replay) < MAX_CHARACTERS + 100
