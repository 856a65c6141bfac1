"""Every route, event and tool of Annotask's and Octogent's APIs, with the fields that a reply must have.

A route is under `__annotask/api/`, or under `__annotask/` if it starts with a slash. Its status comes first,
unless that is 200. `a.b` is the field `b` of `a`, or of each item of `a`, which must then have some.
"""

TASK = "id type description status createdAt updatedAt"
MESSAGE = "id ts role content"
SPEC = "version initialized colors typography spacing borders"
EXCERPT = "file line excerpt_start_line excerpt_end_line excerpt imports excerpt_hash"
EXAMPLES = "name total_found examples.file examples.line examples.snippet truncated"
DATA_CONTEXT = "sources.kind sources.name"
DETAILS = "name kind file line resolved_by confidence body_excerpt"
ENDPOINTS = "endpoints.method endpoints.pattern endpoints.count endpoints.routes"
OPERATION = "schema_location schema_kind operation.method operation.path"
MATCH = "match.schema_location match.operation match.confidence"
CLASSIFICATION = "file line analyzer text.kind excerpt_hash"
CANDIDATES = "candidates.file candidates.line candidates.score searched_files capped"
INIT = "running steps agentLines"
TERMINAL = (
    "terminalId label state tentacleId tentacleName workspaceMode createdAt hasUserPrompt lifecycleState"
)
GIT = (
    "tentacleId workspaceMode branchName upstreamBranchName defaultBaseBranchName isDirty hasConflicts"
    " changedFiles aheadCount behindCount insertedLineCount deletedLineCount"
)
PULL = "tentacleId workspaceMode status number url title baseRef headRef isDraft mergeable mergeStateStatus"
TENTACLE = (
    "tentacleId displayName description status color octopus scope vaultFiles todoTotal todoDone todoItems"
    " suggestedSkills"
)
TODOS = "total done items.text items.done"
OBSERVED = "status fetchedAt source"
SETUP = (
    "isFirstRun shouldShowSetupCard hasAnyTentacles tentacleCount steps.id steps.title steps.description"
    " steps.statusText steps.complete steps.required steps.actionLabel steps.guidance steps.command"
)
MONITOR = "providerId queryTerms refreshPolicy.maxPosts providers.x.credentials.isConfigured"
FEED = (
    "providerId queryTerms refreshPolicy lastFetchedAt staleAfter isStale lastError usage posts.source"
    " posts.id"
    " posts.text posts.author posts.createdAt posts.likeCount posts.permalink posts.matchedQueryTerm"
)
SUMMARY = (
    "sessionId tentacleId startedAt endedAt lastEventAt eventCount turnCount userTurnCount assistantTurnCount"
    " firstUserTurnPreview lastUserTurnPreview lastAssistantTurnPreview"
)
CONVERSATION = f"{SUMMARY} events turns.turnId turns.role turns.content turns.startedAt turns.endedAt"

ROUTES = {
    "core": {
        "GET status": "status tool sessionReset persistence.state",
        "GET report": "version changes",
        "GET config": SPEC,
        "GET design-spec": SPEC,
        "GET performance": "url route timestamp vitals.name",
        "POST performance": "ok",
        "GET system-prompt": "prompt taskType",
        "GET style-guide": "content exists",
        "GET read-file": "content path",
        "DELETE session-reset": "ok",
        "GET ui-state": "terminalCompletionSound",
        "PATCH ui-state": "terminalCompletionSound",
    },
    "tasks": {
        "GET tasks": "version tasks.id tasks.status",
        "POST tasks": TASK,
        "GET tasks/{}": TASK,
        "PATCH tasks/{}": TASK,
        "DELETE tasks/{}": "deleted",
        "POST screenshots": "filename",
        "GET /screenshots/{}": "",
        "GET tasks/{}/interaction-history": "current_route navigation_path recent_actions",
        "POST tasks/{}/interaction-history": "ok",
        "GET tasks/{}/rendered-html": "task_id rendered source",
        "POST tasks/{}/rendered-html": "ok",
        "GET tasks/{}/messages": "taskId messages.id",
        "POST tasks/{}/messages": MESSAGE,
        "PATCH tasks/{}/messages/{}": MESSAGE,
        "GET usage": "totals.inputTokens totals.turns byScope.task byProvider firstAt lastAt",
        "GET usage/recent": "entries.ts entries.scope entries.inputTokens entries.outputTokens",
    },
    "code": {
        "GET components": "libraries.name libraries.version libraries.components.props scannedAt",
        "GET component-usage": "usage.Button imports scannedAt",
        "GET component-examples/{}": EXAMPLES,
        "GET project-components": "library.name library.components.name scannedAt",
        "GET workspace": "root isWorkspace packages currentDir",
        "GET code-context/{}": EXCERPT,
        "GET source-excerpt": EXCERPT,
        "GET data-context/{}": DATA_CONTEXT,
        "GET data-context/probe": "hasData primaryKind primaryName",
        "GET data-context/resolve": DATA_CONTEXT,
        "GET data-context/element": DATA_CONTEXT,
        "GET data-sources": (
            "libraries project_entries.kind project_entries.used_count runtime_endpoints scannedAt"
        ),
        "GET data-source-examples/{}": EXAMPLES,
        "GET data-source-details/{}": DETAILS,
        "GET data-source-bindings/{}": (
            "source_name sites.file sites.line sites.tainted_symbols prop_edges partial"
        ),
        "GET data-source-shape": "shape_source",
        "GET binding-classify": CLASSIFICATION,
        "GET resolve-fingerprint": CANDIDATES,
        "GET runtime-endpoints": ENDPOINTS,
        "POST runtime-endpoints": "ok ingested",
        "DELETE runtime-endpoints": "ok",
        "GET api-schemas": "schemas.kind schemas.location schemas.operations.path scannedAt",
        "GET api-operation": OPERATION,
        "GET resolve-endpoint": MATCH,
    },
    "wireframe": {
        "GET wireframe": "version updatedAt routes.route",
        "PUT wireframe": "version updatedAt routes.route",
        "POST wireframe-snapshots": "filename",
        "GET /wireframe-snapshots/{}": "",
        "DELETE wireframe-snapshots/{}": "deleted",
        "GET design-session": "version sessionId startedAt updatedAt entries",
        "PUT design-session": "rev entries.id",
        "DELETE design-session": "revertedFiles failedFiles removedInstances",
        "POST design-session/apply": "taskId batchId entryIds instanceIds undoCoverage",
        "POST design-session/undo-batch": "reverted skipped",
        "POST design-session/detach-file": "files batches",
        "GET design-session/snapshots": "files batches.id",
    },
    "agents": {
        "GET agent-configs": "agents.designer.projectDirections",
        "PATCH agent-configs/{}": "agents.designer.projectDirections",
        "POST agent/spawn": "",
        "DELETE agent/spawn/{}": "ok",
        "GET agent/detect": (
            "claude-local.found codex-local opencode-local copilot-local openrouter.hasEnv ts"
        ),
        "GET agent/models": "cli models.id models.label models.source discovered cachedAt",
        "GET tasks/{}/messages/stream": "",
    },
    "init": {
        "GET init/state": f"{INIT} steps.id steps.label steps.status",
        "GET init/scan-targets": "designSpec.exists designSpec.mtime agentConfigs.exists",
        "POST init/start": INIT,
        "POST init/cancel": INIT,
        "POST init/skip": INIT,
        "POST init/commit": f"{INIT} committedAt",
    },
    "terminals": {
        "GET terminal-snapshots": TERMINAL,
        "POST terminals": f"201 {TERMINAL}",
        "POST terminals/prune": "prunedTerminalIds",
        "PATCH terminals/{}": TERMINAL,
        "DELETE terminals/{}": "204",
        "POST terminals/{}/stop": TERMINAL,
        "POST terminals/{}/kill": TERMINAL,
        "GET channels/{}/messages": "terminalId messages.messageId",
        "POST channels/{}/messages": "201 messageId fromTerminalId toTerminalId content timestamp delivered",
        "POST hooks/{}": "ok",
    },
    "git": {
        "GET tentacles/{}/git/status": GIT,
        "POST tentacles/{}/git/commit": GIT,
        "POST tentacles/{}/git/push": GIT,
        "POST tentacles/{}/git/sync": GIT,
        "GET tentacles/{}/git/pr": PULL,
        "POST tentacles/{}/git/pr": PULL,
        "POST tentacles/{}/git/pr/merge": PULL,
    },
    "deck": {
        "GET deck/skills": "name description source",
        "GET deck/tentacles": TENTACLE,
        "POST deck/tentacles": f"201 {TENTACLE}",
        "DELETE deck/tentacles/{}": "204",
        "PATCH deck/tentacles/{}/skills": TENTACLE,
        "POST deck/tentacles/{}/todo": f"201 {TODOS}",
        "PATCH deck/tentacles/{}/todo/toggle": TODOS,
        "PATCH deck/tentacles/{}/todo/edit": TODOS,
        "POST deck/tentacles/{}/todo/delete": TODOS,
        "POST deck/tentacles/{}/todo/solve": "201 terminalId tentacleId itemIndex workspaceMode",
        "GET deck/tentacles/{}/files/{}": "",
        "POST deck/tentacles/{}/swarm": (
            "201 tentacleId parentTerminalId workers.terminalId workers.todoIndex"
        ),
    },
    "prompts": {
        "GET prompts": "prompts.name prompts.source",
        "POST prompts": "201 name source",
        "GET prompts/{}": "name source content",
        "PUT prompts/{}": "name source content",
        "DELETE prompts/{}": "204",
    },
    "telemetry": {
        "POST code-intel/events": "ok",
        "GET code-intel/events": "events.ts events.sessionId events.tool events.file",
        "GET codex/usage": OBSERVED,
        "GET claude/usage": OBSERVED,
        "GET claude/usage/cli": OBSERVED,
        "GET claude/usage/oauth": f"{OBSERVED} message",
        "GET github/summary": f"{OBSERVED} commitsPerDay.date commitsPerDay.count recentCommits.shortHash",
        "GET analytics/usage-heatmap": (
            "projects models days.date days.totalTokens days.sessions days.projects.key days.models.tokens"
        ),
    },
    "setup": {"GET setup": SETUP, "POST setup/steps/{}": SETUP},
    "monitor": {
        "GET monitor/config": MONITOR,
        "PATCH monitor/config": MONITOR,
        "GET monitor/feed": FEED,
        "POST monitor/refresh": FEED,
    },
    "conversations": {
        "GET conversations": SUMMARY,
        "DELETE conversations": "204",
        "GET conversations/search": (
            "query hits.sessionId hits.turnId hits.role hits.snippet hits.turnStartedAt"
        ),
        "GET conversations/{}": CONVERSATION,
        "DELETE conversations/{}": "204",
        "GET conversations/{}/export": CONVERSATION,
    },
}

HOOKS = ("session-start", "user-prompt-submit", "pre-tool-use", "notification", "stop")
SETUP_STEPS = (
    *("initialize-workspace", "ensure-gitignore", "check-claude", "check-git", "check-curl"),
    "create-tentacles",
)

# Of each route that stays open: what the server sends, and what it takes.
EVENTS = {
    "GET /ws": (
        "report:updated report:current changes:cleared tasks:updated designspec:updated components:updated"
        " init:progress runtime-endpoints:updated wireframe:updated session:updated",
        "report:updated changes:cleared get:report",
    ),
    "GET terminals/{}/ws": ("history state output rename activity", "input resize"),
    "GET terminal-events/ws": (
        "terminal-created terminal-updated terminal-deleted terminal-state-changed",
        "",
    ),
    "POST agent/spawn": ("run stdout stderr exit", ""),
    "GET tasks/{}/messages/stream": ("message", ""),
}

# Each name has the prefix `annotask_`.
TOOLS = {
    "get_tasks": "version total count tasks.id tasks.status",
    "get_task": "id type description status",
    "update_task": "id type description status",
    "create_task": "id type description status",
    "delete_task": "deleted",
    "get_design_spec": "version counts.colors hasBreakpoints",
    "get_components": "libraries.name libraries.total libraries.components.propCount",
    "get_component": "name library version props.name",
    "get_screenshot": "",
    "get_code_context": EXCERPT,
    "get_component_examples": EXAMPLES,
    "get_data_context": DATA_CONTEXT,
    "get_interaction_history": "current_route navigation_path",
    "get_rendered_html": "task_id rendered source",
    "get_data_sources": "project_entries.kind project_entries.name scannedAt",
    "get_runtime_endpoints": ENDPOINTS,
    "get_api_schemas": "schemas.kind schemas.location schemas.operation_count",
    "get_api_operation": OPERATION,
    "resolve_endpoint": MATCH,
    "get_data_source_examples": EXAMPLES,
    "get_data_source_details": DETAILS,
    "get_source_excerpt": EXCERPT,
    "get_binding_classification": CLASSIFICATION,
    "get_playbook": "task_type file content",
    "get_agent_directions": "persona_id projectDirections",
    "conversation_read": "task_id count messages.id",
    "conversation_post": MESSAGE,
    "conversation_subscribe": "task_id count messages.id",
    "get_data_source_shape": "shape_source",
    "resolve_fingerprint": CANDIDATES,
}
