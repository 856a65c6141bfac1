"""What tells that a name is about data: the libraries that we know, and the usual names."""

import re
from functools import lru_cache

_QUERY = (
    "useQuery useQueries useSuspenseQuery useInfiniteQuery useSuspenseInfiniteQuery useMutation "
    "useQueryClient createQuery createInfiniteQuery createMutation queryOptions infiniteQueryOptions"
)
_GRAPHQL = (
    "gql graphql useQuery useLazyQuery useSuspenseQuery useMutation useSubscription queryStore "
    "mutationStore GraphQLClient request useFragment useLazyLoadQuery"
)
_ROUTER = (
    "useLoaderData useRouteLoaderData useActionData useFetcher useParams useSearchParams useSearch useRoute "
    "useRouter useLocation usePathname useRouteData createAsync getRouteApi"
)
_TRPC = "createTRPCClient createTRPCProxyClient createTRPCReact createTRPCNext createTRPCContext initTRPC"
_FLAVOURS = ("react", "vue", "solid", "svelte")

_GROUPS: dict[tuple[str, ...], dict[str, str]] = {
    (*(f"@tanstack/{one}-query" for one in _FLAVOURS), "react-query", "@sveltestack/svelte-query"): {
        "composable": _QUERY
    },
    ("@pinia/colada",): {"composable": "useQuery useMutation defineQuery"},
    ("swr", "swrv"): {"composable": "default useSWR useSWRMutation useSWRInfinite"},
    (
        *("@apollo/client", "@vue/apollo-composable", "urql", "@urql/vue", "@urql/svelte", "@urql/core"),
        *("graphql-request", "graphql-tag", "react-relay"),
    ): {"graphql": _GRAPHQL},
    ("axios", "ky", "wretch", "openapi-fetch", "htmx.org"): {"fetch": "default *"},
    ("ofetch",): {"fetch": "ofetch $fetch"},
    ("pinia",): {"store": "defineStore storeToRefs"},
    ("vuex",): {"store": "createStore useStore"},
    ("zustand",): {"store": "default create createStore createWithEqualityFn"},
    ("@reduxjs/toolkit", "redux"): {
        "store": "createSlice configureStore createStore createApi createAsyncThunk"
    },
    ("react-redux",): {"store": "useSelector useDispatch connect"},
    ("jotai", "recoil"): {
        "store": "atom atomWithStorage atomFamily selector useAtom useAtomValue useSetAtom useRecoilState "
        "useRecoilValue"
    },
    ("valtio",): {"store": "proxy useSnapshot"},
    ("mobx",): {"store": "observable makeAutoObservable makeObservable"},
    ("nanostores",): {"store": "atom map deepMap computed"},
    ("svelte",): {"store": "writable readable derived tweened spring"},
    ("solid-js",): {
        "signal": "createSignal createMemo",
        "composable": "createResource",
        "store": "createStore",
    },
    ("@preact/signals", "@preact/signals-react", "@preact/signals-core"): {"signal": "signal computed"},
    (
        *("vue-router", "react-router", "react-router-dom", "@remix-run/react", "@solidjs/router", "next"),
        "@tanstack/react-router",
    ): {"loader": _ROUTER},
    ("$app",): {"loader": "page"},
    ("astro:content",): {"loader": "getCollection getEntry"},
    ("@trpc/client", "@trpc/react-query", "@trpc/next", "@trpc/server", "@trpc/tanstack-react-query"): {
        "rpc": _TRPC
    },
}
LIBRARIES: dict[str, dict[str, str]] = {
    package: {name: kind for kind, names in kinds.items() for name in names.split()}
    for packages, kinds in _GROUPS.items()
    for package in packages
}
AUTO_IMPORTED = {
    **dict.fromkeys(("useFetch", "useLazyFetch", "useAsyncData", "useLazyAsyncData"), "composable"),
    "useRoute": "loader",
}
"""Nuxt gives these to every file."""
_NOT_THE_APP = re.compile(r"\.(?:test|spec|stories|cy|d)\.\w+$|(?:^|/)(?:__tests__|__mocks__|tests|e2e)/")
_SOURCE_NAME = re.compile(r"^(?:use|fetch)[A-Z]|(?i:api|service|client|store|query|mutation|atom)$")
_SOURCE_MODULE = re.compile(r"(?i)api|servic|store|quer|client|request|graphql|signal")


def is_app_code(path: str) -> bool:
    """A test's or a story's requests feed no page."""
    return not _NOT_THE_APP.search(path)


def package_of(module: str) -> str:
    return "/".join(module.split("/")[: 2 if module.startswith("@") else 1])


def library_kind(module: str, name: str) -> str | None:
    """`name` is as the module exports it. Of Next's many default exports, none is data."""
    return LIBRARIES.get(package_of(module), {}).get(name)


@lru_cache(maxsize=10_000)
def is_likely_source(local: str, module: str, name: str) -> bool:
    """Whether the scan looks for the uses of an import.

    Looking for every import would add a quarter to the scan. The few others that turn out to be sources
    are looked for when they are asked about.
    """
    if module == "react" or package_of(module) in LIBRARIES:
        return library_kind(module, name) is not None
    is_whole = name == "*" or (name == "default" and local[0].islower())
    return bool(is_whole or _SOURCE_NAME.search(local) or _SOURCE_MODULE.search(module))
