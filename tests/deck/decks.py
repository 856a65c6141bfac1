"""Tentacles made by hand, as an agent or an editor would."""

TODO = ".annotask/tentacles/shop/todo.md"
CONTEXT = ".annotask/tentacles/shop/CONTEXT.md"


def make_shop(desk, todo="", context="# Shop\n\nThe cart.\n"):
    desk.write(CONTEXT, context)
    desk.write(TODO, todo)


def shop(desk):
    return desk.user("deck.get", tentacle_id="shop")


def todos(desk):
    return [(todo["text"], todo["done"]) for todo in shop(desk)["todos"]]


def change(desk, name, index, **fields):
    return desk.user(f"deck.{name}", tentacle_id="shop", itemIndex=index, **fields)
