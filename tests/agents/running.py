"""Starts runs as the reviewer, and waits for them."""

from tests.support.server import wait_for


class Runs:
    def __init__(self, user):
        self.user = user

    def get(self, path):
        return self.user.get(path).raise_for_status().json()

    def create(self, description="Change the title", **fields):
        fields = {"type": "annotation", "description": description} | fields
        return self.user.post("tasks", json=fields).raise_for_status().json()["id"]

    def update(self, task, **changes):
        return self.user.patch(f"tasks/{task}", json=changes).raise_for_status().json()

    def settings(self, **changes):
        self.user.patch("agent/settings", json={"changes": changes}).raise_for_status()

    def start(self, task, **choices):
        return self.user.post("runs", json={"task_id": task} | choices).raise_for_status().json()

    def latest(self, task):
        return next((run for run in self.get("runs")["runs"][::-1] if run["taskId"] == task), None)

    def ended(self, task, after=None):
        """The task's latest run once it is over, which must be a later one than `after`."""

        def over():
            run = self.latest(task)
            is_new = run and run["id"] != (after or {}).get("id")
            return run if is_new and run["state"] in ("done", "failed", "stopped") else None

        return wait_for(over, "the run to end", timeout=180)

    def run(self, task, **choices):
        self.start(task, **choices)
        return self.ended(task)

    def task(self, task):
        return self.get(f"tasks/{task}")

    def messages(self, task):
        return self.get(f"tasks/{task}/messages")["messages"]

    def changed(self, task):
        return [file["path"] for file in self.get(f"tasks/{task}/review")["files"]]
