"""The Agents page, as a user handles it."""

from playwright.sync_api import expect


def node(page, name):
    return page.locator("button.at-node-main", has=page.get_by_text(name, exact=True))


def column(page, name):
    return page.get_by_role("region", name=name, exact=True)


def rows(terminal):
    return terminal.locator(".xterm-rows")


def run(terminal, command, answer):
    """`answer` must not be in the command, which the terminal echoes."""
    assert answer not in command
    terminal.locator(".xterm-helper-textarea").focus()
    terminal.page.keyboard.insert_text(command)
    terminal.page.keyboard.press("Enter")
    expect(rows(terminal)).to_contain_text(answer)


def choose(within, menu, item):
    within.get_by_role("button", name=menu, exact=True).click()
    within.get_by_role("menu").get_by_text(item, exact=True).click()


def new_shell(site, name, **fields):
    body = {"agentProvider": "shell", "name": name, **fields}
    return site.user.post("terminals", json=body).raise_for_status().json()["terminalId"]
