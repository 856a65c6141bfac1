"""The offer to restore a store that was removed."""

import shutil

from playwright.sync_api import expect


def test_a_removed_store_is_restored_or_discarded_from_its_banner(studio, page):
    def remove():
        shutil.rmtree((studio.root / ".annotask").rename(studio.root / "removed"))

    studio.create("Recolour the badges")
    studio.open_shell()
    row, banner = page.get_by_role("button", name="Recolour"), page.get_by_role("group", name="Removed store")
    expect(row).to_be_visible()
    remove()
    expect(banner).to_contain_text("1 open task, such as “Recolour the badges”")
    expect(row).to_have_count(0)
    banner.get_by_role("button", name="Restore").click()
    expect(row).to_be_visible()
    expect(banner).to_have_count(0)

    remove()
    banner.get_by_role("button", name="Discard…").click()
    expect(banner).to_contain_text("Discard the only copy?")
    banner.get_by_role("button", name="Discard", exact=True).click()
    expect(banner).to_have_count(0)
    assert studio.get("lost-stores") == {"stores": []}
