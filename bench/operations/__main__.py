import click

from bench.operations import SCALES, STORIES, run
from bench.operations.surfaces import SURFACES

_BY_NAME = {story.__name__: story for story in STORIES}


@click.command()
@click.option("--full", is_flag=True, help="A row for each operation and surface, in milliseconds.")
@click.option("--scale", "scales", type=int, multiple=True, default=SCALES)
@click.option("--surface", "surfaces", type=click.Choice(SURFACES), multiple=True, default=SURFACES)
@click.argument("names", type=click.Choice(list(_BY_NAME)), nargs=-1)
def main(*, full: bool, scales: tuple[int, ...], surfaces: tuple[str, ...], names: tuple[str, ...]) -> None:
    """Time every operation, or those of the named stories."""
    stories = tuple(_BY_NAME[name] for name in names) or STORIES
    run(is_full=full, scales=scales, stories=stories, surfaces=("HTTP", *surfaces))


main()
