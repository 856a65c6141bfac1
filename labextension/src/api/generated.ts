// Made by `make generate` from the operation registry. Do not edit.

export interface AboutFile {
  /** Only the last so many days. */
  days?: number | null;
  /** Relative to the project. */
  path: string;
  tasks?: number;
  pairs?: number;
}

export interface Acceptance {
  name: string;
  /** Tasks that were accepted, or sent back at least once. */
  judged: number;
  /** Those of them that were accepted as they were first handed in. */
  firstAttempt: number;
}

export interface AddPicture {
  /** A PNG as a base64 data URL. */
  data: string;
  task_id: string;
}

export interface AddRecheck {
  /** For a style, token or wireframe task, `gone` means that the page shows what was asked for. */
  state: "gone" | "still_there" | "unchecked";
  /** What was seen, or why nothing could be. */
  message: string;
  parts?: VerdictPart[];
  task_id: string;
  /** The round whose work the page was showing. */
  round: number;
  /** All that the check sees now, old or new. */
  found?: Sighting[];
}

export interface AddTodo {
  tentacle_id: string;
  text: string;
}

export interface AgentConfig {
  projectDirections?: string;
  providerId?: "claude-local" | "codex-local" | "opencode-local" | "copilot-local" | "anthropic" | "openai" | "openrouter" | "openai-compatible" | "paperclip" | null;
  model?: string | null;
  effort?: "auto" | "minimal" | "low" | "medium" | "high" | null;
}

export interface AgentConfigs {
  version?: number;
  agents?: Record<string, AgentConfig>;
}

/** One set of questions from the agent, with the reviewer's answers once there are any. */
export interface AgentFeedback {
  asked_at: number;
  message?: string | null;
  questions: Question[];
  answered_at?: number | null;
  answers?: Answer[] | null;
}

export interface AgentSettings {
  /** Null until the user has chosen one. */
  providerId?: "claude-local" | "codex-local" | "opencode-local" | "copilot-local" | "anthropic" | "openai" | "openrouter" | "openai-compatible" | "paperclip" | null;
  /** The model for each provider. One that is not listed uses its own default. */
  models?: Record<string, string>;
  effort?: "auto" | "minimal" | "low" | "medium" | "high";
  mode?: "plan" | "default" | "bypass";
  /** Run a task when the reviewer makes it, denies it or answers its question. */
  autoRun?: boolean;
  /** How many runs may share the folder. Above 1, their changes can no longer be told apart. */
  sideBySide?: number;
  idleSeconds?: number;
  totalSeconds?: number;
  /** A shell command, such as `pytest -q`, that runs after each round. */
  checkCommand?: string;
  checkSeconds?: number;
  /** How many times in a row a failed check goes back to the agent. */
  checkRetries?: number;
}

export interface AmbiguousComponent {
  ambiguous: true;
  message: string;
  candidates: ComponentCandidate[];
}

export interface AmbiguousOperation {
  ambiguous?: true;
  /** The first 20. */
  candidates: FoundOperation[];
}

export interface Anchor {
  taskId: string;
  file: string;
  line: number;
  state: "exact" | "moved" | "approximate" | "lost";
  /** For a notebook: the cell that the mark belongs beside. */
  cellId?: string | null;
}

export interface Anchors {
  anchors: Anchor[];
}

export interface Answer {
  id: string;
  value: string;
}

export interface ApiOperation {
  id?: string | null;
  /** An HTTP method, or `query`, `mutation`, `subscription` or `schema`. */
  method: string;
  path: string;
  summary?: string | null;
  deprecated?: boolean | null;
  file?: string | null;
  /** Where it is declared, if that is known. */
  line?: number | null;
  parameters?: ApiParameter[] | null;
  request_schema?: Record<string, unknown> | null;
  /** A JSON Schema. A `$ref` is left where a type contains itself, or where the size limit was reached. */
  response_schema?: Record<string, unknown> | null;
  /** The named types of the response. */
  schema_refs?: string[] | null;
  /** Whether the size limit was reached. */
  truncated?: boolean | null;
}

export interface ApiParameter {
  name: string;
  /** `path`, `query`, `header` or `cookie`. */
  place: string;
  required?: boolean;
  type?: string | null;
}

export interface ApiSchema {
  kind: "openapi" | "graphql" | "trpc" | "jsonschema";
  source: "file" | "dev-server";
  /** A path in the project, or an address of a running app. */
  location: string;
  origin?: string | null;
  title?: string | null;
  version?: string | null;
  /** Whether the API is defined in this project, and so can be changed here. */
  in_repo: boolean;
  operation_count: number;
  /** Empty without `detail`. */
  operations: ApiOperation[];
}

export interface ApiSchemas {
  schemas: ApiSchema[];
  /** The schemas that were left out, or read only in part. */
  problems?: SchemaProblem[];
  scannedAt: number;
}

export interface App {
  id: string;
  /** Null for an app that was already running, and that we only attached to. */
  command: string[] | null;
  /** The command's folder, relative to the project. */
  cwd: string;
  /** The app's own port, once it is known. */
  port: number | null;
  proxyPort: number;
  mfe?: string | null;
  /** Set for a copy that runs in this task's worktree. */
  taskId?: string | null;
  state: "starting" | "running" | "failed" | "exited";
  error?: string | null;
  /** What could not be stamped, and why. Lines from there are approximate. */
  notices?: string[];
  /** Set once the command has ended. Negative for a signal. */
  exitCode?: number | null;
  startedAt: number;
}

export interface AppId {
  app_id: string;
}

export interface AppList {
  apps: App[];
}

export interface AppLog {
  app: App;
  /** Standard output and standard error, without colour codes. */
  text: string;
  next: number;
  /** Whether output before `text` was dropped. */
  truncated: boolean;
}

export interface AppTraceback {
  /** The same for the same kind of exception from the same function. */
  key: string;
  message: string;
  /** The exceptions that led to it. */
  causes: string[];
  count: number;
  /** The path of the request that failed, if the log names it. */
  request: string | null;
  /** Of its latest time, innermost first. */
  calls: PlacedCall[];
}

export interface AppTracebacks {
  tracebacks: AppTraceback[];
  next: number;
  /** False for an app that we only attached to. */
  hasLog: boolean;
}

export interface AppliedBatch {
  taskId: string;
  batchId: string;
  entryIds: string[];
  instanceIds: string[];
  undoCoverage: "full";
}

export interface ApplySession {
  route: string;
  /** A picture of the sketch, from `screenshots.upload`. */
  screenshot?: string | null;
  /** The task's `viewport`. A sketch brings its own. */
  viewport?: Record<string, unknown> | null;
  /** The task's `visual`: which app shows the route, and how far it is scrolled. */
  visual?: Record<string, unknown> | null;
  /** Take just the route's sketch and placed components, or just the other entries. */
  only?: "sketch" | "edits" | null;
}

export interface AskTicket {
  app_id: string;
  /** The origin of the page that will frame the app. The bridge talks to that origin alone. */
  origin: string;
  /** Where in the app the ticket leads. */
  route?: string;
  mount?: "port" | "prefix";
}

export interface Assignment {
  /** The terminal is made when the worker's turn comes. */
  terminalId: string;
  /** Where the todo was when it was handed out. */
  todoIndex: number;
  todoText: string;
  taskId: string;
}

export interface AtLine {
  /** Relative to the project. */
  file: string;
  line?: number;
  /** For a notebook: the id of the cell that `line` counts in. */
  cell?: string | null;
}

/** The server sets it. */
export interface Author {
  role: "user" | "agent";
  /** The person's login name. A local server, whose one token has no owner, records none. */
  name?: string | null;
}

/** A cell as it was on disk when the tab last loaded, saved or synced. */
export interface BaseCell {
  /** The tab's own id for it. */
  id: string;
  type: string;
  source: string;
  /** If the user has run it since the last save. */
  run?: UnsavedRun | null;
  stableId?: string | null;
  /** A digest of its outputs. */
  outputs?: string | null;
  /** A digest of its metadata and attachments. */
  settings?: string | null;
}

export interface BatchFile {
  /** A file has diverged if it changed after the agent left it. */
  status: "clean" | "diverged";
  baseHash: string;
  lastAppliedHash: string;
}

export interface BatchRef {
  batchId: string;
}

export interface BindingGraph {
  source_name: string;
  sites: Site[];
  prop_edges: PropEdge[];
  /** The value may reach more than `sites`. `diagnostics` says where it was not followed. */
  partial: boolean;
  diagnostics?: Diagnostic[] | null;
}

export interface BlockAnchor {
  /** Empty when the source is not known. */
  file: string;
  line: number;
  component?: string | null;
  sourceTag?: string | null;
  tag?: string | null;
  cssClass?: string | null;
  role?: string | null;
  mfe?: string | null;
  fingerprint?: BlockFingerprint | null;
  fragmentUrl?: string | null;
  resolvedBy?: string | null;
  /** The start of its text as a person reads it. The fingerprint's runs on from one element to the next. */
  words?: string | null;
  lookalikes?: Lookalikes | null;
  /** The component tags that led to this element, innermost first. */
  used_at?: UsedAt[] | null;
}

export interface BlockComponent {
  tag: string;
  componentName?: string | null;
  library?: string | null;
  module?: string | null;
  props?: Record<string, unknown> | null;
  /** Stand-ins, used only for the picture. */
  previewProps?: Record<string, unknown> | null;
  mfe?: string | null;
  /** Where the project defines it. */
  sourceFile?: string | null;
  framework?: string | null;
}

export interface BlockFingerprint {
  selector?: string | null;
  textHead?: string | null;
  htmlHead?: string | null;
}

export interface BlockPicture {
  filename: string;
}

/** In CSS pixels, from the document's top left corner. */
export interface BlockRect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What a page shows of one block. */
export interface BlockSeen {
  /** Where it is, if just one element fits. For an added block, an element that has its text. */
  rect?: BlockRect | null;
  lookalikes: Lookalikes;
}

export interface BreakDownUsage {
  /** Only this many days, ending today. */
  days?: number | null;
  /** Where days begin, such as Europe/Paris. Default: this machine's zone. */
  timeZone?: string | null;
  /** List only this many tasks, those with the most tokens. */
  tasks?: number | null;
}

export interface Candidates {
  candidates: annotask_jupyter__codebase__fingerprint__Candidate[];
  searched_files: number;
  /** Whether the project was too large to search whole. */
  capped: boolean;
}

export interface CanvasViewport {
  width: number;
  height: number;
  docWidth: number;
  docHeight: number;
  scale: number;
}

export interface Catalog {
  version?: string;
  updatedAt?: number;
  /** The last seen first. */
  endpoints?: Endpoint[];
}

export interface CellChange {
  id: string;
  index: number;
  status: "added" | "removed" | "changed" | "moved";
  before: CellSide | null;
  after: CellSide | null;
  sourceChanged: boolean;
  outputsChanged: boolean;
  /** Its tags, attachments or other metadata. */
  settingsChanged: boolean;
  moved: boolean;
  stale: boolean;
  kept: boolean;
  /** The review was too large to hold them. Ask again with `cell`. */
  outputsOmitted?: boolean;
}

export interface CellFailure {
  id: string;
  index: number;
  traceback: string;
}

export interface CellRef {
  path: string;
  id: string;
  index: number;
  hash: string;
}

export interface CellSide {
  type: string;
  source: string;
  /** Only if they changed. Untrusted: sanitise them. */
  outputs?: Record<string, unknown>[] | null;
}

/** What was pinned in the notebook that is the task's `file`. Its `line` counts within the cell. */
export interface CellTarget {
  id: string;
  kind?: "cell" | "lines" | "markdown" | "region" | "table" | "point" | "widget" | "error";
  /** Where the cell was at the time, from 0. */
  index?: number | null;
  end_line?: number | null;
  /** Which of the cell's outputs, from 0. */
  output?: number | null;
  /** The selected or rendered text. */
  text?: string | null;
  /** `x`, `y`, `width` and `height`, as fractions of the picture. */
  region?: Record<string, unknown> | null;
  /** `row` (its label), `column` and `value`. A pin on a whole row or column has only that. */
  table?: Record<string, unknown> | null;
  /** `trace`, `trace_name`, `index`, `x` and `y`. */
  point?: Record<string, unknown> | null;
  /** `class_name` and `description`. The server then points `id` and `line` at the code that made it. */
  widget?: Record<string, unknown> | null;
  /** The cell that displays a widget, if another one made it. */
  shown_in?: string | null;
}

export interface CellText {
  id: string;
  index: number;
  type: string;
  /** Pass it as `expected_hash`, so that an edit is refused if the cell has changed. */
  hash: string;
  source: string;
  execution_count?: number | null;
  outputs?: Summary[];
  note?: string | null;
}

export interface ChangeMonitor {
  providerId?: "x";
  queryTerms?: string[] | null;
  refreshPolicy?: ChangeMonitorPolicy | null;
  /** Null forgets the token and the posts, which turns the monitor off. */
  credentials?: MonitorToken | null;
  /** Try a new token on one search of 10 posts, and save nothing if that fails. */
  validateCredentials?: boolean;
}

export interface ChangeMonitorPolicy {
  maxCacheAgeMs?: number | null;
  maxPosts?: number | null;
  searchWindowDays?: 1 | 3 | 7 | null;
  maxPagesPerTerm?: number | null;
}

export interface ChangeSettings {
  /** The fields to set. */
  changes: Record<string, unknown>;
}

export interface Channel {
  terminalId: string;
  /** Oldest first: all that wait, and the latest of those delivered. */
  messages: ChannelMessage[];
}

export interface ChannelMessage {
  messageId: string;
  /** `user` or `agent`, if no terminal sent it. */
  fromTerminalId: string;
  toTerminalId: string;
  content: string;
  timestamp: string;
  delivered?: boolean;
}

/** A run of the project's own check command. */
export interface Check {
  command: string;
  state: "waiting" | "running" | "passed" | "failed" | "timed_out" | "not_run" | "stopped";
  /** The task whose agent is at work. */
  waitsFor?: string | null;
  startedAt?: number | null;
  endedAt?: number | null;
  exitCode?: number | null;
  message?: string | null;
  /** Redacted, and without its middle if it was long. */
  output?: string;
  /** A digest of the project's files as the check left them. */
  files?: string | null;
  /** The first files that changed while it ran. They belong to no task. */
  changedMeanwhile?: string[];
  /** Whether it began on other files than the round had left. */
  laterEdits?: boolean;
  /** Whether the files have changed since it ended. Worked out for an open task's last round only. */
  changedSince?: boolean;
}

export interface Checked {
  check: Check | null;
}

/** What is left out comes from the task, its persona, then the settings. */
export interface Choices {
  providerId?: "claude-local" | "codex-local" | "opencode-local" | "copilot-local" | "anthropic" | "openai" | "openrouter" | "openai-compatible" | "paperclip" | null;
  model?: string | null;
  effort?: "auto" | "minimal" | "low" | "medium" | "high" | null;
  mode?: "plan" | "default" | "bypass" | null;
  /** Work on a copy of your files, side by side with other such runs. A task that has one stays in it. */
  worktree?: boolean;
}

export interface ChooseStore {
  store_id: string;
}

export interface Classification {
  file: string;
  line: number;
  cell?: string | null;
  tag?: string | null;
  /** `template` is HTML, with or without Jinja's or Django's syntax. */
  analyzer: "vue-sfc" | "jsx" | "svelte" | "template" | "python" | "none";
  /** The innermost loop around the element: an edit there changes every item. */
  loop?: Loop | null;
  props: PropBinding[];
  text: TextBinding;
  /** Of the line and five on each side, as `code.excerpt` gives it. */
  excerpt_hash: string;
  error?: string | null;
}

export interface Classify {
  /** Relative to the project. */
  file: string;
  /** A line of the element's opening tag, or of its call in Python. */
  line: number;
  /** Which element, if the line has several. */
  tag?: string | null;
  /** For a notebook: the id of the cell that `line` counts in. */
  cell?: string | null;
}

export interface ClaudeLimits {
  status: "ok" | "unavailable" | "error";
  /** When the oldest figure that still holds was observed. With none, the time of the answer. */
  fetchedAt: string;
  source?: "status-line" | "run-output" | "session-log" | "none";
  message?: string | null;
  planType?: string | null;
  primaryUsedPercent?: number | null;
  primaryResetAt?: string | null;
  secondaryUsedPercent?: number | null;
  secondaryResetAt?: string | null;
  /** The last that was seen of each, also of one that has ended. */
  windows?: LimitWindow[];
  sonnetUsedPercent?: number | null;
  sonnetResetAt?: string | null;
  extraUsageCostUsed?: null;
  extraUsageCostLimit?: null;
}

export interface CliState {
  found: boolean;
  binPath?: string | null;
  version?: string | null;
  /** Null where the program cannot be asked. */
  loggedIn?: boolean | null;
  /** What to do, if it is not ready. */
  hint?: string | null;
  resume?: boolean;
  stdinPrompt?: boolean;
}

export interface CodeIntel {
  edits: number;
  sessions: number;
  totalFiles: number;
  /** The most edited first. */
  files: FileEdits[];
  /** Pairs that changed together at least twice, the most frequent first. */
  coupling: Coupling[];
  acceptance: Acceptance;
  byProvider: Acceptance[];
  byType: Acceptance[];
  /** Edits of files outside the project, which no other figure includes. */
  outside: number;
  /** Lines and files of the store that could not be read. */
  skipped: number;
  /** Whether nothing has been recorded at any time. */
  isEmpty: boolean;
}

export interface CodexLimits {
  status: "ok" | "unavailable" | "error";
  /** When the oldest figure that still holds was observed. With none, the time of the answer. */
  fetchedAt: string;
  source?: "status-line" | "run-output" | "session-log" | "none";
  message?: string | null;
  planType?: string | null;
  primaryUsedPercent?: number | null;
  primaryResetAt?: string | null;
  secondaryUsedPercent?: number | null;
  secondaryResetAt?: string | null;
  /** The last that was seen of each, also of one that has ended. */
  windows?: LimitWindow[];
  creditsBalance?: number | null;
  creditsUnlimited?: boolean | null;
  /** Rows about limits, and logs, that could not be read. */
  skipped?: number;
}

export interface CommitDay {
  date: string;
  count: number;
}

export interface CommitHistory {
  branch?: string | null;
  /** The last 30 days, oldest first, by the author's time. Empty where there is no repository. */
  commitsPerDay?: CommitDay[];
  /** The last 50, newest first. */
  recentCommits?: RecentCommit[];
  /** Why git has no answer. */
  gitMessage?: string | null;
}

export interface CommitInit {
  /** Default: the draft's. */
  spec?: Record<string, unknown> | null;
  /** Default: the draft's. A blank one is not written. */
  styleGuide?: string | null;
  overwriteStyleGuide?: boolean;
  /** By persona id. The draft's suggestions are saved only when they are sent here. */
  directions?: Record<string, string>;
  /** From `init.preview`. The commit is refused if the saved files have changed since. */
  basis?: string | null;
}

export interface CommitPlan {
  files: FilePlan[];
  basis: string;
}

export interface CommitTokens {
  /** The micro-frontend that the task belongs to. */
  mfe?: string | null;
  screenshot?: string | null;
  intent?: string | null;
  action?: string | null;
  /** Facts about the target, such as `element_tag` and `element_text`. */
  context?: Record<string, unknown> | null;
  viewport?: Record<string, unknown> | null;
  color_scheme?: Record<string, unknown> | string | null;
  interaction_history?: Record<string, unknown> | null;
  data_context?: Record<string, unknown> | null;
  screenshot_meta?: Record<string, unknown> | null;
  permissionMode?: "plan" | "default" | "bypass" | null;
  /** The source file, relative to the project. */
  file?: string | null;
  /** Counted from 1; 0 means unknown. */
  line?: number | null;
  /** Whether `line` is known to be where the pinned element was written. */
  precision?: "exact" | "approximate" | null;
  /** Why it is approximate. */
  precision_note?: string | null;
  cell?: CellTarget | null;
  component?: string | null;
  route?: string | null;
  placement?: unknown;
  visual?: Record<string, unknown> | null;
  type?: "theme_update";
  /** Goes above the summary of the edits. */
  description?: string;
  edits: TokenEdit[];
}

export interface CommitWorktree {
  /** The id of a terminal, of a worktree, or of a tentacle whose terminals have one worktree. */
  tentacle_id: string;
  message: string;
}

export interface CompareSketch {
  canvas: WireframeCanvas;
}

export interface Component {
  name: string;
  module: string;
  description: string | null;
  category: string | null;
  deprecated: boolean;
  sourceFile: string | null;
  line?: number;
  endLine?: number;
  cell?: string;
  framework?: string;
  useCount?: number;
  tags: string[];
  props: ComponentProp[];
  slots: ComponentSlot[];
  events: ComponentEvent[];
  extraction: "cem" | "dts" | "dts-guessed" | "source" | "name-only";
  inherits?: string[];
}

export interface ComponentCandidate {
  library: string;
  module: string;
  sourceFile: string | null;
  useCount: number;
}

export interface ComponentCatalog {
  libraries: Library[];
  scannedAt: number;
}

export interface ComponentDetails {
  name: string;
  module: string;
  description: string | null;
  category: string | null;
  deprecated: boolean;
  sourceFile: string | null;
  line?: number;
  endLine?: number;
  cell?: string;
  framework?: string;
  useCount?: number;
  tags: string[];
  props: ComponentProp[];
  slots: ComponentSlot[];
  events: ComponentEvent[];
  extraction: "cem" | "dts" | "dts-guessed" | "source" | "name-only";
  inherits?: string[];
  library: string;
  version: string;
  uses: ComponentSite[];
}

export interface ComponentEvent {
  name: string;
  payloadType: string | null;
  description: string | null;
}

export interface ComponentExample {
  file: string;
  line: number;
  snippet: string;
  import_path?: string;
  cell?: string;
}

export interface ComponentExamples {
  name: string;
  total_found: number;
  examples: ComponentExample[];
  import_paths: ImportPath[];
  truncated: boolean;
  hint?: string;
}

export interface ComponentPages {
  libraries: LibraryPage[];
}

export interface ComponentProp {
  name: string;
  type: string | null;
  required: boolean;
  description: string | null;
  default: string | null;
}

export interface ComponentSite {
  file: string;
  line: number;
  tag: string;
  cell?: string;
}

export interface ComponentSlot {
  name: string;
  description: string | null;
  scoped: boolean;
}

export interface ComponentSummary {
  name: string;
  module: string;
  description: string | null;
  category: string | null;
  deprecated: boolean;
  sourceFile: string | null;
  line?: number;
  endLine?: number;
  cell?: string;
  framework?: string;
  useCount?: number;
  propCount: number;
  slotCount: number;
  eventCount: number;
}

export interface ComponentUsage {
  usage: Record<string, string[]>;
  imports: Record<string, Record<string, string[]>>;
  scannedAt: number;
}

export interface ConfirmSetup {
  /** For each path that a snapshot omits, how a worktree gets it. One that is not named is left out. */
  paths?: Record<string, "copy" | "link" | "skip">;
  /** A line for a shell, run in each new worktree once the paths are there. */
  command?: string;
  /** Take the suggestions, wherever `paths` and `command` say nothing. */
  suggested?: boolean;
}

export interface Connection {
  providerId: "anthropic" | "openai" | "openrouter" | "openai-compatible" | "paperclip";
  label: string;
  hasKey: boolean;
  keySource: "saved" | "environment" | null;
  keyVariable: string;
  needsKey: boolean;
  needsModel: boolean;
  /** Empty unless the user has set one. */
  baseUrl: string;
  defaultBaseUrl: string;
  defaultModel: string;
  /** Null for all but Paperclip. */
  companyId: string | null;
  /** Why a key is not used. */
  note: string | null;
}

export interface Connections {
  connections: Connection[];
}

export interface ContextCell {
  id: string;
  index: number;
  hash: string;
  /** Left out once 30,000 characters have been given; read the cell if you need it. */
  source?: string | null;
  /** The names that it supplies, directly or through other cells. */
  defines?: string[];
}

export interface ContextSource {
  kind: "composable" | "signal" | "store" | "fetch" | "graphql" | "loader" | "rpc";
  name: string;
  /** The address, with `{name}` for each part that is known only at run time. For `rpc` and `graphql`, the procedure or the first field. For a hook or store, the first endpoint behind it. */
  endpoint?: string | null;
  /** An HTTP method, or `query`, `mutation` or `subscription`. */
  method?: string | null;
  /** With the client's base URL in front, where that is written in the source. */
  resolved_endpoint?: string | null;
  /** A part of the address is known only at run time. */
  dynamic_endpoint?: boolean | null;
  /** What makes it, such as `defineStore`, `axios` or `pandas.read_csv`. */
  via?: string | null;
  /** What a Python source is, where `kind` is only the nearest. */
  python_kind?: string | null;
  /** The text of an SQL query. */
  query?: string | null;
  cached?: boolean | null;
  line?: number | null;
  /** For a notebook: the id of the cell that `line` counts in. */
  cell?: string | null;
  /** The file that `line` is in, if it is not the one that was asked about. */
  file?: string | null;
  /** As the file imports it. */
  module?: string | null;
  defined_in?: string | null;
  defined_at?: number | null;
  defined_cell?: string | null;
  /** For a request that another source makes: that source's name. */
  through?: string | null;
  /** For a source in a parent component: the prop that it is passed down as. */
  prop?: string | null;
  response_schema_ref?: string | null;
  schema_in_repo?: boolean | null;
  /** Only for the nearest source that has one. */
  response_schema?: Record<string, unknown> | null;
  /** The Python function that serves the endpoint, with its `file` and `line`. */
  handler?: Record<string, unknown> | null;
}

export interface Conversation {
  /** The terminal's id, or `thread:` and a task's id. */
  sessionId: string;
  /** The terminal's latest name, or the start of the task's description. */
  title?: string;
  tentacleId?: string | null;
  taskId?: string | null;
  agentProvider?: string | null;
  startedAt?: string | null;
  endedAt?: string | null;
  lastEventAt?: string | null;
  eventCount?: number;
  turnCount?: number;
  userTurnCount?: number;
  assistantTurnCount?: number;
  firstUserTurnPreview?: string | null;
  lastUserTurnPreview?: string | null;
  lastAssistantTurnPreview?: string | null;
  /** Rows of the agent's log that were broken, too large or of an unknown type. */
  skippedRows?: number;
  /** Why it cannot be read, or has stopped growing. */
  problem?: string | null;
  turns: ConversationTurn[];
  events: ConversationEvent[];
}

/** Fields with no value are left out. */
export interface ConversationEvent {
  eventId: string;
  sessionId: string;
  tentacleId?: string | null;
  timestamp: string;
  type: "session_start" | "state_change" | "session_end";
  state?: string | null;
  reason?: string | null;
  exitCode?: number | null;
  signal?: number | null;
}

export interface ConversationHit {
  sessionId: string;
  turnId: string;
  role: "user" | "assistant" | "system" | "tool";
  snippet: string;
  turnStartedAt: string;
  /** The `offset` at which the conversation shows this turn. */
  turnIndex: number;
  title: string;
  taskId: string | null;
  /** The query as the snippet spells it. */
  match: string;
}

export interface ConversationHits {
  query: string;
  hits: ConversationHit[];
  /** Where the next page begins, if there is one. */
  nextOffset: number | null;
  /** One for each conversation that could not be searched. */
  problems: string[];
}

export interface ConversationRef {
  session_id: string;
}

export interface ConversationSummary {
  /** The terminal's id, or `thread:` and a task's id. */
  sessionId: string;
  /** The terminal's latest name, or the start of the task's description. */
  title?: string;
  tentacleId?: string | null;
  taskId?: string | null;
  agentProvider?: string | null;
  startedAt?: string | null;
  endedAt?: string | null;
  lastEventAt?: string | null;
  eventCount?: number;
  turnCount?: number;
  userTurnCount?: number;
  assistantTurnCount?: number;
  firstUserTurnPreview?: string | null;
  lastUserTurnPreview?: string | null;
  lastAssistantTurnPreview?: string | null;
  /** Rows of the agent's log that were broken, too large or of an unknown type. */
  skippedRows?: number;
  /** Why it cannot be read, or has stopped growing. */
  problem?: string | null;
}

export interface ConversationTurn {
  turnId: string;
  /** Only a task's thread has `system` and `tool`. */
  role: "user" | "assistant" | "system" | "tool";
  content: string;
  startedAt: string;
  endedAt: string;
  /** It changes where the terminal began another session. */
  agentSession?: string | null;
  agentProvider?: string | null;
}

export interface Coupling {
  path: string;
  other: string;
  /** How many sessions changed both. */
  together: number;
  /** How many changed at least one. */
  either: number;
}

export interface CreateFinding {
  /** The micro-frontend that the task belongs to. */
  mfe?: string | null;
  screenshot?: string | null;
  intent?: string | null;
  action?: string | null;
  /** Facts about the target, such as `element_tag` and `element_text`. */
  context?: Record<string, unknown> | null;
  viewport?: Record<string, unknown> | null;
  color_scheme?: Record<string, unknown> | string | null;
  interaction_history?: Record<string, unknown> | null;
  data_context?: Record<string, unknown> | null;
  screenshot_meta?: Record<string, unknown> | null;
  permissionMode?: "plan" | "default" | "bypass" | null;
  /** The source file, relative to the project. */
  file?: string | null;
  /** Counted from 1; 0 means unknown. */
  line?: number | null;
  /** Whether `line` is known to be where the pinned element was written. */
  precision?: "exact" | "approximate" | null;
  /** Why it is approximate. */
  precision_note?: string | null;
  cell?: CellTarget | null;
  component?: string | null;
  route?: string | null;
  placement?: unknown;
  visual?: Record<string, unknown> | null;
  type: "a11y_fix" | "error_fix" | "perf_fix";
  /** What should change, in Markdown. */
  description: string;
  /** What makes two findings in an app the same one. Each has one open task at most. */
  key: string;
  /** The keys of all that the check sees now. Without them, no later finding is called new. */
  known?: string[] | null;
}

export interface CreatePrompt {
  name: string;
  content?: string;
}

export interface CreatePullRequest {
  /** The id of a terminal, of a worktree, or of a tentacle whose terminals have one worktree. */
  tentacle_id: string;
  baseRef?: string | null;
  title: string;
  body?: string;
}

export interface CreateTask {
  /** The micro-frontend that the task belongs to. */
  mfe?: string | null;
  screenshot?: string | null;
  intent?: string | null;
  action?: string | null;
  /** Facts about the target, such as `element_tag` and `element_text`. */
  context?: Record<string, unknown> | null;
  viewport?: Record<string, unknown> | null;
  color_scheme?: Record<string, unknown> | string | null;
  interaction_history?: Record<string, unknown> | null;
  data_context?: Record<string, unknown> | null;
  screenshot_meta?: Record<string, unknown> | null;
  permissionMode?: "plan" | "default" | "bypass" | null;
  /** The source file, relative to the project. */
  file?: string | null;
  /** Counted from 1; 0 means unknown. */
  line?: number | null;
  /** Whether `line` is known to be where the pinned element was written. */
  precision?: "exact" | "approximate" | null;
  /** Why it is approximate. */
  precision_note?: string | null;
  cell?: CellTarget | null;
  component?: string | null;
  route?: string | null;
  placement?: unknown;
  visual?: Record<string, unknown> | null;
  type: "annotation" | "section_request" | "style_update" | "theme_update" | "a11y_fix" | "error_fix" | "perf_fix" | "wireframe_apply";
  /** What should change, in Markdown. */
  description: string;
}

export interface CreateTentacle {
  /** It is the id and the folder's name too. */
  name: string;
  /** What this area covers. Its first line is shown in lists. */
  description?: string;
  color?: string;
  octopus?: Octopus;
  suggestedSkills?: string[];
}

export interface CreateTerminal {
  name?: string | null;
  nameOrigin?: "generated" | "user" | "prompt" | null;
  workspaceMode?: "shared" | "worktree";
  agentProvider?: "claude-code" | "codex" | "opencode" | "copilot" | "shell";
  permissionMode?: "plan" | "default" | "bypass";
  /** If it is taken, the lowest free `terminal-N` is used. */
  terminalId?: string | null;
  tentacleId?: string | null;
  /** For the new worktree. The default is the terminal's id. */
  worktreeId?: string | null;
  /** Work in this worktree, which exists, and make none. */
  joinWorktree?: string | null;
  parentTerminalId?: string | null;
  /** With one, the agent starts at once. Otherwise it starts with its first client. */
  initialPrompt?: string;
  /** Start at once even without a prompt. One that cannot start is not kept. */
  start?: boolean;
  /** The name of a prompt, which is used in place of `initialPrompt`. */
  promptTemplate?: string;
  promptVariables?: Record<string, string>;
  autoRenamePromptContext?: string;
}

export interface CreatedTerminal {
  terminalId: string;
  tentacleId: string;
  /** The terminal's own name. */
  tentacleName: string;
  workspaceMode: "shared" | "worktree";
  agentProvider: "claude-code" | "codex" | "opencode" | "copilot" | "shell";
  permissionMode: "plan" | "default" | "bypass";
  /** Where its program runs. */
  folder: string;
  createdAt: string;
  lifecycleState: "registered" | "running" | "stopped" | "exited" | "stale";
  worktreeId?: string | null;
  /** The task that it works on. Its key can change no other. */
  taskId?: string | null;
  parentTerminalId?: string | null;
  lifecycleReason?: "operator_stop" | "operator_kill" | "session_close" | "pty_exit" | "orphaned_process" | "missing_process" | null;
  lifecycleUpdatedAt?: string | null;
  processId?: number | null;
  startedAt?: string | null;
  endedAt?: string | null;
  exitCode?: number | null;
  exitSignal?: number | null;
  label: string;
  state: "live" | "stopped" | "exited" | "stale";
  hasUserPrompt: boolean;
  agentRuntimeState?: "idle" | "processing" | "waiting_for_permission" | "waiting_for_user" | null;
  toolName?: string | null;
  initialPrompt?: string | null;
}

/** The element that a measurement is about. */
export interface Culprit {
  text: string;
  file?: string | null;
  line?: number | null;
}

export interface DataContext {
  /** The nearest first. `line` is where the file uses each. */
  sources?: ContextSource[];
  /** The names that the markup at the line reads, with commas between. */
  rendered_identifiers?: string | null;
  route_bindings?: RouteBindings | null;
  /** For a task: what the app was seen to request on the task's route. */
  observed_calls?: ObservedRequest[] | null;
}

export interface DataDetails {
  name?: string | null;
  error?: "ambiguous" | "not_found" | null;
  /** If it is ambiguous: ask again with the `file`, `line` or `method` of one. */
  candidates?: annotask_jupyter__codebase__data__model__Candidate[] | null;
  kind?: "composable" | "signal" | "store" | "fetch" | "graphql" | "loader" | "rpc" | null;
  file?: string | null;
  line?: number | null;
  cell?: string | null;
  resolved_by?: "tree-sitter" | null;
  confidence?: "high" | "medium" | "low" | null;
  signature?: string | null;
  return_type?: string | null;
  body_excerpt?: string | null;
  excerpt_start_line?: number | null;
  excerpt_end_line?: number | null;
  imports?: string[] | null;
  /** The file's other sources. */
  siblings?: annotask_jupyter__codebase__data__model__Candidate[] | null;
  referenced_types?: string[] | null;
  endpoint?: string | null;
  method?: string | null;
  /** The requests behind it, through the hooks and functions that it calls. */
  endpoints?: annotask_jupyter__codebase__data__model__Candidate[] | null;
}

export interface DataEntry {
  kind: "composable" | "signal" | "store" | "fetch" | "graphql" | "loader" | "rpc";
  name: string;
  /** The address, with `{name}` for each part that is known only at run time. For `rpc` and `graphql`, the procedure or the first field. For a hook or store, the first endpoint behind it. */
  endpoint?: string | null;
  /** An HTTP method, or `query`, `mutation` or `subscription`. */
  method?: string | null;
  /** With the client's base URL in front, where that is written in the source. */
  resolved_endpoint?: string | null;
  /** A part of the address is known only at run time. */
  dynamic_endpoint?: boolean | null;
  /** What makes it, such as `defineStore`, `axios` or `pandas.read_csv`. */
  via?: string | null;
  /** What a Python source is, where `kind` is only the nearest. */
  python_kind?: string | null;
  /** The text of an SQL query. */
  query?: string | null;
  cached?: boolean | null;
  line?: number | null;
  /** For a notebook: the id of the cell that `line` counts in. */
  cell?: string | null;
  display_name?: string | null;
  /** Empty for an endpoint that was only seen at run time. */
  file: string;
  end_line?: number | null;
  /** For a request with no name of its own: the function, hook or store that makes it. */
  owner?: string | null;
  used_count?: number;
  /** The variables that receive its data. */
  hint_symbols?: string[] | null;
  mfe?: string | null;
  language?: "javascript" | "python" | null;
  discovered_by?: "static" | "runtime";
}

export interface DataExamples {
  name: string;
  kind?: "composable" | "signal" | "store" | "fetch" | "graphql" | "loader" | "rpc" | null;
  total_found: number;
  examples: Example[];
  import_paths: ImportPath[];
  truncated: boolean;
  /** Why there are none. */
  hint?: string | null;
}

export interface DataLibrary {
  name: string;
  version?: string | null;
  /** What the project imports from it. */
  detected_patterns: string[];
}

export interface DataShape {
  name: string;
  kind?: string | null;
  file?: string | null;
  line?: number | null;
  cell?: string | null;
  endpoint?: string | null;
  method?: string | null;
  shape_source: "api-schema" | "source-details" | "none";
  schema_location?: string | null;
  schema_kind?: "openapi" | "graphql" | "trpc" | "jsonschema" | null;
  confidence?: number | null;
  response_schema_ref?: string | null;
  /** With `api-schema`. */
  response_schema?: Record<string, unknown> | null;
  signature?: string | null;
  return_type?: string | null;
  /** With `source-details`. */
  referenced_types?: string[] | null;
  /** With `none`, when several sources have the name. */
  candidates?: ShapeCandidate[] | null;
}

export interface DataSources {
  libraries: DataLibrary[];
  /** The most used first, and then the endpoints that were only seen at run time. */
  project_entries: DataEntry[];
  /** How many entries pass the filters. */
  total: number;
  scannedAt: number;
  runtime_endpoints?: Record<string, unknown>[] | null;
  runtime_updated_at?: number | null;
}

export interface DayUsage {
  /** Without cache reads and writes. */
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number;
  cacheCreationTokens?: number;
  /** How many entries there are. */
  turns?: number;
  estimatedTurns?: number;
  /** As 2026-01-31. */
  day: string;
}

export interface Decision {
  action: "accepted" | "denied" | "answered" | "undone" | "redone" | "reopened";
  by: Author;
  at: number;
}

export interface DeleteCell {
  /** The notebook, relative to the project. */
  path: string;
  /** The task that this is for. It matters only while several are in progress. */
  task_id?: string | null;
  cell_id: string;
  /** The cell's hash when you read it. If the cell has changed since, nothing is done. */
  expected_hash?: string | null;
}

export interface DeleteTerminal {
  terminal_id: string;
  /** Remove a worktree that has uncommitted or unmerged work, which is kept under a recovery ref. */
  force?: boolean;
}

export interface Deleted {
  deleted: string;
}

export interface Deny {
  task_id: string;
  /** Without it, all of the task's own changes. */
  paths?: string[] | null;
  /** Only these cells of the one notebook in `paths`. Without it, all that have not been kept. */
  cells?: string[] | null;
  /** For a named file that has both, take the unattributed changes as well as the task's own. */
  unattributed?: boolean;
  feedback: string;
  /** Also undo the task's changes, or those in `paths`. */
  revert?: boolean;
}

export interface DesignSession {
  version?: "1.0";
  updatedAt: number;
  /** Send the one that you read. The write is refused if another has landed since. */
  rev?: number | null;
  sessionId: string;
  startedAt: number;
  entries: SessionEntry[];
}

export interface DesignSpec {
  version: string;
  initialized: boolean;
  framework: Record<string, unknown> | null;
  themes: Record<string, unknown>[];
  defaultTheme: string;
  colors: Record<string, unknown>[];
  typography: Record<string, unknown>;
  spacing: Record<string, unknown>[];
  borders: Record<string, unknown>;
  icons: Record<string, unknown> | null;
  components: Record<string, unknown> | null;
}

export interface DetachFile {
  file: string;
}

export interface Detect {
  /** Ask the programs again, however recently they answered. */
  refresh?: boolean;
}

export interface Detected {
  providers: ProviderState[];
  "claude-local": CliState;
  "codex-local": CliState;
  "opencode-local": CliState;
  "copilot-local": CliState;
  copilot: CliState;
  openrouter: KeyState;
  ts: number;
}

export interface Diagnostic {
  file: string;
  analyzer: string;
  note: string;
}

export interface DifferingCell {
  id: string;
  index: number;
  /** Its outputs, unless they were too large to keep. Untrusted: sanitise them. */
  saved?: Record<string, unknown>[] | null;
  fresh?: Record<string, unknown>[] | null;
}

/** One difference between a sketch and the page that it was captured from. */
export interface Direction {
  id: string;
  type: "wireframe_direction";
  /** From 1, top to bottom. The picture's badges carry it. */
  number: number;
  blockId: string;
  op: "move" | "resize" | "delete" | "add" | "note";
  description: string;
  file: string;
  line: number;
  section: "template";
  block: DirectionBlock;
  component?: string | null;
  mfe?: string | null;
  measured?: DirectionMeasures | null;
  /** `kind` (component, placeholder or duplicate), `position` beside the anchor, and what to add. */
  added?: Record<string, unknown> | null;
  note?: string | null;
  /** Several blocks come from this line, as in a loop: this is the one meant, from 1. */
  sharedAnchor?: SharedAnchor | null;
  fingerprint?: BlockFingerprint | null;
  used_at?: UsedAt[] | null;
}

export interface DirectionBlock {
  label: string;
  component?: string | null;
  tag?: string | null;
}

export interface DirectionJudged {
  label: string;
  /** Null when the page cannot tell. */
  holds?: boolean | null;
  detail?: string | null;
}

export interface DirectionMeasures {
  before?: BlockRect | null;
  after?: BlockRect | null;
  dx?: number | null;
  dy?: number | null;
  /** 150 is half as wide again. */
  wPct?: number | null;
  hPct?: number | null;
  /** How it lies among its neighbours, in words. */
  relations?: string[] | null;
}

export interface Directions {
  directions: Direction[];
}

export interface DiscardedSession {
  revertedFiles: string[];
  failedFiles: string[];
  removedInstances: number;
}

export interface EditCell {
  /** The notebook, relative to the project. */
  path: string;
  /** The task that this is for. It matters only while several are in progress. */
  task_id?: string | null;
  cell_id: string;
  /** The cell's hash when you read it. If the cell has changed since, nothing is done. */
  expected_hash?: string | null;
  /** The cell's whole new text. */
  source: string;
}

/** Fields with no value are left out. */
export interface EditEvent {
  /** In ISO 8601. */
  ts: string;
  /** A terminal, an agent's own session or a task; `unknown` if nobody said. */
  sessionId: string;
  /** `review-round` for a file that a task's round changed. */
  tool: string;
  /** As it was reported. */
  file: string;
  /** Relative to the project, also for a worktree's copy. A file outside the project has none. */
  path?: string | null;
  taskId?: string | null;
  worktreeId?: string | null;
  /** The agent's own id for its conversation. A terminal can hold several in turn. */
  agentSession?: string | null;
  toolUseId?: string | null;
}

export interface EditEvents {
  /** Oldest first. */
  events: EditEvent[];
  /** How many there are, before `limit`. */
  total: number;
  /** Lines and files of the store that could not be read. */
  skipped: number;
}

export interface EditTodo {
  tentacle_id: string;
  /** From 0, in the file's order, done items included. */
  itemIndex: number;
  /** The text that you saw at that index. Without it, the list that you were last sent is compared. */
  expectedText?: string | null;
  expectedKey?: string | null;
  text: string;
}

export type Empty = Record<string, never>;

export interface Endpoint {
  /** Empty for the app's own. */
  origin: string;
  method: string;
  path: string;
  /** The path, with ids replaced by `{id}`, `{uuid}` or `{hex}`. */
  pattern: string;
  count: number;
  firstSeenAt: number;
  lastSeenAt: number;
  lastStatus?: number | null;
  /** 0 means that no answer came. */
  statuses?: number[];
  /** The pages that made the call. */
  routes: SeenOn[];
  sampleUrls: string[];
  avgMs?: number | null;
  maxMs?: number | null;
  latencySamples?: number;
  /** The names of the data sources that make this call. This field and those below come from the join. */
  matchedSources?: string[] | null;
  /** Where those sources are. */
  matchedPlaces?: SourcePlace[] | null;
  matchedSchemaLocation?: string | null;
  matchedOperationId?: string | null;
  matchedOperationMethod?: string | null;
  matchedOperationPath?: string | null;
  matchConfidence?: number | null;
  handler?: EndpointHandler | null;
}

/** The FastAPI, Flask or Django function that serves a call. */
export interface EndpointHandler {
  file: string;
  line: number;
  name: string;
  cell?: string | null;
  framework?: string | null;
  route?: string | null;
  methods?: string[] | null;
  /** Low where a part of the route is known only at run time. */
  confidence?: "high" | "low" | null;
}

export interface EntryAnchor {
  file: string;
  line: number;
  targetTag?: string | null;
  component?: string | null;
  position?: "before" | "after" | "append" | "prepend" | null;
  mfe?: string | null;
}

export interface EntryEvidence {
  classification: "literal" | "bound" | "loop-literal" | "unknown";
  excerptHash?: string | null;
  loopCount?: number | null;
}

export interface EntryState {
  status: "pending" | "applying" | "written" | "failed";
  applyBatchId?: string | null;
  error?: string | null;
  writtenAt?: number | null;
}

export interface ErrorDetail {
  code: "invalid_json" | "body_too_large" | "body_not_object" | "validation_failed" | "invalid_transition" | "missing_field" | "invalid_id" | "invalid_body" | "unauthorized" | "forbidden" | "forbidden_origin" | "forbidden_host" | "origin_port_mismatch" | "permission_exceeds_cap" | "not_found" | "method_not_allowed" | "task_already_running" | "too_many_agents" | "too_many_terminals" | "agent_not_ready" | "conflict" | "damaged_file" | "storage_failed" | "kernel_failed" | "server_unreachable" | "internal_error";
  message: string;
}

export interface ErrorEnvelope {
  error: ErrorDetail;
}

export interface Example {
  file: string;
  line: number;
  cell?: string | null;
  snippet: string;
  import_path?: string | null;
}

export interface Excerpt {
  file: string;
  /** For a task, where its line is now. */
  line: number;
  anchor?: "exact" | "moved" | "approximate" | "lost" | null;
  /** Whether `line` is known to be where the pinned element is written. */
  precision?: "exact" | "approximate" | null;
  /** Why it is approximate. */
  precision_note?: string | null;
  symbol?: string | null;
  excerpt_start_line?: number;
  excerpt_end_line?: number;
  excerpt?: string;
  imports?: string[];
  excerpt_hash?: string;
  /** Set if a secret was taken out of the excerpt, or of a cell in `depends_on`. */
  redaction_note?: string | null;
  /** For a notebook: the pinned cell, which the excerpt is from. */
  cell?: ContextCell | null;
  /** The earlier cells that define the names it reads, in order. Only for Python. */
  depends_on?: ContextCell[] | null;
  /** The files in or under the notebook's folder that these cells import. */
  modules?: string[] | null;
  error?: string | null;
}

export interface ExportConversation {
  session_id: string;
  format: "json" | "md" | "ipynb";
}

export interface FileChange {
  path: string;
  status: "added" | "modified" | "deleted";
  /** Unified-diff text. It is empty for a binary or secret file. */
  diff: string;
  added: number;
  removed: number;
  /** What the diff cannot say: a new mode, why it is cut or withheld, or why it is unattributed. */
  note?: string | null;
  /** For a notebook, its changed cells. `diff` then covers their sources. */
  notebook?: NotebookChange | null;
}

export interface FileEdits {
  path: string;
  edits: number;
  sessions: number;
  tasks: number;
  lastAt: number;
}

export interface FileIntel {
  path: string;
  exists: boolean;
  edits: number;
  totalTasks: number;
  /** The latest first. */
  tasks: FileTask[];
  coupling: Coupling[];
}

export interface FilePlan {
  path: string;
  action: "create" | "replace" | "keep";
  changes: SpecChange[];
}

export interface FileProblem {
  file: string;
  reason: string;
}

export interface FileTask {
  id: string;
  title: string;
  type: string;
  status: string;
  archived: boolean;
  edits: number;
  lastAt: number;
}

export interface FileText {
  content: string;
  path: string;
}

export interface FilledPrompt {
  name: string;
  prompt: string;
}

export interface FindingTask {
  task: Task;
  /** False if the finding had an open task already. */
  created: boolean;
}

export interface Findings {
  tasks: number;
  /** What needs the user's hand: damaged files, and a folder that cannot be snapshotted. */
  problems: string[];
  /** Edits to tasks.json that were refused, with the file that keeps each, and mirrors that can go. */
  notes: string[];
}

/** A source line and its neighbours, by which the line is found again after the file changes. */
export interface Fingerprint {
  line: number;
  text: string;
  rank: number;
  /** It was number `rank`, from 0, of `count` lines with that text. */
  count: number;
  above: string[];
  below: string[];
}

export interface FoundOperation {
  schema_location: string;
  schema_kind: "openapi" | "graphql" | "trpc" | "jsonschema";
  operation: ApiOperation;
}

export interface GetBindings {
  name: string;
  kind?: "composable" | "signal" | "store" | "fetch" | "graphql" | "loader" | "rpc" | null;
  /** The file that defines it, where several sources have the name. */
  file?: string | null;
  method?: string | null;
  /** The line that defines it, where one file has several of the name. */
  line?: number | null;
}

export interface GetCommits {
  /** Where days begin, such as Europe/Paris. Default: this machine's zone. */
  timeZone?: string | null;
  /** With false, only the days are counted, which is quicker. */
  recent?: boolean;
}

export interface GetComponent {
  /** A package's name. `Project` is the project's own. */
  library?: string | null;
  /** Only what this micro-frontend or workspace package defines, depends on or uses. */
  mfe?: string | null;
  name: string;
  /** Its `sourceFile`, where several have one name. */
  file?: string | null;
}

export interface GetComponentExamples {
  /** A package's name. `Project` is the project's own. */
  library?: string | null;
  /** Only what this micro-frontend or workspace package defines, depends on or uses. */
  mfe?: string | null;
  name: string;
  /** Its `sourceFile`, where several have one name. */
  file?: string | null;
  limit?: number;
}

export interface GetComponentUsage {
  mfe?: string | null;
}

export interface GetConfigs {
  /** Over MCP and the CLI, only this persona's entry. */
  persona_id?: string | null;
}

export interface GetContext {
  /** How many lines to show on each side. */
  context_lines?: number;
  task_id: string;
}

export interface GetConversation {
  session_id: string;
  offset?: number;
  /** At most this many turns, and then no events. */
  limit?: number | null;
}

export interface GetDetails {
  name: string;
  kind?: "composable" | "signal" | "store" | "fetch" | "graphql" | "loader" | "rpc" | null;
  /** The file that defines it, where several sources have the name. */
  file?: string | null;
  method?: string | null;
  line?: number | null;
  /** How many lines to show on each side of the definition's first. */
  context_lines?: number;
}

export interface GetExamples {
  name: string;
  kind?: "composable" | "signal" | "store" | "fetch" | "graphql" | "loader" | "rpc" | null;
  /** The file that defines it, where several sources have the name. */
  file?: string | null;
  limit?: number;
}

export interface GetExcerpt {
  /** How many lines to show on each side. */
  context_lines?: number;
  /** Relative to the project. */
  file: string;
  line?: number;
}

export interface GetGitHubSummary {
  /** Where days begin, such as Europe/Paris. Default: this machine's zone. */
  timeZone?: string | null;
  /** With false, only the days are counted, which is quicker. */
  recent?: boolean;
  /** Ask GitHub even if the counts are under five minutes old. */
  refresh?: boolean;
}

export interface GetHeatmap {
  /** `project` is this project with its worktrees. */
  scope?: "all" | "project";
  /** Only this many days, ending today. */
  days?: number | null;
  /** Where days begin, such as Europe/Paris. Default: UTC. */
  timeZone?: string | null;
  /** Also give a row for each day, project, provider and model. */
  rows?: boolean;
}

export interface GetIndex {
  /** Bring the index up to date first. Otherwise only say how far it is. */
  wait?: boolean;
}

export interface GetOperation {
  /** As the schema writes it, such as `/users/{id}`, or a field, a procedure or an operation's id. */
  path: string;
  method?: string | null;
  schema_location?: string | null;
}

export interface GetPlaybook {
  /** A type of task, or notebook, or python_app. */
  task_type: "annotation" | "section_request" | "style_update" | "theme_update" | "a11y_fix" | "error_fix" | "perf_fix" | "wireframe_apply" | "notebook" | "python_app";
}

export interface GetPrompt {
  /** Adds this playbook. */
  task_type?: "annotation" | "section_request" | "style_update" | "theme_update" | "a11y_fix" | "error_fix" | "perf_fix" | "wireframe_apply" | "notebook" | "python_app" | null;
}

export interface GetReport {
  /** Only the changes of this micro-frontend. */
  mfe?: string | null;
}

export interface GetReview {
  task_id: string;
  /** Only what this round changed, even if it has been undone. */
  round?: number | null;
  /** Send the outputs of this notebook cell alone, whatever their size. */
  cell?: string | null;
}

export interface GetShape {
  /** A data source's name. */
  name: string;
  kind?: "composable" | "signal" | "store" | "fetch" | "graphql" | "loader" | "rpc" | null;
  file?: string | null;
  method?: string | null;
  line?: number | null;
}

export interface GetSpec {
  /** Over MCP and the CLI, give this part whole instead of an overview. */
  category?: "colors" | "typography" | "spacing" | "borders" | "breakpoints" | "icons" | "components" | "framework" | null;
}

export interface GetTask {
  task_id: string;
  /** Look in the archive too. */
  archived?: boolean;
}

export interface GetTaskContext {
  task_id: string;
  /** Work it out from the code, even if the task has one stored. */
  refresh?: boolean;
}

/** Any other parameter is the value of a variable. */
export interface GetTemplate {
  prompt_id: string;
}

export interface GetWireframe {
  /** List only this route. */
  route?: string | null;
}

export interface GitHubSummary {
  /** Of the counts: `unavailable` without gh, its login or a remote on GitHub. */
  status: "ok" | "unavailable" | "error";
  /** When the counts were fetched. With none, the time of the attempt. */
  fetchedAt: string;
  source?: "gh-cli" | "none";
  message?: string | null;
  repo?: string | null;
  url?: string | null;
  stargazerCount?: number | null;
  openIssueCount?: number | null;
  openPullRequestCount?: number | null;
  branch?: string | null;
  /** The last 30 days, oldest first, by the author's time. Empty where there is no repository. */
  commitsPerDay?: CommitDay[];
  /** The last 50, newest first. */
  recentCommits?: RecentCommit[];
  /** Why git has no answer. */
  gitMessage?: string | null;
}

export interface GitStatus {
  tentacleId: string;
  workspaceMode?: "worktree";
  worktreeId: string;
  /** `HEAD` when it is on no branch. */
  branchName: string;
  upstreamBranchName: string | null;
  defaultBaseBranchName: string | null;
  isDirty: boolean;
  hasConflicts: boolean;
  changedFiles: string[];
  aheadCount: number;
  /** Both counts are against the upstream, and 0 without one. */
  behindCount: number;
  insertedLineCount: number;
  /** Both counts are against HEAD, without untracked files. */
  deletedLineCount: number;
  remoteName: string | null;
  /** A rebase, merge, cherry-pick or revert that was begun in the worktree and waits. */
  unfinished: string | null;
}

export interface Grant {
  /** Null until the user has been asked. */
  allow?: boolean | null;
  /** The notebook that an agent is waiting to run. */
  requestedFor?: string | null;
}

export interface Heatmap {
  /** Oldest first, without the days that have no usage. Other lists have the most tokens first. */
  days: HeatmapDay[];
  /** Each is a folder, with ~ for the home folder. */
  projects: string[];
  models: string[];
  today: string;
  totals: LoggedTokens;
  sessions: number;
  byProject: HeatmapShare[];
  byModel: HeatmapShare[];
  byProvider: HeatmapShare[];
  peakDate: string | null;
  /** Days in a row with usage, up to today or yesterday, whatever the period. */
  streak: number;
  longestStreak: number;
  rows: HeatmapRow[] | null;
  /** How many files were found. */
  logs: number;
  /** Where they were looked for. */
  folders: string[];
  skipped: SkippedLogRows;
}

export interface HeatmapDay {
  totalTokens: number;
  /** Without cache reads and writes. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheCreationTokens: number;
  messages: number;
  /** As 2026-01-31. */
  date: string;
  sessions: number;
  projects: HeatmapSlice[];
  models: HeatmapSlice[];
}

export interface HeatmapRow {
  totalTokens: number;
  /** Without cache reads and writes. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheCreationTokens: number;
  messages: number;
  date: string;
  project: string;
  providerId: string;
  model: string;
}

export interface HeatmapShare {
  totalTokens: number;
  /** Without cache reads and writes. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheCreationTokens: number;
  messages: number;
  key: string;
}

export interface HeatmapSlice {
  key: string;
  tokens: number;
}

export interface HeavyResource {
  name: string;
  size: number;
  duration: number;
}

export interface History {
  current_route?: string | null;
  navigation_path?: string[] | null;
  recent_actions?: Record<string, unknown>[] | null;
  not_captured?: boolean | null;
}

/** The other fields are those of Claude Code's hook. */
export interface Hook {
  hook_name: string;
  /** Or the `X-Octogent-Session` header, or `?octogent_session=`. A terminal's key names its own. */
  terminalId?: string;
}

export interface IgnoredWork {
  /** The first 20. */
  paths: string[];
  total: number;
}

export interface ImportPath {
  path: string;
  count: number;
}

export interface ImportedTentacles {
  imported: string[];
}

export interface InFile {
  /** Relative to the project. */
  file: string;
}

export interface InNotebook {
  /** The notebook, relative to the project. */
  path: string;
}

export interface InTab {
  /** The notebook, relative to the project. */
  path: string;
  /** Any name that is unique to this open document. */
  tab: string;
}

export interface Include {
  task_id: string;
  /** Without it, all of them. */
  paths?: string[] | null;
}

export interface Included {
  paths: string[];
}

export interface IndexState {
  state: "empty" | "scanning" | "ready";
  done?: number;
  /** While it scans: the files to parse. */
  total?: number;
  files?: number;
  scannedAt?: number | null;
  /** The first 500 of the files that were left out, or read only in part. */
  problems: FileProblem[];
  problemCount: number;
}

export interface Ingest {
  /** Each has `method` and `pathNoQuery`, and may have `origin`, `url`, `route`, `status`, `startedAt` and `durationMs`. One that is malformed is not counted. */
  calls: unknown[];
}

export interface Ingested {
  ok?: true;
  ingested: number;
}

export interface InitDraft {
  spec: Record<string, unknown>;
  styleGuide: string;
  styleGuideExists: boolean;
  designSpecExists: boolean;
  /** Tokens that are not in `spec`, and that the reviewer can bring back. */
  setAside: SetAside[];
  /** What the agent suggests for each persona. */
  directions: Record<string, string>;
  /** What was left out, and why. */
  notes: string[];
}

export interface InitState {
  running?: boolean;
  startedAt?: number | null;
  finishedAt?: number | null;
  committedAt?: number | null;
  result?: "success" | "error" | "cancelled" | "awaiting_review" | null;
  error?: string | null;
  steps: InitStep[];
  draft?: InitDraft | null;
  agentLines: string[];
  agentCli?: string | null;
  tokenUsage?: InitUsage | null;
}

export interface InitStep {
  id: "framework" | "themes" | "agent-scan" | "agent-configs" | "components" | "data-sources" | "api-schemas";
  label: string;
  status: "pending" | "running" | "success" | "error" | "skipped";
  message?: string | null;
  startedAt?: number | null;
  finishedAt?: number | null;
}

export interface InitUsage {
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number | null;
  cacheCreationTokens?: number | null;
  turns?: number;
}

export interface InsertCell {
  /** The notebook, relative to the project. */
  path: string;
  /** The task that this is for. It matters only while several are in progress. */
  task_id?: string | null;
  source: string;
  type?: "code" | "markdown" | "raw";
  /** The id of the cell to follow. With neither this nor `before`, the new cell goes last. */
  after?: string | null;
  before?: string | null;
}

export interface InstanceAnchor {
  file: string;
  line: number;
  position: "before" | "after" | "append" | "prepend";
  component?: string | null;
  targetTag?: string | null;
  targetEid?: string | null;
}

export interface InstanceContent {
  tag: string;
  componentName?: string | null;
  library?: string | null;
  module?: string | null;
  props?: Record<string, unknown> | null;
  classes?: string | null;
  text_content?: string | null;
}

export interface Interrupted {
  was_running: boolean;
}

export interface Judge {
  findingId: string;
  /** The finding's value when its task was made. */
  before: number;
  /** It came from a recording. */
  recorded?: boolean;
  loads: Measurement[];
}

export interface JudgeSketch {
  canvas: WireframeCanvas;
  /** By block id. */
  seen: Record<string, BlockSeen>;
}

export interface Judgement {
  state: "gone" | "still_there" | "unchecked";
  message: string;
  /** Those that most of the loads had. */
  findings: PerfFinding[];
  /** False while another load could change the answer. */
  settled: boolean;
}

export interface Keep {
  task_id: string;
  path: string;
  cells: string[];
  keep?: boolean;
}

export interface KeyState {
  hasEnv: boolean;
}

export interface LeftOut {
  path: string;
  reason: "ignored" | "environment" | "private" | "too_large" | "unreadable";
}

export interface Library {
  name: string;
  version: string;
  components: Component[];
  own?: boolean;
  problem?: string;
  icons?: Component[];
}

export interface LibraryPage {
  name: string;
  version: string;
  own: boolean;
  total: number;
  problem?: string;
  components: (ComponentSummary | Component)[];
}

export interface LibraryPrompt {
  name: string;
  source: "user" | "builtin";
  content: string;
  variables: string[];
  /** The built-in text that this prompt of the user's hides. */
  builtinContent?: string | null;
  /** A text that an agent has proposed for it. */
  proposal?: string | null;
  /** Why its file cannot be read. */
  problem?: string | null;
}

export interface LimitWindow {
  name: "primary" | "secondary" | "sonnet" | "opus";
  usedPercent: number;
  /** The window's length. */
  minutes?: number | null;
  resetAt?: string | null;
  observedAt: string;
  source: "status-line" | "run-output" | "session-log";
  label: string;
  /** The window has ended since, so its figure no longer holds. */
  hasReset: boolean;
}

export interface ListAnchors {
  route?: string | null;
  file?: string | null;
}

export interface ListApps {
  /** List the apps in this task's worktree, in place of those in your folder. */
  taskId?: string | null;
}

export interface ListComponents {
  /** A package's name. `Project` is the project's own. */
  library?: string | null;
  /** Only what this micro-frontend or workspace package defines, depends on or uses. */
  mfe?: string | null;
  /** Words to find in the name, category or description. */
  search?: string | null;
  /** button, form, overlay, data, container, navigation, feedback, display, layout or chart. */
  category?: string | null;
  /** Only those that the project uses. */
  used_only?: boolean;
}

export interface ListConversations {
  /** Tasks' threads too. */
  threads?: boolean;
}

export interface ListEdits {
  /** Only the newest so many. */
  limit?: number | null;
}

export interface ListEndpoints {
  /** Only the calls that this page made. */
  route?: string | null;
  method?: string | null;
  /** Text in the path, the pattern or a sample URL. */
  search?: string | null;
  /** Only the endpoints that no data source in the code is known to call. */
  orphans_only?: boolean;
  /** Join each endpoint with its data sources, its schema operation and its handler. */
  enrich?: boolean;
  /** Another name for `enrich`. */
  merge_static?: boolean;
}

export interface ListMessages {
  task_id: string;
  /** Only the messages after the one with this id. */
  after?: string | null;
  /** Only the messages before the one with this id. */
  before?: string | null;
  /** Only this many, the newest. */
  last?: number | null;
}

export interface ListModels {
  /** Ask the programs again, however recently they answered. */
  refresh?: boolean;
  cli: "claude-local" | "codex-local" | "opencode-local" | "copilot-local" | "anthropic" | "openai" | "openrouter" | "openai-compatible" | "paperclip";
}

export interface ListSchemas {
  kind?: "openapi" | "graphql" | "trpc" | "jsonschema" | null;
  /** Include each schema's operations. */
  detail?: boolean;
}

export interface ListSources {
  kind?: "composable" | "signal" | "store" | "fetch" | "graphql" | "loader" | "rpc" | null;
  /** It narrows only `libraries`. */
  library?: string | null;
  /** Text in a name, an endpoint, a query or `python_kind`. */
  search?: string | null;
  used_only?: boolean;
  /** An MFE id, or the name of a package. */
  mfe?: string | null;
  /** Also list the endpoints that the app was seen to call, and that no source explains. */
  merge_runtime?: boolean;
  /** Add `runtime_endpoints`: all that the app was seen to call. */
  include_runtime?: boolean;
  /** The most entries to give. The MCP tool gives 100 unless told otherwise. */
  limit?: number | null;
  offset?: number;
}

export interface ListTasks {
  status?: "pending" | "in_progress" | "applied" | "review" | "accepted" | "denied" | "needs_info" | "blocked" | null;
  /** Tasks of this micro-frontend, and those that belong to none. */
  mfe?: string | null;
  /** List the archive instead of the open tasks. */
  archived?: boolean;
  /** Over MCP and the CLI, give whole tasks instead of summaries. */
  detail?: boolean;
  limit?: number | null;
  offset?: number;
}

export interface ListTentacles {
  /** Leave `todoItems` empty. */
  brief?: boolean;
}

export interface ListUsage {
  /** 500 at most. */
  limit?: number;
}

export interface LoadTiming {
  name: "LCP" | "FCP" | "TTFB";
  value: number;
  element?: Culprit | null;
}

export interface Locate {
  /** A file or folder, relative to the server's root. */
  path?: string;
}

export interface Located {
  /** The value for `?project=`. It is empty for the default project. */
  project: string;
  name: string;
  root: string;
  /** The project's folder relative to the server's root, or null if it lies outside. */
  serverPath: string | null;
}

export interface LoggedTokens {
  totalTokens: number;
  /** Without cache reads and writes. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheCreationTokens: number;
  messages: number;
}

export interface Login {
  /** The caller's name, where the login has one, as on a hub. */
  name: string | null;
  /** The server as a browser reaches it. Only a path, on a hub that no browser has come through yet. */
  url: string;
}

/** How many of the page's elements are like a block, itself included. */
export interface Lookalikes {
  /** With its tag and text. */
  same: number;
  /** With its tag and first class. */
  similar: number;
}

export interface Loop {
  iterable: string;
  alias?: string | null;
}

export interface LostStore {
  id: string;
  /** How many were open. */
  tasks: number;
  archived: number;
  /** How the newest open tasks begin, to tell whose they are. */
  examples: string[];
  changedAt: number;
}

export interface LostStores {
  /** Newest first. */
  stores: LostStore[];
}

export interface Measurement {
  mode: "scan" | "recording";
  route: string;
  duration: number;
  timings?: LoadTiming[];
  navigation?: PageNavigation | null;
  events?: PageEvent[];
  resources?: PageResource[];
  /** The kinds of event that this browser reports. */
  observed?: ("interaction" | "long-task" | "shift")[];
  /** The page showed no text and no picture. */
  blank?: boolean;
  /** The page had more entries than the limit. */
  cut?: boolean;
}

export interface Message {
  providerId?: string | null;
  model?: string | null;
  usage?: TokenUsage | null;
  sessionId?: string | null;
  blocks?: Record<string, unknown>[] | null;
  isPartial?: boolean | null;
  lastEventAt?: number | null;
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  toolCalls?: Record<string, unknown>[] | null;
  toolUseId?: string | null;
  id: string;
  ts: number;
  by?: Author | null;
  /** The last to change it, of those who did not write it. */
  editedBy?: Author | null;
  /** The run that wrote it. */
  runId?: string | null;
  /** It says why a run failed. */
  problem?: MessageProblem | null;
  /** It is a remark about a run, which goes on. */
  notice?: boolean | null;
}

export interface MessageProblem {
  cause: string;
}

export interface Messages {
  taskId: string;
  messages: Message[];
  /** True if `last` left out earlier ones. */
  earlier?: boolean | null;
  /** Lines of the thread's file that could not be read. */
  damage?: string[] | null;
}

export interface ModelChoice {
  id: string;
  label: string;
  source: "auto" | "discovered" | "static";
}

export interface Models {
  cli: "claude-local" | "codex-local" | "opencode-local" | "copilot-local" | "anthropic" | "openai" | "openrouter" | "openai-compatible" | "paperclip";
  /** The first has no id, and leaves the choice to the provider. */
  models: ModelChoice[];
  discovered: boolean;
  cachedAt: number;
  error?: string | null;
}

export interface MonitorConfig {
  providerId?: "x";
  queryTerms: string[];
  refreshPolicy: MonitorPolicy;
  providers: MonitorProviders;
}

export interface MonitorCredentials {
  isConfigured: boolean;
  /** The token's last four characters. */
  bearerTokenHint: string | null;
  updatedAt: string | null;
  apiKeyHint?: null;
  hasApiSecret?: boolean;
  hasAccessToken?: boolean;
  hasAccessTokenSecret?: boolean;
}

export interface MonitorFeed {
  providerId?: "x";
  /** Whether there is a token. */
  isConfigured: boolean;
  queryTerms: string[];
  refreshPolicy: MonitorPolicy;
  lastFetchedAt: string | null;
  staleAfter: string | null;
  isStale: boolean;
  lastError: string | null;
  /** After a failure, reading the feed does not ask X again before this. */
  retryAt: string | null;
  posts: MonitorPost[];
  usage: MonitorUsage | null;
}

export interface MonitorPolicy {
  maxCacheAgeMs?: number;
  maxPosts?: number;
  searchWindowDays?: 1 | 3 | 7;
  /** A page is 100 posts. X bills for each post that is read. */
  maxPagesPerTerm?: number;
}

export interface MonitorPost {
  source?: "x";
  id: string;
  /** Plain text. */
  text: string;
  /** The handle without its @. Empty if X withheld it. */
  author: string;
  createdAt: string;
  likeCount: number;
  permalink: string;
  matchedQueryTerm: string | null;
}

export interface MonitorProvider {
  credentials: MonitorCredentials;
}

export interface MonitorProviders {
  x: MonitorProvider;
}

/** Search needs only this. An API key or access token that is sent along is not kept. */
export interface MonitorToken {
  bearerToken: string;
}

/** The posts that the token's X project has read in this billing month. */
export interface MonitorUsage {
  status: "ok" | "unavailable" | "error";
  source: "x-api" | "none";
  fetchedAt: string;
  message?: string | null;
  cap?: number | null;
  used?: number | null;
  remaining?: number | null;
  resetAt?: string | null;
}

export interface NotebookChange {
  cells: CellChange[];
  cellsBefore: number;
  /** The id and index of each cell whose outputs are older than an edit, changed or not. */
  stale: [string, number][];
  /** The keys of the notebook's own metadata that changed. */
  settings: string[];
}

export interface NotebookPage {
  path: string;
  language: string;
  kernel: string;
  total: number;
  /** Where the next page starts. Null on the last. */
  next_offset: number | null;
  cells: CellText[];
  images: OutputImage[];
}

export interface ObservedRequest {
  method: string;
  endpoint: string;
  count: number;
  status?: number | null;
  response_schema_ref?: string | null;
  schema_in_repo?: boolean | null;
  handler?: Record<string, unknown> | null;
}

export interface Octopus {
  animation?: string | null;
  expression?: string | null;
  accessory?: string | null;
  hairColor?: string | null;
}

export interface Ok {
  ok?: true;
}

export interface Omission {
  /** A file, a folder, or `folder/*.ext` for many of a kind. */
  path: string;
  kind: "python" | "packages" | "settings" | "data" | "output";
  count: number;
  how: "copy" | "link" | "skip";
}

export interface Outcome {
  reverted?: string[];
  /** Files that were left exactly as they are. */
  conflicts?: string[];
  /** Why, for each conflict. */
  reasons?: Record<string, string>;
  /** Files that still have changes which may be someone else's. Name them to undo those too. */
  unattributed?: string[];
}

export interface OutputImage {
  caption: string;
  mimeType: string;
  data: string;
}

export interface PackageEntry {
  name: string;
  /** Relative to the workspace. */
  dir: string;
  mfe?: string | null;
}

export interface Packages {
  root: string;
  isWorkspace: boolean;
  /** Those with an MFE id first. */
  packages: PackageEntry[];
  currentDir: string;
}

export interface PageEvent {
  kind: "navigation" | "action" | "interaction" | "long-task" | "shift";
  /** Since the start of the measurement. */
  at: number;
  /** A duration, or a shift's score. */
  value?: number;
  text?: string;
  element?: Culprit | null;
}

export interface PageNavigation {
  domContentLoaded: number;
  loadComplete: number;
  ttfb: number;
}

export interface PageResource {
  url: string;
  type: "document" | "script" | "css" | "img" | "font" | "media" | "fetch" | "other";
  at: number;
  duration: number;
  /** Uncompressed. Another host need not tell. */
  size?: number | null;
  failed?: boolean;
  /** The tag that shows it, for a large picture. */
  element?: Culprit | null;
}

export interface PatchMessage {
  providerId?: string | null;
  model?: string | null;
  usage?: TokenUsage | null;
  sessionId?: string | null;
  blocks?: Record<string, unknown>[] | null;
  isPartial?: boolean | null;
  lastEventAt?: number | null;
  task_id: string;
  message_id: string;
  content?: string | null;
}

export interface PerfFinding {
  findingId: string;
  category: "vital" | "resource" | "long-task" | "bundle";
  severity: "good" | "needs-improvement" | "poor";
  title: string;
  detail: string;
  value: number;
  unit: "ms" | "bytes" | "";
  metric?: string | null;
  resources?: HeavyResource[] | null;
  element?: Culprit | null;
}

export interface PerfSnapshot {
  url: string;
  route: string;
  timestamp: number;
  mode: "scan" | "recording";
  vitals: Vital[];
  navigation?: PageNavigation | null;
  resourceSummary: ResourceSummary;
  /** The scripts of each npm package, the heaviest first. */
  packages: Record<string, Weight>;
  longTaskCount: number;
  totalBlockingTime: number;
  findings: PerfFinding[];
}

export type Performance = Record<string, unknown>;

export interface Persistence {
  state: "ok" | "degraded";
  lastError?: string | null;
}

export interface Persona {
  id: string;
  name: string;
  takes: string;
  /** What it is told about itself, before the project's directions. */
  role: string;
  projectDirections: string;
  /** Null where the project pins none, as for `model` and `effort`. */
  providerId: "claude-local" | "codex-local" | "opencode-local" | "copilot-local" | "anthropic" | "openai" | "openrouter" | "openai-compatible" | "paperclip" | null;
  model: string | null;
  effort: "auto" | "minimal" | "low" | "medium" | "high" | null;
  /** For when neither it nor the settings name an effort. */
  usualEffort: "auto" | "minimal" | "low" | "medium" | "high" | null;
}

export interface Personas {
  personas: Persona[];
}

export interface Picture {
  filename: string;
  /** The snapshot of the source that the page was showing. */
  snapshot: string | null;
  takenAt: number;
  /** Whether the source had changed since the round ended. */
  laterEdits: boolean;
}

export interface PlaceCalls {
  app_id: string;
  calls: StackCall[];
}

export interface PlacedCall {
  source: string;
  function?: string | null;
  code?: string | null;
  /** Absent for a library's or the browser's code. */
  file?: string | null;
  line?: number | null;
  precision?: "exact" | "approximate" | null;
}

export interface PlacedCalls {
  calls: PlacedCall[];
}

export interface PlacedTodo {
  text: string;
  done: boolean;
  /** Send it as `expectedKey`. It tells equal texts apart. */
  key: string;
  depth: number;
  /** The heading above it. */
  section: string;
  /** Its open task. */
  taskId: string | null;
}

export interface Playbook {
  task_type: string;
  file: string;
  content: string;
}

export interface PostMessage {
  providerId?: string | null;
  model?: string | null;
  usage?: TokenUsage | null;
  sessionId?: string | null;
  blocks?: Record<string, unknown>[] | null;
  isPartial?: boolean | null;
  lastEventAt?: number | null;
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  toolCalls?: Record<string, unknown>[] | null;
  toolUseId?: string | null;
  task_id: string;
}

export interface PreviewPrompt {
  content: string;
  variables?: Record<string, string>;
}

export interface Probe {
  hasData: boolean;
  primaryKind?: "composable" | "signal" | "store" | "fetch" | "graphql" | "loader" | "rpc" | null;
  primaryName?: string | null;
}

/** Also the data of the `verify:progress` event. */
export interface Progress {
  taskId: string;
  path: string;
  done: number;
  total: number;
}

export interface ProjectComponents {
  library: Library;
  scannedAt: number;
}

export interface ProjectList {
  current: Located;
  /** The default project first, then by path. */
  projects: Located[];
}

export interface Prompt {
  name: string;
  source: "user" | "builtin";
  content: string;
}

export interface PromptList {
  prompts: PromptName[];
}

export interface PromptName {
  name: string;
  source: "user" | "builtin";
}

export interface PromptPreview {
  prompt: string;
  variables: PromptVariable[];
}

export interface PromptRef {
  prompt_id: string;
}

export interface PromptVariable {
  name: string;
  /** The one given, else the default. With neither, the placeholder stays. */
  value: string | null;
}

export interface PropBinding {
  name: string;
  kind: "literal" | "bound" | "unknown";
  /** A literal's value, or the expression. */
  source: string;
  /** The literal is written as code, as in `size={3}`. */
  expression_literal?: boolean | null;
  reason?: string | null;
}

export interface PropEdge {
  from_file: string;
  from_line: number;
  /** The child's tag. */
  to_hint: string;
  /** Left out for a component that is not the project's. */
  to_file?: string | null;
  prop_name: string;
  source_expr: string;
}

export interface ProposePrompt {
  prompt_id: string;
  /** The whole template, as Markdown. */
  content: string;
}

export interface ProviderState {
  found: boolean;
  binPath?: string | null;
  version?: string | null;
  /** Null where the program cannot be asked. */
  loggedIn?: boolean | null;
  /** What to do, if it is not ready. */
  hint?: string | null;
  id: "claude-local" | "codex-local" | "opencode-local" | "copilot-local" | "anthropic" | "openai" | "openrouter" | "openai-compatible" | "paperclip";
  label: string;
  kind: "cli" | "api";
  /** Whether a run is likely to start. A CLI with a model of the user's own can work without a login. */
  ready: boolean;
  /** What it may do in each mode. */
  modes: Record<string, string>;
  /** The modes that it cannot hold on this machine, and why. */
  refuses: Record<string, string>;
}

export interface ProviderUsage {
  /** Without cache reads and writes. */
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number;
  cacheCreationTokens?: number;
  /** How many entries there are. */
  turns?: number;
  estimatedTurns?: number;
  providerId: string;
}

export interface Prune {
  /** Take tasks that have been in the archive for this many days or more. */
  days?: number;
  /** Without it, nothing is removed: the result lists what would be. */
  remove?: boolean;
  /** The task ids and mirrors from a listing, so that nothing unlisted goes. A mirror must be named. */
  only?: string[] | null;
}

export interface Pruned {
  tasks: PrunedTask[];
  /** Snapshots that no remaining round needs. */
  snapshots: string[];
  /** Folders that have been moved or deleted, whose stores' mirrors have not been written for `days`. */
  mirrors?: string[];
  removed: boolean;
}

export interface PrunedTask {
  id: string;
  description: string;
  archivedAt: number;
}

export interface PrunedTerminals {
  prunedTerminalIds: string[];
}

export interface PullRequest {
  tentacleId: string;
  workspaceMode?: "worktree";
  worktreeId: string;
  /** With `none`, the fields that describe one are null. */
  status?: "none" | "open" | "merged" | "closed";
  number?: number | null;
  url?: string | null;
  title?: string | null;
  baseRef?: string | null;
  headRef?: string | null;
  isDraft?: boolean | null;
  mergeable?: "MERGEABLE" | "CONFLICTING" | "UNKNOWN" | null;
  mergeStateStatus?: string | null;
}

export interface Question {
  id: string;
  text: string;
  type?: "text" | "choice";
  options?: string[] | null;
}

export interface Queued {
  runs: Run[];
  /** How many waiting tasks did not fit in the queue. */
  left: number;
}

export interface Ran {
  status: "ok" | "error" | "timeout" | "interrupted";
  kernel: "own" | "fresh";
  /** The cell in which the run stopped. The cells after it did not run. */
  stopped_at: string | null;
  /** The last ones, if there are too many to list. */
  cells: RanCell[];
  images: OutputImage[];
}

export interface RanCell {
  id: string;
  execution_count: number | null;
  outputs: Summary[];
}

export interface ReadFile {
  /** Relative to the project. */
  path?: string;
}

export interface ReadLog {
  app_id: string;
  /** The `next` of an earlier reply, to get only what is new. */
  after?: number;
}

export interface ReadMonitorFeed {
  /** Answer at once with what is kept, and do not ask X. */
  cached?: boolean;
}

export interface ReadNotebook {
  /** The notebook, relative to the project. */
  path: string;
  /** Read only this cell, with longer outputs. */
  cell_id?: string | null;
  offset?: number;
  limit?: number;
  /** Also return the first four pictures among the outputs read, as images. */
  images?: boolean;
}

export interface ReadTerminal {
  terminal_id: string;
  /** The `end` of an earlier answer. */
  since?: number;
  /** That answer's `start`. If the terminal has been resumed since, all of its output is given. */
  start?: string;
  /** Seconds to wait, if there is nothing new. */
  wait?: number;
  /** Leave out escape sequences and carriage returns. */
  plain?: boolean;
}

export interface RecentCommit {
  hash: string;
  shortHash: string;
  subject: string;
  body: string;
  authorName: string;
  authorEmail: string;
  authoredAt: string;
  filesChanged: number;
  insertions: number;
  deletions: number;
  /** A merge's changes are counted in the commits that it brings, so its own counts are 0. */
  isMerge: boolean;
}

export interface Recheck {
  /** For a style, token or wireframe task, `gone` means that the page shows what was asked for. */
  state: "gone" | "still_there" | "unchecked";
  /** What was seen, or why nothing could be. */
  message: string;
  parts?: VerdictPart[];
  title: string;
  /** Findings that the page did not have when the task was made. */
  new?: Sighting[];
  at: number;
  /** The snapshot of the source that the page was showing. */
  snapshot?: string | null;
  /** A digest of the project's files at that time. */
  files?: string | null;
  /** Whether the source had changed since the round ended. */
  laterEdits?: boolean;
  /** Whether the files have changed since. Worked out for an open task's last round only. */
  changedSince?: boolean;
}

/** The other fields are those of Claude Code's PostToolUse hook. */
export interface RecordEdit {
  tool_name?: string | null;
  /** It names the file in `file_path`, `notebook_path` or `path`. */
  tool_input?: Record<string, unknown> | null;
  session_id?: string | null;
  /** Or the `X-Octogent-Session` header, or `?octogent_session=`. A terminal's key names its own. */
  terminalId?: string;
}

export interface Recorded {
  ok?: true;
  /** Present if no file was named. */
  skipped?: true | null;
}

/** What was kept of a removed worktree. */
export interface Recovery {
  name: string;
  /** A commit of its files, on top of its own commits. */
  ref?: string | null;
  /** Its files that git does not keep: ignored ones, and repositories inside it. */
  folder?: string | null;
}

export interface RecoveryRef {
  name: string;
}

export interface RemainingTodos {
  total: number;
  done: number;
  items: TodoItem[];
  removed: RemovedTodo;
}

export interface RemoveWorktree {
  /** Or the id of a terminal in it. */
  worktree_id: string;
  force?: boolean;
}

export interface RemovedTodo {
  /** From 0. */
  line: number;
  /** The line as it was written. */
  source: string;
}

export interface RemovedWorktree {
  recovered: Recovery | null;
}

export interface RenameTerminal {
  terminal_id: string;
  name: string;
}

export interface RenderedHtml {
  task_id: string;
  rendered: string | null;
  source?: "embedded" | "sidecar" | null;
  not_captured?: boolean | null;
}

export interface Report {
  version: string;
  changes: Record<string, unknown>[];
  performance?: Performance | null;
}

export interface ResizeTerminal {
  terminal_id: string;
  cols: number;
  rows: number;
}

export interface Resolve {
  tag?: string | null;
  text?: string | null;
  classes?: string[];
  limit?: number;
}

export interface ResolveEndpoint {
  /** A concrete address or path, such as `/api/users/42`. */
  url: string;
  method?: string | null;
}

export interface ResolvedEndpoint {
  match: SchemaMatch | null;
  handler?: EndpointHandler | null;
}

export interface ResourceSummary {
  totalRequests: number;
  totalTransferSize: number;
  byType: Record<string, Weight>;
}

export interface Review {
  rounds: Round[];
  /** This task's own changes, original against latest. */
  files: FileChange[];
  /** Changes that may be someone else's. They are undone only when named. */
  unattributed: FileChange[];
  undone: FileChange[];
  /** The first hundred paths that the snapshots do not hold. */
  leftOut: LeftOut[];
  warnings: ReviewWarning[];
  before: string | null;
  after: Picture | null;
  needsPicture: boolean;
  verifying: Progress | null;
  /** While the task has one. Its changes then reach the user's folder only with Accept. */
  worktree: WorktreeState | null;
}

export interface ReviewWarning {
  code: "no_changes" | "unrelated_files" | "mass_deletion" | "overlapping_rounds" | "not_snapshotted" | "left_out_changed" | "stale_outputs" | "check_failed" | "accept_conflict" | "outside_rounds";
  message: string;
}

export interface Round {
  number: number;
  startedAt: number;
  endedAt?: number | null;
  agent?: string;
  /** The status that ended the round. */
  outcome?: string | null;
  resolution?: string | null;
  feedback?: string | null;
  picture?: Picture | null;
  verification?: Verification | null;
  check?: Check | null;
  recheck?: Recheck | null;
  before?: string | null;
  /** The newest snapshot that the round has been followed to. */
  after?: string | null;
  paths: string[];
}

export interface RouteBindings {
  params?: string | null;
  query?: string | null;
}

export interface Run {
  id: string;
  taskId?: string | null;
  scope?: "task" | "init" | "apply" | "chat";
  state: "queued" | "running" | "checking" | "done" | "failed" | "stopped";
  providerId: "claude-local" | "codex-local" | "opencode-local" | "copilot-local" | "anthropic" | "openai" | "openrouter" | "openai-compatible" | "paperclip";
  model?: string;
  mode: "plan" | "default" | "bypass";
  resumed?: boolean;
  inWorktree?: boolean;
  queuedAt: number;
  startedAt?: number | null;
  endedAt?: number | null;
  problem?: RunProblem | null;
  usage?: TokenUsage | null;
}

export interface RunCells {
  /** The notebook, relative to the project. */
  path: string;
  /** The task that this is for. It matters only while several are in progress. */
  task_id?: string | null;
  /** They run in the notebook's order. Without this, every code cell runs. */
  cell_ids?: string[] | null;
  /** Use a new kernel even if the notebook has one. It runs the cells above yours first. */
  fresh?: boolean;
  timeout_seconds?: number;
  /** Also return the first four pictures that the cells drew, as images. */
  images?: boolean;
}

export interface RunCheck {
  task_id: string;
  /** Without it, the call returns at once; `review:updated` tells the rest. */
  wait?: boolean;
}

export interface RunProblem {
  cause: "missing" | "login" | "rate_limit" | "model" | "unreachable" | "session_lost" | "bad_output" | "idle" | "timeout" | "interrupted" | "crashed";
  message: string;
}

export interface RunRef {
  run_id: string;
}

export interface RunSetupStep {
  step_id: string;
}

export interface Runs {
  /** All that are queued or at work, and each task's latest. Oldest first. */
  runs: Run[];
  /** The most that ANNOTASK_MAX_PERMISSION allows. */
  maxMode: "plan" | "default" | "bypass";
}

export interface SavePrompt {
  prompt_id: string;
  content: string;
  /** The text that your edit began from, empty for a new prompt. If it has changed, the answer is 409. */
  expected?: string | null;
}

export interface ScanTarget {
  exists: boolean;
  mtime: number | null;
}

export interface ScanTargets {
  designSpec: ScanTarget;
  agentConfigs: ScanTarget;
}

export interface SchemaMatch {
  schema_location: string;
  schema_kind: "openapi" | "graphql" | "trpc" | "jsonschema";
  operation: ApiOperation;
  schema_in_repo: boolean;
  /** From 0.1 to 1. */
  confidence: number;
  /** A short name for the response, such as `User[]`. */
  response_schema_ref?: string | null;
}

export interface SchemaProblem {
  location: string;
  reason: string;
}

export interface Screenshot {
  filename: string;
}

export interface SearchComponents {
  /** A package's name. `Project` is the project's own. */
  library?: string | null;
  /** Only what this micro-frontend or workspace package defines, depends on or uses. */
  mfe?: string | null;
  /** Words to find in the name, category or description. */
  search?: string | null;
  /** button, form, overlay, data, container, navigation, feedback, display, layout or chart. */
  category?: string | null;
  /** Only those that the project uses. */
  used_only?: boolean;
  /** Give props, slots and events, not only their counts. */
  detail?: boolean;
  /** For each library. */
  limit?: number;
  offset?: number;
}

export interface SearchConversations {
  /** Plain text. Case, spacing and accents do not count. */
  q: string;
  /** Tasks' threads too. */
  threads?: boolean;
  offset?: number;
  limit?: number;
}

export interface SeenOn {
  route: string;
  count?: number;
  lastSeenAt?: number;
}

export interface Selection {
  task_id: string;
  /** Without it, all of the task's own changes. */
  paths?: string[] | null;
  /** Only these cells of the one notebook in `paths`. Without it, all that have not been kept. */
  cells?: string[] | null;
  /** For a named file that has both, take the unattributed changes as well as the task's own. */
  unattributed?: boolean;
}

export interface SendToChannel {
  terminal_id: string;
  content: string;
  /** Only the user may set it. An agent's message is from the terminal of its key. */
  fromTerminalId?: string | null;
}

export interface SessionBatch {
  id: string;
  taskId: string;
  files: string[];
  created: string[];
  startedAt: number;
  finishedAt?: number | null;
  /** It is running from when it is applied until its task's agent stops. */
  status: "running" | "done" | "failed";
  coverage: "full";
}

/** A change of the live report, or a direction. Its other fields depend on `type`. */
export interface SessionChange {
  type: string;
}

export interface SessionEntry {
  id: string;
  ordinal: number;
  ts: number;
  route: string;
  change: SessionChange;
  anchor: EntryAnchor;
  live: EntryState;
  evidence?: EntryEvidence | null;
  instanceId?: string | null;
  eid?: string | null;
  /** From then on `live` follows that task, whatever its type. */
  taskId?: string | null;
  breakpointId?: string | null;
}

export interface SessionSnapshots {
  files: Record<string, BatchFile>;
  /** Oldest first. */
  batches: SessionBatch[];
}

export interface SetAside {
  category: "colors" | "typography.families" | "typography.scale" | "spacing" | "borders.radius";
  token: Record<string, unknown>;
  reason: string;
}

export interface SetColor {
  tentacle_id: string;
  color: string;
}

export interface SetConfig {
  persona_id: string;
  projectDirections?: string | null;
  /** An empty text removes the pin, as for `model` and `effort`. */
  providerId?: "claude-local" | "codex-local" | "opencode-local" | "copilot-local" | "anthropic" | "openai" | "openrouter" | "openai-compatible" | "paperclip" | "" | null;
  model?: string | null;
  effort?: "auto" | "minimal" | "low" | "medium" | "high" | "" | null;
}

/** A field that is left out is kept, and an empty one is removed. */
export interface SetConnection {
  providerId: "anthropic" | "openai" | "openrouter" | "openai-compatible" | "paperclip";
  key?: string | null;
  /** Changing it forgets the saved key. */
  baseUrl?: string | null;
  companyId?: string | null;
}

export interface SetConsent {
  app_id: string;
  /** Whether the app may run on Jupyter's origin, where it can act as you. False forgets its scripts too. */
  allow: boolean;
}

export interface SetGrant {
  /** Whether agents may run this project's notebooks, which is to run any code as you. */
  allow?: boolean;
}

export interface SetScripts {
  app_id: string;
  urls: string[];
  allow?: boolean;
}

export interface SetSkills {
  tentacle_id: string;
  suggestedSkills: string[];
}

export interface Settle {
  tag?: string | null;
  text?: string | null;
  classes?: string[];
  /** As the framework's development data names it: an absolute path, or the end of one. */
  file?: string | null;
  line?: number | null;
  /** Set if the position is not that of the tag, but of something just after it. */
  before_column?: number | null;
  doubt?: string | null;
  /** From a stamp: the CRC-32, in hex, of the file as it was when the page was made. */
  checksum?: string | null;
}

export interface Settled {
  file?: string | null;
  line?: number | null;
  precision?: "exact" | "approximate" | null;
  precision_note?: string | null;
}

export interface SetupOffer {
  isConfirmed: boolean;
  /** Why this project can have no worktrees, and what to do about it. */
  unavailable?: string | null;
  /** With the confirmed choice for each, or until then with a suggestion. */
  omitted: Omission[];
  command: string;
}

export interface SetupStatus {
  /** The project has had no task and no tentacle. */
  isFirstRun: boolean;
  shouldShowSetupCard: boolean;
  hasAnyTentacles: boolean;
  tentacleCount: number;
  nextStepId: string | null;
  steps: SetupStep[];
}

export interface SetupStep {
  id: string;
  title: string;
  description: string;
  statusText: string;
  /** `unchecked` is a program that was not asked yet; `absent` is an optional one that is not there. */
  state: "done" | "todo" | "unchecked" | "absent" | "problem";
  complete: boolean;
  required: boolean;
  actionLabel: string | null;
  guidance: string | null;
  /** What to run in a terminal. */
  command: string | null;
  providerId: "claude-local" | "codex-local" | "opencode-local" | "copilot-local" | "anthropic" | "openai" | "openrouter" | "openai-compatible" | "paperclip" | null;
}

export interface ShapeCandidate {
  name: string;
  kind?: string | null;
  file?: string | null;
  line?: number | null;
  cell?: string | null;
  endpoint?: string | null;
  method?: string | null;
}

export interface SharedAnchor {
  ordinal: number;
  of: number;
}

export interface ShownWorker {
  /** The terminal is made when the worker's turn comes. */
  terminalId: string;
  /** Where the todo was when it was handed out. */
  todoIndex: number;
  todoText: string;
  taskId: string;
  tentacleId: string;
  /** `waiting` is for the user, in the terminal. `elsewhere` means that another agent has the task. */
  state: "queued" | "starting" | "working" | "waiting" | "paused" | "blocked" | "review" | "accepted" | "elsewhere";
  /** Why it waits, is paused or is blocked. */
  detail: string;
  hasTerminal: boolean;
  /** A denial or an answer sets it to work again. */
  takesFeedback: boolean;
}

export interface Sighting {
  /** The same for the same fault, wherever its line moves. */
  key: string;
  title: string;
  file?: string | null;
  line?: number | null;
}

export interface Site {
  file: string;
  /** Where the opening tag of the element starts, as in the page's stamps. */
  line: number;
  /** For a notebook: the id of the cell that `line` counts in. */
  cell?: string | null;
  tag?: string | null;
  /** The names through which the element reads the value. */
  tainted_symbols: string[];
}

export interface SketchJudged {
  /** One for each direction. */
  parts: DirectionJudged[];
}

export interface SketchRef {
  route: string;
}

export interface Skill {
  name: string;
  description: string;
  source?: "project";
}

/** In all the logs, whatever the scope and period. */
export interface SkippedLogRows {
  /** Last lines that are half written. Each is read when it is whole. */
  unfinished: number;
  /** Rows of a type that is not known. */
  unknown: number;
  /** Rows of more than 8 MiB. */
  oversized: number;
  damaged: number;
  /** Files and folders that could not be opened. */
  unreadable: number;
}

export interface Solve {
  agentProvider?: "claude-code" | "codex" | "opencode" | "copilot";
  permissionMode?: "default" | "bypass";
  tentacle_id: string;
  /** From 0, in the file's order, done items included. */
  itemIndex: number;
  /** The text that you saw at that index. Without it, the list that you were last sent is compared. */
  expectedText?: string | null;
  expectedKey?: string | null;
  workspaceMode?: "shared" | "worktree";
}

export interface Solving {
  terminalId: string;
  tentacleId: string;
  itemIndex: number;
  workspaceMode: "shared" | "worktree";
  taskId: string;
}

export interface SourcePlace {
  name: string;
  kind: string;
  file: string;
  line?: number | null;
  cell?: string | null;
}

export interface SpecChange {
  kind: "added" | "changed" | "removed";
  what: string;
  before?: string;
  after?: string;
}

export interface StackCall {
  /** A path on the app's machine, or the path of an address. */
  source: string;
  line: number;
  function?: string | null;
  /** The text of the line as it ran, or the start of that. */
  code?: string | null;
  /** The three lines above it and the three below, which tell equal lines apart. */
  near?: string[];
  /** `source` is a page, so the script is in whichever template has this code. */
  inline?: boolean;
}

export interface StartApp {
  /** The program and its arguments. No shell reads them. */
  command?: string[] | null;
  /** Alone: attach to the app on this loopback port. With a command: the port to wait for. */
  port?: number | null;
  /** The command's folder, inside the project. */
  cwd?: string;
  /** The command's whole environment, in place of the server's. */
  env?: Record<string, string> | null;
  /** The app's id as a micro-frontend. Its elements, and so their tasks, carry it. */
  mfe?: string | null;
  /** How long the command may take to open a port before that is reported. */
  waitSeconds?: number;
}

export interface StartInit {
  /** Do not let an agent refine the tokens and draft the style guide. */
  skipAgentScan?: boolean;
  /** Do not let an agent suggest directions for the personas. */
  skipAgentConfigs?: boolean;
  skipComponents?: boolean;
  skipDataSources?: boolean;
  skipApiSchemas?: boolean;
  requestedProviderId?: "claude-local" | "codex-local" | "opencode-local" | "copilot-local" | "anthropic" | "openai" | "openrouter" | "openai-compatible" | "paperclip" | null;
  requestedModel?: string | null;
  requestedEffort?: "auto" | "minimal" | "low" | "medium" | "high" | null;
}

export interface StartRun {
  providerId?: "claude-local" | "codex-local" | "opencode-local" | "copilot-local" | "anthropic" | "openai" | "openrouter" | "openai-compatible" | "paperclip" | null;
  model?: string | null;
  effort?: "auto" | "minimal" | "low" | "medium" | "high" | null;
  mode?: "plan" | "default" | "bypass" | null;
  /** Work on a copy of your files, side by side with other such runs. A task that has one stays in it. */
  worktree?: boolean;
  task_id: string;
  /** A follow-up. It goes into the conversation, and to the agent when its present turn has ended. */
  message?: string | null;
}

export interface StartSwarm {
  agentProvider?: "claude-code" | "codex" | "opencode" | "copilot";
  permissionMode?: "default" | "bypass";
  tentacle_id: string;
  workspaceMode?: "shared" | "worktree";
  /** Without it, every open todo that no agent has and that is not in review. */
  todoItemIndices?: number[] | null;
  /** The key that you saw at each of those indices. Without it, the list you were last sent is compared. */
  expectedKeys?: string[] | null;
  /** How many work at once: 9 in worktrees, and in the shared folder as many as runs may. */
  maxWorkers?: number | null;
}

export interface StartedSwarm {
  tentacleId: string;
  /** The server coordinates, so there is no parent terminal. */
  parentTerminalId?: null;
  /** The channel to which workers send `DONE: …` or `BLOCKED: …`. */
  coordinator: string;
  workers: Assignment[];
}

export interface Status {
  status?: "ok";
  tool?: "annotask";
  version: string;
  sessionReset: boolean;
  persistence: Persistence;
  /** Edits to tasks.json that were refused in the last hour. */
  refusedEdits: string[];
}

export interface Steer {
  tentacle_id: string;
  /** Only the worker of this task. */
  taskId?: string | null;
}

export interface StyleGuide {
  content: string;
  exists: boolean;
}

export interface Suggestion {
  /** A line for a shell, in the project's folder. */
  command: string;
  framework: string;
}

export interface Suggestions {
  suggestions: Suggestion[];
}

export interface Summarise {
  /** Only the last so many days. */
  days?: number | null;
  /** Only files whose path holds this text, in any letter case. Acceptance ignores it. */
  match?: string;
  files?: number;
  pairs?: number;
}

export interface Summary {
  /** stream, error, display_data or execute_result. */
  type: string;
  mime_types: string[];
  text: string;
}

export interface Swarm {
  tentacleId: string;
  workers: ShownWorker[];
}

export interface Sync {
  /** The notebook, relative to the project. */
  path: string;
  /** Any name that is unique to this open document. */
  tab: string;
  /** As the last sync gave it. After a load or a save: the cells that were loaded or saved. */
  base: BaseCell[];
  /** SHA-256 of the file that `base` describes. */
  fileHash?: string | null;
  cells: TabCell[];
}

export interface SyncWorktree {
  /** The id of a terminal, of a worktree, or of a tentacle whose terminals have one worktree. */
  tentacle_id: string;
  baseRef?: string | null;
}

export interface Synced {
  fileHash: string;
  /** If the file has changed: SHA-256 of each text that Jupytext pairs with it, if their cells agree. */
  twinHashes: string[];
  base: BaseCell[];
  cells: SyncedCell[];
  metadata: Record<string, unknown>;
  /** Whether any text still differs from the file once these changes are made. */
  dirty: boolean;
}

/** A cell that the tab should have. A field that is null stays as the tab has it. */
export interface SyncedCell {
  /** The tab's id for it; a new one if the tab lacks the cell. */
  id: string;
  /** The id that tasks and reviews know it by. */
  stableId: string;
  type: string;
  source?: string | null;
  outputs?: Record<string, unknown>[] | null;
  /** To be set along with `outputs`. */
  executionCount?: number | null;
  /** Whether `outputs` came from a run in the notebook's own kernel, and not merely from the file. */
  trusted?: boolean;
  metadata?: Record<string, unknown> | null;
  attachments?: Record<string, unknown> | null;
  /** The file's text, where it clashes with unsaved text. Empty if the file no longer has the cell. */
  conflict?: string | null;
}

export interface SystemPrompt {
  prompt: string;
  taskType: string | null;
}

/** A cell as an open tab has it. */
export interface TabCell {
  /** The tab's own id for it. */
  id: string;
  type: string;
  source: string;
  /** If the user has run it since the last save. */
  run?: UnsavedRun | null;
}

export interface Task {
  notes?: string | null;
  /** Why the reviewer denied the work. */
  feedback?: string | null;
  /** Why the task cannot be done. Unless `status` is given, this sets it to blocked. */
  blocked_reason?: string | null;
  /** What was changed, in a sentence or two, for the reviewer. */
  resolution?: string | null;
  agent_feedback?: AgentFeedback[] | null;
  /** The micro-frontend that the task belongs to. */
  mfe?: string | null;
  screenshot?: string | null;
  intent?: string | null;
  action?: string | null;
  /** Facts about the target, such as `element_tag` and `element_text`. */
  context?: Record<string, unknown> | null;
  viewport?: Record<string, unknown> | null;
  color_scheme?: Record<string, unknown> | string | null;
  interaction_history?: Record<string, unknown> | null;
  data_context?: Record<string, unknown> | null;
  screenshot_meta?: Record<string, unknown> | null;
  permissionMode?: "plan" | "default" | "bypass" | null;
  /** The source file, relative to the project. */
  file?: string | null;
  /** Counted from 1; 0 means unknown. */
  line?: number | null;
  /** Whether `line` is known to be where the pinned element was written. */
  precision?: "exact" | "approximate" | null;
  /** Why it is approximate. */
  precision_note?: string | null;
  cell?: CellTarget | null;
  component?: string | null;
  route?: string | null;
  placement?: unknown;
  visual?: Record<string, unknown> | null;
  id: string;
  type: string;
  description: string;
  status: string;
  createdAt: number;
  updatedAt: number;
  archivedAt?: number | null;
  createdBy?: Author | null;
  /** Oldest first. */
  decisions?: Decision[] | null;
  anchor?: Fingerprint | null;
  tokenUsage?: TokenUsage | null;
  /** Its changes are made there, and reach the user's folder only with Accept. */
  worktree?: TaskWorktree | null;
}

export interface TaskList {
  version: string;
  /** The place in the log that this list is at least as new as. */
  logSeq: number;
  /** How many tasks match, before `limit` and `offset`. */
  total: number;
  tasks: Task[];
}

export interface TaskRef {
  task_id: string;
}

export interface TaskToTodo {
  task_id: string;
  tentacle_id: string;
}

export interface TaskUsage {
  /** Without cache reads and writes. */
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number;
  cacheCreationTokens?: number;
  /** How many entries there are. */
  turns?: number;
  estimatedTurns?: number;
  scope: "task" | "init" | "apply" | "chat";
  /** Null for work that belongs to no task. */
  taskId: string | null;
  /** Its start. Null if there is no such task any more. */
  description: string | null;
}

export interface TaskWorktree {
  id: string;
  branch: string;
  /** The project's folder in the worktree. */
  folder: string;
}

/** The data of the `tasks:changed` event. */
export interface TasksChanged {
  logSeq: number;
  tasks: Task[];
  removed: string[];
}

export interface Tentacle {
  tentacleId: string;
  displayName: string;
  description: string;
  /** It follows the tasks of its todos. */
  status: "idle" | "active" | "blocked" | "needs-review";
  color: string | null;
  octopus: Octopus;
  scope: TentacleScope;
  vaultFiles: string[];
  todoTotal: number;
  todoDone: number;
  todoItems: TodoItem[];
  suggestedSkills: string[];
  /** Its folder, relative to the project. One under `.octogent/` is copied before its first change. */
  path: string;
  /** Why one of its files cannot be read. */
  problem: string | null;
}

export interface TentacleDetail {
  tentacleId: string;
  displayName: string;
  description: string;
  /** It follows the tasks of its todos. */
  status: "idle" | "active" | "blocked" | "needs-review";
  color: string | null;
  octopus: Octopus;
  scope: TentacleScope;
  vaultFiles: string[];
  todoTotal: number;
  todoDone: number;
  todoItems: TodoItem[];
  suggestedSkills: string[];
  /** Its folder, relative to the project. One under `.octogent/` is copied before its first change. */
  path: string;
  /** Why one of its files cannot be read. */
  problem: string | null;
  todos: PlacedTodo[];
}

export interface TentacleRef {
  tentacle_id: string;
}

export interface TentacleScope {
  paths?: string[];
  tags?: string[];
}

/** Fields with no value are left out. */
export interface Terminal {
  terminalId: string;
  tentacleId: string;
  /** The terminal's own name. */
  tentacleName: string;
  workspaceMode: "shared" | "worktree";
  agentProvider: "claude-code" | "codex" | "opencode" | "copilot" | "shell";
  permissionMode: "plan" | "default" | "bypass";
  /** Where its program runs. */
  folder: string;
  createdAt: string;
  lifecycleState: "registered" | "running" | "stopped" | "exited" | "stale";
  worktreeId?: string | null;
  /** The task that it works on. Its key can change no other. */
  taskId?: string | null;
  parentTerminalId?: string | null;
  lifecycleReason?: "operator_stop" | "operator_kill" | "session_close" | "pty_exit" | "orphaned_process" | "missing_process" | null;
  lifecycleUpdatedAt?: string | null;
  processId?: number | null;
  startedAt?: string | null;
  endedAt?: string | null;
  exitCode?: number | null;
  exitSignal?: number | null;
  label: string;
  state: "live" | "stopped" | "exited" | "stale";
  hasUserPrompt: boolean;
  agentRuntimeState?: "idle" | "processing" | "waiting_for_permission" | "waiting_for_user" | null;
  toolName?: string | null;
}

export interface TerminalInput {
  terminal_id: string;
  /** As typed: Enter is a carriage return. */
  data: string;
}

export interface TerminalOutput {
  data: string;
  start: string;
  end: number;
  /** False if it does not go on from `since`: output was lost, or the terminal was resumed. */
  isWhole: boolean;
  isRunning: boolean;
  agentRuntimeState: "idle" | "processing" | "waiting_for_permission" | "waiting_for_user" | null;
}

export interface TerminalRef {
  terminal_id: string;
}

export interface TextBinding {
  kind: "literal" | "bound" | "mixed" | "none" | "unknown";
  source?: string | null;
  reason?: string | null;
}

export interface Ticket {
  port: number;
  /** Load it once, within a minute: on that port of the origin's host, or on the prefix's origin. */
  path: string;
  /** The path at which the app's `/` is. */
  prefix?: string;
}

export interface TodoItem {
  text: string;
  done: boolean;
}

export interface TodoOfTask {
  hasTentacles?: boolean;
  /** Null if the task has no todo. */
  tentacleId: string | null;
  /** Null if the todo was removed or reworded in the file, so that accepting will tick nothing. */
  text?: string | null;
}

export interface TodoRef {
  tentacle_id: string;
  /** From 0, in the file's order, done items included. */
  itemIndex: number;
  /** The text that you saw at that index. Without it, the list that you were last sent is compared. */
  expectedText?: string | null;
  expectedKey?: string | null;
}

export interface Todos {
  total: number;
  done: number;
  items: TodoItem[];
}

export interface ToggleTodo {
  tentacle_id: string;
  /** From 0, in the file's order, done items included. */
  itemIndex: number;
  /** The text that you saw at that index. Without it, the list that you were last sent is compared. */
  expectedText?: string | null;
  expectedKey?: string | null;
  done: boolean;
}

export interface TokenEdit {
  category: "colors" | "typography.families" | "typography.scale" | "spacing" | "borders.radius";
  role: string;
  /** Needed for a new token, and where two tokens have one role. */
  cssVar?: string | null;
  /** A theme's id. The default theme's, if it is left out. */
  theme_variant?: string | null;
  after: string;
  isNew?: boolean;
}

export interface TokenUsage {
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number | null;
  cacheCreationTokens?: number | null;
}

export interface Totals {
  /** Without cache reads and writes. */
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number;
  cacheCreationTokens?: number;
  /** How many entries there are. */
  turns?: number;
  estimatedTurns?: number;
}

export interface Tried {
  /** Null if no command is known. */
  app: App | null;
}

export interface TryIt {
  task_id: string;
  /** Without it, the one that was last tried here, or else that of your own app. */
  command?: string[] | null;
  /** The id of your own app, if you run several. */
  like?: string | null;
}

/** Keys that were never set are left out. */
export interface UiState {
  isAgentsSidebarVisible?: boolean | null;
  isActiveAgentsSectionExpanded?: boolean | null;
  isRuntimeStatusStripVisible?: boolean | null;
  isMonitorVisible?: boolean | null;
  isBottomTelemetryVisible?: boolean | null;
  isCodexUsageVisible?: boolean | null;
  isClaudeUsageVisible?: boolean | null;
  isCommitsVisible?: boolean | null;
  isCodexUsageSectionExpanded?: boolean | null;
  isClaudeUsageSectionExpanded?: boolean | null;
  activePrimaryNav?: number | null;
  sidebarWidth?: number | null;
  canvasTerminalsPanelWidth?: number | null;
  terminalInactivityThresholdMs?: number | null;
  canvasOpenTerminalIds?: string[] | null;
  canvasOpenTentacleIds?: string[] | null;
  minimizedTerminalIds?: string[] | null;
  terminalWidths?: Record<string, number> | null;
  terminalCompletionSound?: "soft-chime" | "retro-beep" | "double-beep" | "bell" | "pop" | "silent" | null;
}

export interface UndoneBatch {
  reverted: string[];
  /** Later edits to these conflict with the undo, so they were left as they are. */
  skipped: string[];
}

export interface UnsavedRun {
  outputs: Record<string, unknown>[];
  execution_count: number | null;
}

export interface UpdateTask {
  notes?: string | null;
  /** Why the reviewer denied the work. */
  feedback?: string | null;
  /** Why the task cannot be done. Unless `status` is given, this sets it to blocked. */
  blocked_reason?: string | null;
  /** What was changed, in a sentence or two, for the reviewer. */
  resolution?: string | null;
  agent_feedback?: AgentFeedback[] | null;
  /** The micro-frontend that the task belongs to. */
  mfe?: string | null;
  screenshot?: string | null;
  intent?: string | null;
  action?: string | null;
  /** Facts about the target, such as `element_tag` and `element_text`. */
  context?: Record<string, unknown> | null;
  viewport?: Record<string, unknown> | null;
  color_scheme?: Record<string, unknown> | string | null;
  interaction_history?: Record<string, unknown> | null;
  data_context?: Record<string, unknown> | null;
  screenshot_meta?: Record<string, unknown> | null;
  permissionMode?: "plan" | "default" | "bypass" | null;
  task_id: string;
  status?: "pending" | "in_progress" | "applied" | "review" | "accepted" | "denied" | "needs_info" | "blocked" | null;
  description?: string | null;
  /** Questions for the reviewer. Unless `status` is given, this sets it to needs_info. */
  questions?: Question[] | null;
  /** Markdown shown above the questions. */
  question_context?: string | null;
}

export interface UpdateWorktree {
  task_id: string;
  /** Whose lines stay where the two clash. With `folder`, a task in review goes back to its agent. */
  prefer?: "folder" | "task";
}

export interface Updated {
  /** The files in which the two clashed, each with the reason. */
  clashes: Record<string, string>;
  sentBack: boolean;
}

export interface Upload {
  /** A PNG as a base64 data URL. */
  data: string;
}

export interface UploadBlockPicture {
  /** A PNG as a base64 data URL. */
  data: string;
  id: string;
}

export interface UsageBreakdown {
  /** The period's first moment. */
  startsAt: number;
  today: string;
  totals: Totals;
  /** Oldest first, without the days that have no usage. */
  byDay: DayUsage[];
  /** The most input and output tokens first, as in `byTask`. */
  byProvider: ProviderUsage[];
  byTask: TaskUsage[];
  tasksLeftOut: number;
  /** The newest entry, in the period or before it. */
  lastAt: number | null;
  skipped: number;
}

export interface UsageEntries {
  entries: UsageEntry[];
}

/** One line of the ledger. */
export interface UsageEntry {
  ts: number;
  scope: "task" | "init" | "apply" | "chat";
  taskId?: string | null;
  runId?: string | null;
  providerId?: string | null;
  model?: string | null;
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number | null;
  cacheCreationTokens?: number | null;
  estimated?: boolean | null;
}

export interface UsageSummary {
  totals: Totals;
  byScope: Record<string, Totals>;
  byProvider: Record<string, Totals>;
  firstAt: number | null;
  lastAt: number | null;
  /** How many lines of the ledger are not entries. */
  skipped: number;
}

export interface UsedAt {
  tag?: string | null;
  file: string;
  line?: number | null;
}

export interface VaultFile {
  revision: string;
  /** With plain line ends. */
  content: string;
}

export interface VaultFileRef {
  tentacle_id: string;
  /** Such as CONTEXT.md or todo.md. */
  filename: string;
}

export interface VaultRevision {
  revision: string;
}

/** One element or value, where a task has several. */
export interface VerdictPart {
  label: string;
  state: "gone" | "still_there" | "unchecked";
  detail?: string | null;
}

export interface Verification {
  path: string;
  state: "passed" | "differs" | "failed" | "cancelled";
  at: number;
  /** How many code cells the notebook has. */
  total: number;
  message?: string | null;
  /** The first cell that failed. */
  failure?: CellFailure | null;
  /** The ids of cells that raised, as their `raises-exception` tag allows. */
  expectedErrors?: string[];
  /** Cells whose outputs in the fresh kernel are not those in the notebook. */
  differing?: DifferingCell[];
}

export interface Verified {
  verification: Verification | null;
}

export interface Verify {
  task_id: string;
  /** The notebook. Default: the task's, else the first that it changed. */
  path?: string | null;
  timeout_seconds?: number;
  /** Without it, the call returns at once; `verify:progress` and `review:updated` tell the rest. */
  wait?: boolean;
}

export interface Vital {
  name: "LCP" | "FCP" | "CLS" | "INP" | "TTFB";
  value: number;
  rating: "good" | "needs-improvement" | "poor";
  element?: Culprit | null;
}

export interface Ways {
  port: number;
  /** What `/__annotask_probe__` answers on that port. Through a tunnel, another program may have it. */
  probe: string;
  /** Where the prefix is, if not on Jupyter's own origin. Such a prefix needs no consent. */
  appOrigin: string | null;
  /** Whether the user lets the app run on Jupyter's own origin. */
  allowed: boolean;
  /** The scripts from other hosts that it may run there. */
  scripts: string[];
}

export interface Weight {
  count: number;
  size: number;
}

export interface Wireframe {
  version?: "1.0";
  updatedAt: number;
  /** Send the one that you read. The write is refused if another has landed since. */
  rev?: number | null;
  routes: WireframeRoute[];
}

export interface WireframeBlock {
  id: string;
  kind: "captured" | "palette" | "placeholder";
  rect: BlockRect;
  z: number;
  createdAt: number;
  updatedAt?: number | null;
  /** Where it was captured. A captured block needs it. */
  originalRect?: BlockRect | null;
  /** A captured block needs it. */
  anchor?: BlockAnchor | null;
  /** A palette block needs it. */
  component?: BlockComponent | null;
  /** A placeholder needs it. */
  label?: string | null;
  note?: string | null;
  image?: string | null;
  deleted?: boolean | null;
  duplicateOf?: string | null;
  parentId?: string | null;
  /** A container that was split into children, which name it as `parentId`. */
  shell?: boolean | null;
  clipped?: boolean | null;
  captureError?: string | null;
  embedded?: "iframe" | null;
  fidelity?: "live" | "isolated-preview" | "placeholder" | null;
  /** What a placeholder should hold, in Markdown. */
  md?: string | null;
  data?: Record<string, unknown> | null;
}

export interface WireframeCanvas {
  capturedAt: number;
  viewport: CanvasViewport;
  blocks: WireframeBlock[];
  fullImage?: string | null;
  /** The CSS colour behind the blocks. */
  background?: string | null;
  truncated?: boolean | null;
  /** Which app it was captured from. */
  appFingerprint?: string | null;
  /** The server sets it, and `taskId`, while a task builds the sketch. */
  status?: "sketch" | "building" | null;
  taskId?: string | null;
}

/** Something to insert at a place in the source. */
export interface WireframeInstance {
  id: string;
  kind: "component" | "html" | "layout-preset";
  anchor: InstanceAnchor;
  inserted: InstanceContent;
  status?: "placed" | "building" | "applied" | null;
  taskId?: string | null;
  previewProps?: Record<string, unknown> | null;
}

export interface WireframeRoute {
  route: string;
  instances: WireframeInstance[];
  canvas?: WireframeCanvas | null;
  updatedAt?: number | null;
}

export interface WorkerOfTask {
  worker: ShownWorker | null;
}

export interface WorkspaceRef {
  /** The id of a terminal, of a worktree, or of a tentacle whose terminals have one worktree. */
  tentacle_id: string;
}

export interface WorktreeDetails {
  uncommittedFiles: string[];
  unmergedCommitCount: number;
  worktreeId: string;
  branchName: string;
  folder: string;
  taskId: string | null;
  terminalIds: string[];
}

export interface WorktreeList {
  worktrees: WorktreeSummary[];
  recovered: Recovery[];
}

export interface WorktreeRef {
  /** Or the id of a terminal in it. */
  worktree_id: string;
}

export interface WorktreeState {
  id: string;
  folder: string;
  /** Its folder has been removed. Accept still works, and the next run makes it again. */
  isMissing: boolean;
  /** The files that would stop an Accept now, each with the reason. */
  conflicts: Record<string, string>;
  /** Files that changed in it outside the rounds. Accept leaves them out, unless they are included. */
  strays: string[];
}

export interface WorktreeSummary {
  worktreeId: string;
  branchName: string;
  folder: string;
  taskId: string | null;
  terminalIds: string[];
}

export interface WriteHistory {
  task_id: string;
  [field: string]: unknown;
}

export interface WriteHtml {
  task_id: string;
  html: string;
}

export interface WriteVaultFile {
  tentacle_id: string;
  /** Such as CONTEXT.md or todo.md. */
  filename: string;
  content: string;
  /** From your last read of the file. Leave it out for a new file. */
  revision?: string | null;
}

export interface annotask_jupyter__codebase__data__model__Candidate {
  kind: "composable" | "signal" | "store" | "fetch" | "graphql" | "loader" | "rpc";
  name: string;
  /** The address, with `{name}` for each part that is known only at run time. For `rpc` and `graphql`, the procedure or the first field. For a hook or store, the first endpoint behind it. */
  endpoint?: string | null;
  /** An HTTP method, or `query`, `mutation` or `subscription`. */
  method?: string | null;
  /** With the client's base URL in front, where that is written in the source. */
  resolved_endpoint?: string | null;
  /** A part of the address is known only at run time. */
  dynamic_endpoint?: boolean | null;
  /** What makes it, such as `defineStore`, `axios` or `pandas.read_csv`. */
  via?: string | null;
  /** What a Python source is, where `kind` is only the nearest. */
  python_kind?: string | null;
  /** The text of an SQL query. */
  query?: string | null;
  cached?: boolean | null;
  line?: number | null;
  /** For a notebook: the id of the cell that `line` counts in. */
  cell?: string | null;
  file?: string | null;
}

export interface annotask_jupyter__codebase__fingerprint__Candidate {
  file: string;
  line: number;
  /** From 0 to 1: how much of the text, the classes and the tag is there. */
  score: number;
  excerpt: string;
}

export interface annotask_jupyter__review__operations__Readiness {
  ready: boolean;
  message?: string | null;
}

export interface annotask_jupyter__workflows__isolation__trial_operations__Readiness {
  isUnderWay: boolean;
  /** Whether the worktree had the set-up that is confirmed now, or else needs none. */
  isCurrent: boolean;
  problems: string[];
  command: Check | null;
}

export interface Operations {
  "status": { input: Empty; output: Status };
  "session_reset.clear": { input: Empty; output: Ok };
  "store.check": { input: Empty; output: Findings };
  "projects.locate": { input: Locate; output: Located };
  "projects.list": { input: Empty; output: ProjectList };
  "login": { input: Empty; output: Login };
  "tasks.list": { input: ListTasks; output: TaskList };
  "tasks.get": { input: GetTask; output: Task };
  "tasks.create": { input: CreateTask; output: Task };
  "tasks.update": { input: UpdateTask; output: Task };
  "tasks.reopen": { input: TaskRef; output: Task };
  "tasks.delete": { input: TaskRef; output: Deleted };
  "store.prune": { input: Prune; output: Pruned };
  "mirror.list": { input: Empty; output: LostStores };
  "mirror.restore": { input: ChooseStore; output: LostStores };
  "mirror.discard": { input: ChooseStore; output: LostStores };
  "screenshots.upload": { input: Upload; output: Screenshot };
  "screenshots.get": { input: Screenshot; output: Blob };
  "screenshots.of_task": { input: TaskRef; output: Blob };
  "sidecars.read_history": { input: TaskRef; output: History };
  "sidecars.write_history": { input: WriteHistory; output: Ok };
  "sidecars.read_html": { input: TaskRef; output: RenderedHtml };
  "sidecars.write_html": { input: WriteHtml; output: Ok };
  "messages.list": { input: ListMessages; output: Messages };
  "messages.post": { input: PostMessage; output: Message };
  "messages.patch": { input: PatchMessage; output: Message };
  "code.context": { input: GetContext; output: Excerpt };
  "code.excerpt": { input: GetExcerpt; output: Excerpt };
  "code.read_file": { input: ReadFile; output: FileText };
  "code.anchors": { input: ListAnchors; output: Anchors };
  "review.get": { input: GetReview; output: Review };
  "review.add_picture": { input: AddPicture; output: Picture };
  "review.readiness": { input: Empty; output: annotask_jupyter__review__operations__Readiness };
  "findings.create": { input: CreateFinding; output: FindingTask };
  "review.add_recheck": { input: AddRecheck; output: Recheck };
  "review.revert": { input: Selection; output: Outcome };
  "review.redo": { input: Selection; output: Outcome };
  "review.deny": { input: Deny; output: Outcome };
  "review.keep": { input: Keep; output: Ok };
  "review.verify": { input: Verify; output: Verified };
  "review.cancel_verify": { input: TaskRef; output: Ok };
  "review.check": { input: RunCheck; output: Checked };
  "review.stop_check": { input: TaskRef; output: Ok };
  "notebooks.read": { input: ReadNotebook; output: NotebookPage };
  "notebooks.edit": { input: EditCell; output: CellRef };
  "notebooks.insert": { input: InsertCell; output: CellRef };
  "notebooks.delete": { input: DeleteCell; output: CellRef };
  "notebooks.run": { input: RunCells; output: Ran };
  "notebooks.interrupt": { input: InNotebook; output: Interrupted };
  "notebooks.sync": { input: Sync; output: Synced };
  "notebooks.close": { input: InTab; output: Ok };
  "notebooks.grant": { input: Empty; output: Grant };
  "notebooks.set_grant": { input: SetGrant; output: Grant };
  "design.spec": { input: GetSpec; output: DesignSpec };
  "design.config": { input: Empty; output: DesignSpec };
  "design.style_guide": { input: Empty; output: StyleGuide };
  "design.tokens": { input: Empty; output: DesignSpec };
  "design.commit_tokens": { input: CommitTokens; output: Task };
  "design.report": { input: GetReport; output: Report };
  "design.performance": { input: Empty; output: Performance | null };
  "design.store_performance": { input: Performance; output: Ok };
  "wireframes.get": { input: GetWireframe; output: Wireframe };
  "wireframes.put": { input: Wireframe; output: Wireframe };
  "wireframes.directions": { input: SketchRef; output: Directions };
  "wireframes.compare": { input: CompareSketch; output: Directions };
  "design_session.get": { input: Empty; output: DesignSession };
  "design_session.put": { input: DesignSession; output: DesignSession };
  "wireframes.upload_snapshot": { input: UploadBlockPicture; output: BlockPicture };
  "wireframes.snapshot": { input: BlockPicture; output: Blob };
  "wireframes.delete_snapshot": { input: BlockPicture; output: Deleted };
  "wireframes.judge": { input: JudgeSketch; output: SketchJudged };
  "design_session.apply": { input: ApplySession; output: AppliedBatch };
  "design_session.snapshots": { input: Empty; output: SessionSnapshots };
  "design_session.undo_batch": { input: BatchRef; output: UndoneBatch };
  "design_session.detach_file": { input: DetachFile; output: SessionSnapshots };
  "design_session.discard": { input: Empty; output: DiscardedSession };
  "performance.assess": { input: Measurement; output: PerfSnapshot };
  "performance.judge": { input: Judge; output: Judgement };
  "apps.list": { input: ListApps; output: AppList };
  "apps.start": { input: StartApp; output: App };
  "apps.stop": { input: AppId; output: App };
  "apps.restart": { input: AppId; output: App };
  "apps.log": { input: ReadLog; output: AppLog };
  "errors.place": { input: PlaceCalls; output: PlacedCalls };
  "errors.tracebacks": { input: ReadLog; output: AppTracebacks };
  "apps.mount": { input: AppId; output: Ways };
  "apps.consent": { input: SetConsent; output: Ways };
  "apps.allow_scripts": { input: SetScripts; output: Ways };
  "apps.ticket": { input: AskTicket; output: Ticket };
  "apps.suggest": { input: Empty; output: Suggestions };
  "endpoints.list": { input: ListEndpoints; output: Catalog };
  "endpoints.ingest": { input: Ingest; output: Ingested };
  "endpoints.clear": { input: Empty; output: Ok };
  "schemas.list": { input: ListSchemas; output: ApiSchemas };
  "schemas.operation": { input: GetOperation; output: FoundOperation | AmbiguousOperation };
  "schemas.resolve": { input: ResolveEndpoint; output: ResolvedEndpoint };
  "data.shape": { input: GetShape; output: DataShape };
  "code.resolve_fingerprint": { input: Resolve; output: Candidates };
  "code.settle": { input: Settle; output: Settled };
  "usage.summary": { input: Empty; output: UsageSummary };
  "usage.recent": { input: ListUsage; output: UsageEntries };
  "usage.breakdown": { input: BreakDownUsage; output: UsageBreakdown };
  "usage.heatmap": { input: GetHeatmap; output: Heatmap };
  "limits.claude": { input: Empty; output: ClaudeLimits };
  "limits.claude_cli": { input: Empty; output: ClaudeLimits };
  "limits.claude_oauth": { input: Empty; output: ClaudeLimits };
  "limits.codex": { input: Empty; output: CodexLimits };
  "github.commits": { input: GetCommits; output: CommitHistory };
  "github.summary": { input: GetGitHubSummary; output: GitHubSummary };
  "index.state": { input: GetIndex; output: IndexState };
  "code.workspace": { input: Empty; output: Packages };
  "data.sources": { input: ListSources; output: DataSources };
  "data.examples": { input: GetExamples; output: DataExamples };
  "data.details": { input: GetDetails; output: DataDetails };
  "data.probe": { input: InFile; output: Probe };
  "data.resolve": { input: AtLine; output: DataContext };
  "data.element": { input: AtLine; output: DataContext };
  "data.context": { input: GetTaskContext; output: DataContext };
  "data.bindings": { input: GetBindings; output: BindingGraph };
  "code.classify_binding": { input: Classify; output: Classification };
  "components.list": { input: ListComponents; output: ComponentCatalog };
  "components.search": { input: SearchComponents; output: ComponentPages };
  "components.get": { input: GetComponent; output: ComponentDetails | AmbiguousComponent };
  "components.project": { input: Empty; output: ProjectComponents };
  "components.usage": { input: GetComponentUsage; output: ComponentUsage };
  "components.examples": { input: GetComponentExamples; output: ComponentExamples };
  "agents.settings": { input: Empty; output: AgentSettings };
  "agents.set_settings": { input: ChangeSettings; output: AgentSettings };
  "agents.detect": { input: Detect; output: Detected };
  "agents.models": { input: ListModels; output: Models };
  "agents.connections": { input: Empty; output: Connections };
  "agents.set_connection": { input: SetConnection; output: Connection };
  "runs.start": { input: StartRun; output: Run };
  "runs.all": { input: Choices; output: Queued };
  "runs.list": { input: Empty; output: Runs };
  "runs.stop": { input: RunRef; output: Ok };
  "isolation.create": { input: TaskRef; output: TaskWorktree };
  "isolation.update": { input: UpdateWorktree; output: Updated };
  "isolation.include": { input: Include; output: Included };
  "isolation.ignored": { input: TaskRef; output: IgnoredWork };
  "isolation.setup": { input: Empty; output: SetupOffer };
  "isolation.confirm_setup": { input: ConfirmSetup; output: SetupOffer };
  "isolation.readiness": { input: TaskRef; output: annotask_jupyter__workflows__isolation__trial_operations__Readiness };
  "isolation.set_up": { input: TaskRef; output: annotask_jupyter__workflows__isolation__trial_operations__Readiness };
  "isolation.try": { input: TryIt; output: Tried };
  "agents.configs": { input: GetConfigs; output: AgentConfigs };
  "agents.set_config": { input: SetConfig; output: AgentConfigs };
  "agents.personas": { input: Empty; output: Personas };
  "agents.playbook": { input: GetPlaybook; output: Playbook };
  "agents.system_prompt": { input: GetPrompt; output: SystemPrompt };
  "prompts.list": { input: Empty; output: PromptList };
  "prompts.library": { input: Empty; output: LibraryPrompt[] };
  "prompts.get": { input: GetTemplate; output: Prompt | FilledPrompt };
  "prompts.preview": { input: PreviewPrompt; output: PromptPreview };
  "prompts.create": { input: CreatePrompt; output: PromptName };
  "prompts.save": { input: SavePrompt; output: Prompt };
  "prompts.delete": { input: PromptRef; output: Ok };
  "prompts.propose": { input: ProposePrompt; output: Ok };
  "prompts.dismiss": { input: PromptRef; output: Ok };
  "ui_state.get": { input: Empty; output: UiState };
  "ui_state.update": { input: UiState; output: UiState };
  "init.state": { input: Empty; output: InitState };
  "init.targets": { input: Empty; output: ScanTargets };
  "init.start": { input: StartInit; output: InitState };
  "init.cancel": { input: Empty; output: InitState };
  "init.skip": { input: Empty; output: InitState };
  "init.preview": { input: CommitInit; output: CommitPlan };
  "init.commit": { input: CommitInit; output: InitState };
  "setup.status": { input: Empty; output: SetupStatus };
  "setup.run": { input: RunSetupStep; output: SetupStatus };
  "setup.dismiss": { input: Empty; output: SetupStatus };
  "monitor.config": { input: Empty; output: MonitorConfig };
  "monitor.configure": { input: ChangeMonitor; output: MonitorConfig };
  "monitor.feed": { input: ReadMonitorFeed; output: MonitorFeed };
  "monitor.refresh": { input: Empty; output: MonitorFeed };
  "deck.list": { input: ListTentacles; output: Tentacle[] };
  "deck.get": { input: TentacleRef; output: TentacleDetail };
  "deck.create": { input: CreateTentacle; output: Tentacle };
  "deck.delete": { input: TentacleRef; output: Ok };
  "deck.setColor": { input: SetColor; output: Tentacle };
  "deck.import": { input: Empty; output: ImportedTentacles };
  "deck.skills": { input: Empty; output: Skill[] };
  "deck.setSkills": { input: SetSkills; output: Tentacle };
  "deck.file": { input: VaultFileRef; output: string };
  "deck.readFile": { input: VaultFileRef; output: VaultFile };
  "deck.writeFile": { input: WriteVaultFile; output: VaultRevision };
  "deck.deleteFile": { input: VaultFileRef; output: Ok };
  "deck.addTodo": { input: AddTodo; output: Todos };
  "deck.toggleTodo": { input: ToggleTodo; output: Todos };
  "deck.editTodo": { input: EditTodo; output: Todos };
  "deck.deleteTodo": { input: TodoRef; output: RemainingTodos };
  "deck.todoToTask": { input: TodoRef; output: Task };
  "deck.taskToTodo": { input: TaskToTodo; output: Todos };
  "deck.todoOfTask": { input: TaskRef; output: TodoOfTask };
  "terminals.create": { input: CreateTerminal; output: CreatedTerminal };
  "terminals.delete": { input: DeleteTerminal; output: Ok };
  "git.status": { input: WorkspaceRef; output: GitStatus };
  "git.commit": { input: CommitWorktree; output: GitStatus };
  "git.push": { input: WorkspaceRef; output: GitStatus };
  "git.sync": { input: SyncWorktree; output: GitStatus };
  "git.pull_request": { input: WorkspaceRef; output: PullRequest };
  "git.create_pull_request": { input: CreatePullRequest; output: PullRequest };
  "git.merge_pull_request": { input: WorkspaceRef; output: PullRequest };
  "worktrees.list": { input: Empty; output: WorktreeList };
  "worktrees.get": { input: WorktreeRef; output: WorktreeDetails };
  "worktrees.remove": { input: RemoveWorktree; output: RemovedWorktree };
  "worktrees.discard": { input: RecoveryRef; output: Ok };
  "terminals.list": { input: Empty; output: Terminal[] };
  "terminals.rename": { input: RenameTerminal; output: Terminal };
  "terminals.stop": { input: TerminalRef; output: Terminal };
  "terminals.kill": { input: TerminalRef; output: Terminal };
  "terminals.resume": { input: TerminalRef; output: Terminal };
  "terminals.prune": { input: Empty; output: PrunedTerminals };
  "terminals.send": { input: TerminalInput; output: Ok };
  "terminals.resize": { input: ResizeTerminal; output: Ok };
  "terminals.read": { input: ReadTerminal; output: TerminalOutput };
  "channels.list": { input: TerminalRef; output: Channel };
  "channels.send": { input: SendToChannel; output: ChannelMessage };
  "channels.deliver": { input: TerminalRef; output: Channel };
  "conversations.list": { input: ListConversations; output: ConversationSummary[] };
  "conversations.search": { input: SearchConversations; output: ConversationHits };
  "conversations.get": { input: GetConversation; output: Conversation };
  "conversations.export": { input: ExportConversation; output: Conversation | Record<string, unknown> | string };
  "conversations.delete": { input: ConversationRef; output: Ok };
  "conversations.clear": { input: Empty; output: Ok };
  "swarms.start": { input: StartSwarm; output: StartedSwarm };
  "swarms.solve": { input: Solve; output: Solving };
  "swarms.get": { input: TentacleRef; output: Swarm };
  "swarms.workerOf": { input: TaskRef; output: WorkerOfTask };
  "swarms.stop": { input: Steer; output: Swarm };
  "swarms.resume": { input: Steer; output: Swarm };
  "hooks.ingest": { input: Hook; output: Ok };
  "intel.record": { input: RecordEdit; output: Recorded };
  "intel.events": { input: ListEdits; output: EditEvents };
  "intel.summary": { input: Summarise; output: CodeIntel };
  "intel.file": { input: AboutFile; output: FileIntel };
  "openapi": { input: Empty; output: Record<string, unknown> };
}

/** Paths are relative to `__annotask/`. */
export const routes = {
  "status": { method: "GET", path: "api/status" },
  "session_reset.clear": { method: "DELETE", path: "api/session-reset" },
  "store.check": { method: "GET", path: "api/store-check" },
  "projects.locate": { method: "GET", path: "api/projects/locate" },
  "projects.list": { method: "GET", path: "api/projects" },
  "login": { method: "GET", path: "api/login" },
  "tasks.list": { method: "GET", path: "api/tasks" },
  "tasks.get": { method: "GET", path: "api/tasks/{task_id}" },
  "tasks.create": { method: "POST", path: "api/tasks" },
  "tasks.update": { method: "PATCH", path: "api/tasks/{task_id}" },
  "tasks.reopen": { method: "POST", path: "api/tasks/{task_id}/reopen" },
  "tasks.delete": { method: "DELETE", path: "api/tasks/{task_id}" },
  "store.prune": { method: "POST", path: "api/prune" },
  "mirror.list": { method: "GET", path: "api/lost-stores" },
  "mirror.restore": { method: "POST", path: "api/lost-stores/{store_id}/restore" },
  "mirror.discard": { method: "DELETE", path: "api/lost-stores/{store_id}" },
  "screenshots.upload": { method: "POST", path: "api/screenshots" },
  "screenshots.get": { method: "GET", path: "screenshots/{filename}" },
  "screenshots.of_task": { method: "GET", path: "api/tasks/{task_id}/screenshot" },
  "sidecars.read_history": { method: "GET", path: "api/tasks/{task_id}/interaction-history" },
  "sidecars.write_history": { method: "POST", path: "api/tasks/{task_id}/interaction-history" },
  "sidecars.read_html": { method: "GET", path: "api/tasks/{task_id}/rendered-html" },
  "sidecars.write_html": { method: "POST", path: "api/tasks/{task_id}/rendered-html" },
  "messages.list": { method: "GET", path: "api/tasks/{task_id}/messages" },
  "messages.post": { method: "POST", path: "api/tasks/{task_id}/messages" },
  "messages.patch": { method: "PATCH", path: "api/tasks/{task_id}/messages/{message_id}" },
  "code.context": { method: "GET", path: "api/code-context/{task_id}" },
  "code.excerpt": { method: "GET", path: "api/source-excerpt" },
  "code.read_file": { method: "GET", path: "api/read-file" },
  "code.anchors": { method: "GET", path: "api/anchors" },
  "review.get": { method: "GET", path: "api/tasks/{task_id}/review" },
  "review.add_picture": { method: "POST", path: "api/tasks/{task_id}/review/picture" },
  "review.readiness": { method: "GET", path: "api/review-readiness" },
  "findings.create": { method: "POST", path: "api/findings" },
  "review.add_recheck": { method: "POST", path: "api/tasks/{task_id}/review/recheck" },
  "review.revert": { method: "POST", path: "api/tasks/{task_id}/revert" },
  "review.redo": { method: "POST", path: "api/tasks/{task_id}/redo" },
  "review.deny": { method: "POST", path: "api/tasks/{task_id}/deny" },
  "review.keep": { method: "POST", path: "api/tasks/{task_id}/keep" },
  "review.verify": { method: "POST", path: "api/tasks/{task_id}/verify" },
  "review.cancel_verify": { method: "DELETE", path: "api/tasks/{task_id}/verify" },
  "review.check": { method: "POST", path: "api/tasks/{task_id}/check" },
  "review.stop_check": { method: "DELETE", path: "api/tasks/{task_id}/check" },
  "notebooks.read": { method: "GET", path: "api/notebooks/cells" },
  "notebooks.edit": { method: "PATCH", path: "api/notebooks/cells" },
  "notebooks.insert": { method: "POST", path: "api/notebooks/cells" },
  "notebooks.delete": { method: "DELETE", path: "api/notebooks/cells" },
  "notebooks.run": { method: "POST", path: "api/notebooks/run" },
  "notebooks.interrupt": { method: "POST", path: "api/notebooks/interrupt" },
  "notebooks.sync": { method: "POST", path: "api/notebooks/sync" },
  "notebooks.close": { method: "POST", path: "api/notebooks/close" },
  "notebooks.grant": { method: "GET", path: "api/notebooks/grant" },
  "notebooks.set_grant": { method: "PUT", path: "api/notebooks/grant" },
  "design.spec": { method: "GET", path: "api/design-spec" },
  "design.config": { method: "GET", path: "api/config" },
  "design.style_guide": { method: "GET", path: "api/style-guide" },
  "design.tokens": { method: "GET", path: "api/design-tokens" },
  "design.commit_tokens": { method: "POST", path: "api/design-tokens/commit" },
  "design.report": { method: "GET", path: "api/report" },
  "design.performance": { method: "GET", path: "api/performance" },
  "design.store_performance": { method: "POST", path: "api/performance" },
  "wireframes.get": { method: "GET", path: "api/wireframe" },
  "wireframes.put": { method: "PUT", path: "api/wireframe" },
  "wireframes.directions": { method: "GET", path: "api/wireframe/directions" },
  "wireframes.compare": { method: "POST", path: "api/wireframe/directions" },
  "design_session.get": { method: "GET", path: "api/design-session" },
  "design_session.put": { method: "PUT", path: "api/design-session" },
  "wireframes.upload_snapshot": { method: "POST", path: "api/wireframe-snapshots" },
  "wireframes.snapshot": { method: "GET", path: "wireframe-snapshots/{filename}" },
  "wireframes.delete_snapshot": { method: "DELETE", path: "api/wireframe-snapshots/{filename}" },
  "wireframes.judge": { method: "POST", path: "api/wireframe/judgement" },
  "design_session.apply": { method: "POST", path: "api/design-session/apply" },
  "design_session.snapshots": { method: "GET", path: "api/design-session/snapshots" },
  "design_session.undo_batch": { method: "POST", path: "api/design-session/undo-batch" },
  "design_session.detach_file": { method: "POST", path: "api/design-session/detach-file" },
  "design_session.discard": { method: "DELETE", path: "api/design-session" },
  "performance.assess": { method: "POST", path: "api/performance/assess" },
  "performance.judge": { method: "POST", path: "api/performance/judge" },
  "apps.list": { method: "GET", path: "api/apps" },
  "apps.start": { method: "POST", path: "api/apps" },
  "apps.stop": { method: "DELETE", path: "api/apps/{app_id}" },
  "apps.restart": { method: "POST", path: "api/apps/{app_id}/restart" },
  "apps.log": { method: "GET", path: "api/apps/{app_id}/log" },
  "errors.place": { method: "POST", path: "api/apps/{app_id}/place-calls" },
  "errors.tracebacks": { method: "GET", path: "api/apps/{app_id}/tracebacks" },
  "apps.mount": { method: "GET", path: "api/apps/{app_id}/mount" },
  "apps.consent": { method: "PUT", path: "api/apps/{app_id}/consent" },
  "apps.allow_scripts": { method: "POST", path: "api/apps/{app_id}/scripts" },
  "apps.ticket": { method: "POST", path: "api/apps/{app_id}/ticket" },
  "apps.suggest": { method: "GET", path: "api/app-suggestions" },
  "endpoints.list": { method: "GET", path: "api/runtime-endpoints" },
  "endpoints.ingest": { method: "POST", path: "api/runtime-endpoints" },
  "endpoints.clear": { method: "DELETE", path: "api/runtime-endpoints" },
  "schemas.list": { method: "GET", path: "api/api-schemas" },
  "schemas.operation": { method: "GET", path: "api/api-operation" },
  "schemas.resolve": { method: "GET", path: "api/resolve-endpoint" },
  "data.shape": { method: "GET", path: "api/data-source-shape" },
  "code.resolve_fingerprint": { method: "GET", path: "api/resolve-fingerprint" },
  "code.settle": { method: "POST", path: "api/settle-source" },
  "usage.summary": { method: "GET", path: "api/usage" },
  "usage.recent": { method: "GET", path: "api/usage/recent" },
  "usage.breakdown": { method: "GET", path: "api/usage/breakdown" },
  "usage.heatmap": { method: "GET", path: "api/analytics/usage-heatmap" },
  "limits.claude": { method: "GET", path: "api/claude/usage" },
  "limits.claude_cli": { method: "GET", path: "api/claude/usage/cli" },
  "limits.claude_oauth": { method: "GET", path: "api/claude/usage/oauth" },
  "limits.codex": { method: "GET", path: "api/codex/usage" },
  "github.commits": { method: "GET", path: "api/github/commits" },
  "github.summary": { method: "GET", path: "api/github/summary" },
  "index.state": { method: "GET", path: "api/code-index" },
  "code.workspace": { method: "GET", path: "api/workspace" },
  "data.sources": { method: "GET", path: "api/data-sources" },
  "data.examples": { method: "GET", path: "api/data-source-examples/{name}" },
  "data.details": { method: "GET", path: "api/data-source-details/{name}" },
  "data.probe": { method: "GET", path: "api/data-context/probe" },
  "data.resolve": { method: "GET", path: "api/data-context/resolve" },
  "data.element": { method: "GET", path: "api/data-context/element" },
  "data.context": { method: "GET", path: "api/data-context/{task_id}" },
  "data.bindings": { method: "GET", path: "api/data-source-bindings/{name}" },
  "code.classify_binding": { method: "GET", path: "api/binding-classify" },
  "components.list": { method: "GET", path: "api/components" },
  "components.search": { method: "GET", path: "api/component-search" },
  "components.get": { method: "GET", path: "api/component/{name}" },
  "components.project": { method: "GET", path: "api/project-components" },
  "components.usage": { method: "GET", path: "api/component-usage" },
  "components.examples": { method: "GET", path: "api/component-examples/{name}" },
  "agents.settings": { method: "GET", path: "api/agent/settings" },
  "agents.set_settings": { method: "PATCH", path: "api/agent/settings" },
  "agents.detect": { method: "GET", path: "api/agent/detect" },
  "agents.models": { method: "GET", path: "api/agent/models" },
  "agents.connections": { method: "GET", path: "api/agent/connections" },
  "agents.set_connection": { method: "PUT", path: "api/agent/connections/{providerId}" },
  "runs.start": { method: "POST", path: "api/runs" },
  "runs.all": { method: "POST", path: "api/runs/all" },
  "runs.list": { method: "GET", path: "api/runs" },
  "runs.stop": { method: "DELETE", path: "api/agent/spawn/{run_id}" },
  "isolation.create": { method: "POST", path: "api/tasks/{task_id}/worktree" },
  "isolation.update": { method: "POST", path: "api/tasks/{task_id}/worktree/update" },
  "isolation.include": { method: "POST", path: "api/tasks/{task_id}/worktree/include" },
  "isolation.ignored": { method: "GET", path: "api/tasks/{task_id}/worktree/ignored" },
  "isolation.setup": { method: "GET", path: "api/worktree-setup" },
  "isolation.confirm_setup": { method: "PUT", path: "api/worktree-setup" },
  "isolation.readiness": { method: "GET", path: "api/tasks/{task_id}/worktree/setup" },
  "isolation.set_up": { method: "POST", path: "api/tasks/{task_id}/worktree/setup" },
  "isolation.try": { method: "POST", path: "api/tasks/{task_id}/worktree/app" },
  "agents.configs": { method: "GET", path: "api/agent-configs" },
  "agents.set_config": { method: "PATCH", path: "api/agent-configs/{persona_id}" },
  "agents.personas": { method: "GET", path: "api/agent/personas" },
  "agents.playbook": { method: "GET", path: "api/playbook" },
  "agents.system_prompt": { method: "GET", path: "api/system-prompt" },
  "prompts.list": { method: "GET", path: "api/prompts" },
  "prompts.library": { method: "GET", path: "api/prompt-library" },
  "prompts.get": { method: "GET", path: "api/prompts/{prompt_id}" },
  "prompts.preview": { method: "POST", path: "api/prompt-preview" },
  "prompts.create": { method: "POST", path: "api/prompts" },
  "prompts.save": { method: "PUT", path: "api/prompts/{prompt_id}" },
  "prompts.delete": { method: "DELETE", path: "api/prompts/{prompt_id}" },
  "prompts.propose": { method: "PUT", path: "api/prompts/{prompt_id}/proposal" },
  "prompts.dismiss": { method: "DELETE", path: "api/prompts/{prompt_id}/proposal" },
  "ui_state.get": { method: "GET", path: "api/ui-state" },
  "ui_state.update": { method: "PATCH", path: "api/ui-state" },
  "init.state": { method: "GET", path: "api/init/state" },
  "init.targets": { method: "GET", path: "api/init/scan-targets" },
  "init.start": { method: "POST", path: "api/init/start" },
  "init.cancel": { method: "POST", path: "api/init/cancel" },
  "init.skip": { method: "POST", path: "api/init/skip" },
  "init.preview": { method: "POST", path: "api/init/preview" },
  "init.commit": { method: "POST", path: "api/init/commit" },
  "setup.status": { method: "GET", path: "api/setup" },
  "setup.run": { method: "POST", path: "api/setup/steps/{step_id}" },
  "setup.dismiss": { method: "POST", path: "api/setup/dismiss" },
  "monitor.config": { method: "GET", path: "api/monitor/config" },
  "monitor.configure": { method: "PATCH", path: "api/monitor/config" },
  "monitor.feed": { method: "GET", path: "api/monitor/feed" },
  "monitor.refresh": { method: "POST", path: "api/monitor/refresh" },
  "deck.list": { method: "GET", path: "api/deck/tentacles" },
  "deck.get": { method: "GET", path: "api/deck/tentacles/{tentacle_id}" },
  "deck.create": { method: "POST", path: "api/deck/tentacles" },
  "deck.delete": { method: "DELETE", path: "api/deck/tentacles/{tentacle_id}" },
  "deck.setColor": { method: "PATCH", path: "api/deck/tentacles/{tentacle_id}" },
  "deck.import": { method: "POST", path: "api/deck/import" },
  "deck.skills": { method: "GET", path: "api/deck/skills" },
  "deck.setSkills": { method: "PATCH", path: "api/deck/tentacles/{tentacle_id}/skills" },
  "deck.file": { method: "GET", path: "api/deck/tentacles/{tentacle_id}/files/{filename}" },
  "deck.readFile": { method: "GET", path: "api/deck/tentacles/{tentacle_id}/files/{filename}/editable" },
  "deck.writeFile": { method: "PUT", path: "api/deck/tentacles/{tentacle_id}/files/{filename}" },
  "deck.deleteFile": { method: "DELETE", path: "api/deck/tentacles/{tentacle_id}/files/{filename}" },
  "deck.addTodo": { method: "POST", path: "api/deck/tentacles/{tentacle_id}/todo" },
  "deck.toggleTodo": { method: "PATCH", path: "api/deck/tentacles/{tentacle_id}/todo/toggle" },
  "deck.editTodo": { method: "PATCH", path: "api/deck/tentacles/{tentacle_id}/todo/edit" },
  "deck.deleteTodo": { method: "POST", path: "api/deck/tentacles/{tentacle_id}/todo/delete" },
  "deck.todoToTask": { method: "POST", path: "api/deck/tentacles/{tentacle_id}/todo/task" },
  "deck.taskToTodo": { method: "POST", path: "api/tasks/{task_id}/todo" },
  "deck.todoOfTask": { method: "GET", path: "api/tasks/{task_id}/todo" },
  "terminals.create": { method: "POST", path: "api/terminals" },
  "terminals.delete": { method: "DELETE", path: "api/terminals/{terminal_id}" },
  "git.status": { method: "GET", path: "api/tentacles/{tentacle_id}/git/status" },
  "git.commit": { method: "POST", path: "api/tentacles/{tentacle_id}/git/commit" },
  "git.push": { method: "POST", path: "api/tentacles/{tentacle_id}/git/push" },
  "git.sync": { method: "POST", path: "api/tentacles/{tentacle_id}/git/sync" },
  "git.pull_request": { method: "GET", path: "api/tentacles/{tentacle_id}/git/pr" },
  "git.create_pull_request": { method: "POST", path: "api/tentacles/{tentacle_id}/git/pr" },
  "git.merge_pull_request": { method: "POST", path: "api/tentacles/{tentacle_id}/git/pr/merge" },
  "worktrees.list": { method: "GET", path: "api/worktrees" },
  "worktrees.get": { method: "GET", path: "api/worktrees/{worktree_id}" },
  "worktrees.remove": { method: "DELETE", path: "api/worktrees/{worktree_id}" },
  "worktrees.discard": { method: "DELETE", path: "api/recovered-work/{name}" },
  "terminals.list": { method: "GET", path: "api/terminal-snapshots" },
  "terminals.rename": { method: "PATCH", path: "api/terminals/{terminal_id}" },
  "terminals.stop": { method: "POST", path: "api/terminals/{terminal_id}/stop" },
  "terminals.kill": { method: "POST", path: "api/terminals/{terminal_id}/kill" },
  "terminals.resume": { method: "POST", path: "api/terminals/{terminal_id}/resume" },
  "terminals.prune": { method: "POST", path: "api/terminals/prune" },
  "terminals.send": { method: "POST", path: "api/terminals/{terminal_id}/input" },
  "terminals.resize": { method: "POST", path: "api/terminals/{terminal_id}/resize" },
  "terminals.read": { method: "GET", path: "api/terminals/{terminal_id}/output" },
  "channels.list": { method: "GET", path: "api/channels/{terminal_id}/messages" },
  "channels.send": { method: "POST", path: "api/channels/{terminal_id}/messages" },
  "channels.deliver": { method: "POST", path: "api/channels/{terminal_id}/deliver" },
  "conversations.list": { method: "GET", path: "api/conversations" },
  "conversations.search": { method: "GET", path: "api/conversations/search" },
  "conversations.get": { method: "GET", path: "api/conversations/{session_id}" },
  "conversations.export": { method: "GET", path: "api/conversations/{session_id}/export" },
  "conversations.delete": { method: "DELETE", path: "api/conversations/{session_id}" },
  "conversations.clear": { method: "DELETE", path: "api/conversations" },
  "swarms.start": { method: "POST", path: "api/deck/tentacles/{tentacle_id}/swarm" },
  "swarms.solve": { method: "POST", path: "api/deck/tentacles/{tentacle_id}/todo/solve" },
  "swarms.get": { method: "GET", path: "api/deck/tentacles/{tentacle_id}/swarm" },
  "swarms.workerOf": { method: "GET", path: "api/tasks/{task_id}/worker" },
  "swarms.stop": { method: "POST", path: "api/deck/tentacles/{tentacle_id}/swarm/stop" },
  "swarms.resume": { method: "POST", path: "api/deck/tentacles/{tentacle_id}/swarm/resume" },
  "hooks.ingest": { method: "POST", path: "api/hooks/{hook_name}" },
  "intel.record": { method: "POST", path: "api/code-intel/events" },
  "intel.events": { method: "GET", path: "api/code-intel/events" },
  "intel.summary": { method: "GET", path: "api/code-intel" },
  "intel.file": { method: "GET", path: "api/code-intel/file" },
  "openapi": { method: "GET", path: "api/openapi.json" },
} as const;
