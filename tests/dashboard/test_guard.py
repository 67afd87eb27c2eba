"""Who gets an answer from a real server. Everything here stays on loopback."""

import http.client

import psutil
import pytest
from click.testing import CliRunner
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from dashboard.command import main
from tests.browser.server import NO_HEAD_START, Server

ROUTES = [
    ("GET", "/"),
    ("GET", "/words"),
    ("GET", "/favicon.png"),
    ("GET", "/_stcore/health"),
    ("GET", "/media/any.csv"),
    ("PUT", "/_stcore/upload_file/any/any"),
]


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    # The user's own Streamlit settings must not move the pages away from the printed link.
    user = tmp_path_factory.mktemp("user")
    (user / ".streamlit").mkdir()
    (user / ".streamlit" / "config.toml").write_text('[server]\nbaseUrlPath = "apps"\n')
    with Server(
        tmp_path_factory.mktemp("alone"), environment={"HOME": str(user)}, prelude=NO_HEAD_START
    ) as server:
        yield server


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    with Server(
        tmp_path_factory.mktemp("class"),
        "--classroom",
        "--host",
        "127.0.0.1",
        prelude=NO_HEAD_START,
    ) as server:
        yield server


def ask(server, path="/", method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=20)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    response.text = response.read().decode(errors="replace")
    connection.close()
    return response


def opens_websocket(server, **headers):
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    try:
        with connect(address, additional_headers=headers, subprotocols=["streamlit"], proxy=None):
            return True
    except InvalidStatus:
        return False


def cookies_from(response):
    return "; ".join(c.partition(";")[0] for c in response.headers.get_all("Set-Cookie", []))


def test_it_listens_on_loopback_only(alone):
    sockets = psutil.Process(alone.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    assert ask(alone).status == ask(alone, Host=f"localhost:{alone.port}").status == 200
    assert opens_websocket(alone, Origin=alone.url)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_foreign_hosts_and_origins_are_refused(alone, headers):
    assert {ask(alone, path, method, **headers).status for method, path in ROUTES} == {403}
    if "Origin" in headers:
        assert not opens_websocket(alone, **headers)


@pytest.mark.parametrize("query", ["", "?code=", "?code=wrong", "?code=%ff%00"])
def test_a_classroom_serves_nothing_without_its_code(classroom, query):
    for method, path in ROUTES:
        response = ask(classroom, path + query, method, Cookie="embedlab_pass=guess")
        assert response.status == 403 and "access code" in response.text
        assert not cookies_from(response)
    assert not opens_websocket(classroom)


def test_the_printed_link_lets_a_browser_in(classroom):
    path = classroom.link.removeprefix(classroom.url)
    assert len(path.removeprefix("/?code=")) >= 10
    first, second = ask(classroom, path), ask(classroom, path)
    cookies = cookies_from(first)
    assert first.status == 200 and cookies != cookies_from(second)
    assert ask(classroom, "/_stcore/health", Cookie=cookies).status == 200
    assert opens_websocket(classroom, Cookie=cookies, Origin=classroom.url)
    assert not opens_websocket(classroom, Cookie=cookies, Origin="http://other.example")


def test_behind_https_the_cookies_are_secure(classroom):
    path = classroom.link.removeprefix(classroom.url)
    response = ask(classroom, path, Host="lab.example", **{"X-Forwarded-Proto": "https"})
    ours = [c for c in response.headers.get_all("Set-Cookie") if c.startswith("embedlab")]
    assert len(ours) == 2 and all("Secure" in c and "HttpOnly" in c for c in ours)


def test_a_port_in_use_is_a_plain_error(alone):
    result = CliRunner().invoke(main, ["serve", "--no-browser", "--port", str(alone.port)])
    assert result.exit_code == 2 and "--port" in result.stderr


@pytest.mark.parametrize("flags", [["--host", "127.0.0.1"], ["--code", "abc"]])
def test_classroom_flags_need_a_classroom(flags):
    result = CliRunner().invoke(main, ["serve", *flags])
    assert result.exit_code == 2 and "--classroom" in result.stderr
