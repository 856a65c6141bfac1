"""Claude Code's and Codex's logs count the same however they arrive, and whatever lies between their rows."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotask_jupyter.insights.logs.claude import Claude
from annotask_jupyter.insights.logs.codex import Codex
from annotask_jupyter.insights.logs.reading import Bookmark, read
from annotask_jupyter.insights.logs.rows import combined
from tests.insights.agent_logs import codex_row, codex_usage, counted, encoded, said

KEYS, COUNTS = st.sampled_from("abc"), st.integers(1, 3)
ROWS = {
    Claude: st.builds(said, KEYS, COUNTS, text=st.sampled_from(["é😀", '"type":"user",' * 60])),
    Codex: st.one_of(
        st.builds(counted, COUNTS),
        KEYS.map(lambda key: codex_row("token_usage_record", response_id=key, usage=codex_usage(2))),
        KEYS.map(lambda key: codex_row("session_meta", id=key, cwd=key)),
        KEYS.map(lambda key: codex_row("turn_context", model=key)),
    ),
}
TIMES = ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2026-03-10T12:00:00", 5, None]
JUNK = st.one_of(
    st.binary(max_size=8).map(lambda data: data + b"\n"),
    st.sampled_from([b"[" * 5000 + b"\n", b'{"type":"assistant"}\n', b'{"type":"token_usage_record"}\n']),
    st.builds(said, KEYS, st.sampled_from([-1, 10**30, "1", 0.5, []])),
    st.builds(said, KEYS, at=st.sampled_from(TIMES)),
)


def messages(file, dialect, *stages):
    found, mark = {}, Bookmark(dialect())
    for data in stages:
        file.write_bytes(data)
        mark, news, replaces = read(str(file), mark)
        found = {} if replaces else found
        for message in news:
            found[message[0]] = combined(found.get(message[0], message), message)
    return found


@pytest.mark.parametrize("dialect", ROWS)
@given(st.data())
def test_a_log_with_junk_read_in_pieces_counts_as_the_clean_one(tmp_path_factory, dialect, data):
    file = tmp_path_factory.getbasetemp() / "laws.jsonl"
    pairs = data.draw(st.lists(st.tuples(ROWS[dialect], JUNK), min_size=1, max_size=6))
    mixed = encoded(*(row for pair in pairs for row in pair))
    cuts = sorted(data.draw(st.lists(st.integers(0, len(mixed)), max_size=4)))
    clean = messages(file, dialect, encoded(*(row for row, _ in pairs)))
    assert messages(file, dialect, *(mixed[:cut] for cut in cuts), mixed) == clean
    assert clean or dialect is Codex
