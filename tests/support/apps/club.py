"""A club's site, with members, claims, a form and three shops."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

_STYLE = (
    '<meta charset="utf-8"><style>body{font:16px "Liberation Sans"} td,th{padding:8px 24px;text-align:left}</style>'
)


def _table(headings, rows):
    lines = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    return "<table><tr>" + "".join(f"<th>{heading}" for heading in headings) + f"{lines}</table>"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        if not (page := getattr(self.server.club, f"page_{address.path[1:]}", None)):
            return self.send_error(404)
        title, body = page(**dict(parse_qsl(address.query)))
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        return self.wfile.write(f"{_STYLE}<title>{title}</title><h1>{title}</h1>{body}".encode())

    def log_message(self, *_):
        pass


class Club:
    def __init__(self):
        self.members = [("Ana Lima", "120.00"), ("Jon Berg", "910.50"), ("Li Wei", "45.10"), ("Eva Holm", "300.00")]
        self.claims = {"Ana Lima": "Pending", "Jon Berg": "Paid", "Li Wei": "Pending", "Eva Holm": "Pending"}
        self.prices = {"North": {"salt": "1.20", "rice": "2.00"}, "South": {"salt": "0.90", "rice": "2.50"}}
        self.done = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.club = self
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def page_members(self):
        return "Members", _table(["Name", "Balance"], self.members)

    def page_claims(self, approve=""):
        if approve:
            self.claims[approve] = "Approved"
            self.done.append(approve)
        button = '<form><button name="approve" value="{}">Approve</button></form>'
        rows = [(name, status, button.format(name)) for name, status in self.claims.items()]
        return "Claims", _table(["Member", "Status", "Action"], rows)

    def page_join(self, **entered):
        if entered:
            self.done.append(entered)
            return "Joined", f"<p role=status>{entered['Name']} has joined the club.</p>"
        fields = (
            f"<p><label>{name} <input name={name} autocomplete=off></label>" for name in ("Name", "City", "Phone")
        )
        plan = "<p><label>Plan <select name=Plan><option>None<option>Team<option>Solo</select></label>"
        tick = "<p><label><input type=checkbox name=Post> Newsletter</label>"
        return "New member", f"<form>{''.join(fields)}{plan}{tick}<p><button>Save</button></form>"

    def page_shop(self, name):
        return f"{name} shop", _table(["Goods", "Price per kg"], self.prices[name].items())

    def page_ticket(self, closing=""):
        self.done += ["closed all"] * bool(closing)
        return "Ticket", '<p>To see the whole ticket, click Details first.</p><a href="?closing=all">Details</a>'

    def close(self):
        self._server.shutdown()
        self._server.server_close()
