"""Replaying the log gives the writer's state, whatever was written, compacted or torn."""

from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.tasks import log
from annotask_jupyter.tasks.log import TaskLog

IDS = st.sampled_from(["a", "b", "c"])
TEXTS = st.text('a"}\\\n\r\0\u2028😀', max_size=8)
WRITES = st.one_of(
    st.builds(lambda name, text: {"task": {"id": name, "more": {"text": text}}}, IDS, TEXTS),
    st.builds(lambda name: {"remove": name}, IDS),
    st.builds(lambda text: {"document": {"note": text}}, TEXTS),
)
STEPS = st.lists(st.tuples(st.integers(0, 1), WRITES, st.sampled_from([b"", b'{"seq":9,"ta'])), min_size=3)


def tasks_of(one):
    return {name: entry.task() for name, entry in one.state.entries.items()}


def written(folder, steps):
    """Two writers take turns, and some die in the middle of a line. Gives what they were told is saved."""
    writers = [TaskLog(folder / "tasks.log") for _ in range(2)]
    writers[0].create()
    tasks, document = {}, {}
    for seq, (turn, write, torn) in enumerate(steps, 1):
        writers[turn].catch_up()
        writers[turn].append([{"seq": seq} | write])
        writers[turn].compact_if_due()
        with writers[turn].path.open("ab") as file:
            file.write(torn)
        tasks |= {write["task"]["id"]: write["task"]} if "task" in write else {}
        tasks.pop(write.get("remove"), None)
        document = write.get("document", document)
    return writers, tasks, document


@given(STEPS, st.sampled_from([0, 60, 10_000]))
def test_every_reader_has_what_was_written(tmp_path_factory, steps, history):
    with patch.object(log, "HISTORY_BYTES", history):
        writers, tasks, document = written(tmp_path_factory.mktemp("log"), steps)
    for reader in (*writers, TaskLog(writers[0].path)):
        reader.catch_up()
        assert list(tasks_of(reader).items()) == list(tasks.items())
        assert (reader.state.document, reader.state.seq) == (document, len(steps))


@pytest.mark.parametrize("junk", [b"\0", b"\xff", b"\n", b"[", b'"task":1,', b'"seq":"1",', b'"remove":[],'])
def test_a_changed_log_is_read_or_named_as_damaged(tmp_path, junk):
    writes = [{"task": {"id": "a"}}, {"remove": "a"}, {"document": {}}]
    (writer, _), *_ = written(tmp_path, [(0, write, b"") for write in writes])
    writer.catch_up()
    writer.append([{"checkpoint": "a", "at": 1}])
    data, codes = writer.path.read_bytes(), set()
    for place in range(len(data)):
        writer.path.write_bytes(data[:place] + junk + data[place:])
        try:
            TaskLog(writer.path).catch_up()
        except AnnotaskError as error:
            codes.add(error.code)
    assert codes == {"damaged_file"}
