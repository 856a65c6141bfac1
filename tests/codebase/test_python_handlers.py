import pytest

from annotask_jupyter.codebase.python import handlers
from tests.codebase.in_process import read_in_process

FASTAPI = {
    "api/__init__.py": "",
    "api/config.py": "class Settings:\n    PREFIX: str = '/v1'\nsettings = Settings()\n",
    "api/main.py": "from fastapi import FastAPI\nfrom .config import settings\nfrom . import items\n"
    "def make():\n    app = FastAPI()\n"
    "    app.include_router(items.router, prefix=f'/api{settings.PREFIX}')\n",
    "api/items.py": "import fastapi as fa\nrouter = fa.APIRouter(prefix='/items')\n"
    "@router.get('/new')\ndef newest(): ...\n"
    "@router.get('/{key}')\nasync def one(key): ...\n"
    "@router.api_route('/{rest:path}', methods=['PUT'])\ndef store(rest): ...\n",
}
FLASK = {
    "shop/__init__.py": "from flask import Flask\ndef make():\n    app = Flask(__name__)\n"
    "    from shop.cart import bp as cart\n    app.register_blueprint(cart, url_prefix='/basket/')\n",
    "shop/cart/__init__.py": "from flask import Blueprint\n"
    "bp = Blueprint('cart', __name__, url_prefix='/cart')\n",
    "shop/cart/views.py": "from flask.views import MethodView\nfrom shop.cart import bp\n"
    "@bp.route('/<name>')\ndef named(name): ...\n"
    "@bp.route('/<int:key>')\ndef numbered(key): ...\n"
    "class Lines(MethodView):\n    def post(self): ...\n"
    "bp.add_url_rule('/lines', view_func=Lines.as_view('lines'))\n",
}
DJANGO = {
    "site/settings.py": "ROOT_URLCONF = 'site.urls'\n",
    "site/urls.py": "from django.urls import include, path\nurlpatterns = []\n"
    "urlpatterns += [path('books/', include('books.urls'))]\n",
    "books/urls.py": "from django.urls import include, path, re_path\nfrom rest_framework import routers\n"
    "from django.contrib.auth.decorators import login_required\nfrom . import views\n"
    "router = routers.DefaultRouter()\nrouter.register('shelves', views.Shelves)\n"
    "urlpatterns = [\n    path('<int:key>/', views.Book.as_view()),\n"
    "    re_path(r'^(?P<year>\\d{4})-\\d+$', login_required(views.month)),\n"
    "    path('api/', include(router.urls)),\n"
    "    path('old/', RedirectView.as_view(url='/')),\n]\n",
    "books/views.py": "class Base:\n    def post(self): ...\nclass Book(Base, DetailView): ...\n"
    "def month(): ...\n"
    "class Shelves(ReadOnlyModelViewSet):\n    def list(self): ...\n"
    "    @action(detail=True, methods=['post'])\n    def dust(self): ...\n",
}
CASES = {
    "fastapi": (
        FASTAPI,
        {
            "GET /api/v1/items/new": "api/items.py:4 newest",
            "HEAD /api/v1/items/{id}": "api/items.py:6 one",
            "PUT /api/v1/items/a/b": "api/items.py:8 store",
            "DELETE /api/v1/items/7": None,
            "GET /items/new": None,
        },
    ),
    "flask": (
        FLASK,
        {
            "GET /basket/7": "shop/cart/views.py:6 numbered",
            "GET /basket/caf%C3%A9": "shop/cart/views.py:4 named",
            "POST /basket/lines": "shop/cart/views.py:8 Lines.post",
            "GET /cart/7": None,
        },
    ),
    "django": (
        DJANGO,
        {
            "GET /books/7": "books/views.py:3 Book",
            "POST /books/7/": "books/views.py:2 Base.post",
            "GET /books/2020-1": "books/views.py:4 month",
            "GET /books/api/shelves/": "books/views.py:6 Shelves.list",
            "GET /books/api/shelves/3/": "books/views.py:5 Shelves",
            "POST /books/api/shelves/3/dust/": "books/views.py:8 Shelves.dust",
            "GET /books/old/": "books/urls.py:11 RedirectView",
            "DELETE /books/api/shelves/3/": None,
            "GET /7/": None,
        },
    ),
}


def served(code, request):
    found = handlers.resolve(code, *request.split())
    return found and f"{found['file']}:{found['line']} {found['name']}"


@pytest.mark.parametrize("framework", CASES)
def test_a_request_resolves_to_the_function_that_serves_it(tmp_path, framework):
    files, expected = CASES[framework]
    code = read_in_process(tmp_path, files)
    assert {request: served(code, request) for request in expected} == expected
    assert handlers.resolve(code, *next(iter(expected)).split())["framework"] == framework


def test_a_prefix_that_is_only_known_at_run_time_lowers_the_confidence(tmp_path):
    code = read_in_process(tmp_path, FASTAPI | {"api/config.py": "settings = load()\n"})
    found = handlers.resolve(code, "GET", "/api/v2/items/new")
    assert (found["name"], found["route"], found["confidence"]) == ("newest", "/api…/items/new", "low")


def test_routers_and_names_that_include_each_other_come_to_an_end(tmp_path):
    code = read_in_process(
        tmp_path,
        {
            "a.py": "from b import *\nfrom b import x\n"
            "urlpatterns = [path(x, include('b')), path('', include('b'))]\n",
            "b.py": "from a import *\nfrom a import x\n"
            "urlpatterns = [path('', include('a')), re_path('(', x)]\n",
        },
    )
    assert served(code, "GET /a") is None
