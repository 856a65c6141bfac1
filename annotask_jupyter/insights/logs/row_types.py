"""The types of row that each CLI is known to write. A row of another type is skipped and counted."""

CLAUDE_ROWS = frozenset(
    {
        *("user", "assistant", "system", "attachment", "summary", "progress", "queue-operation", "mode"),
        *("permission-mode", "last-prompt", "cost-state", "tools-used", "atis-latch", "ai-title"),
        *("file-history-snapshot", "file-history-delta", "custom-title", "agent-name", "tag", "pr-link"),
        *("api-request", "api-request-route", "api-request-shape", "api-request-blob"),
    }
)
CODEX_ROWS = frozenset(
    {
        *("session_meta", "event_msg", "response_item", "turn_context", "world_state", "compacted"),
        "token_usage_record",
    }
)
