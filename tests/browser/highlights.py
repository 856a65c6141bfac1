"""What Design and Audit highlight in the app."""

import re

from tests.support.server import wait_for

CORNERS = "all => all.map((one) => one.getBoundingClientRect()).map(({ x, y }) => [x, y])"
CLEARANCE = 4


def on_page(page):
    return page.locator(".at-on-page:visible").get_by_role("status")


def await_outlines(studio, elements):
    """Until there is an outline at each of the elements, and nowhere else."""

    def agree():
        path = studio.app.locator("annotask-overlay .lit .outline").get_attribute("d") or ""
        drawn = [(float(x), float(y) + CLEARANCE) for x, y in re.findall(r"M(\S+) ([^h]+)h", path)]
        rounded = [
            [(round(x), round(y)) for x, y in corners] for corners in (drawn, elements.evaluate_all(CORNERS))
        ]
        return rounded[0] == rounded[1]

    wait_for(agree, "the outlines to be on the elements")
