"""The schema is made from the routes' types. `support/clocked_service.py` checks real replies against those."""

import json
import re

from deskhand.service.api import http_app, openapi  # noqa: F401 (the first fills the table)
from deskhand.service.api.routing import ROUTES


def test_the_schema_has_each_route_and_all_that_it_refers_to():
    schema = openapi.schema()
    assert {(method.upper(), path) for path, methods in schema["paths"].items() for method in methods} == set(ROUTES)
    referred = set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(schema)))
    assert {"RunRequest", "RunResult", "StepEvent", "Failure"} <= referred <= set(schema["components"]["schemas"])


def test_arguments_are_in_the_query_or_the_body_as_the_server_reads_them():
    paths = openapi.schema()["paths"]
    query = {one["name"]: one["required"] for one in paths["/job"]["get"]["parameters"]}
    assert query == {"job": True, "since": False, "wait": False}
    body = paths["/task/rename"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert body["required"] == ["name", "new_name"]
    upload = paths["/file"]["post"]
    assert [one["name"] for one in upload["parameters"]] == ["name", "replace"]
    assert list(upload["requestBody"]["content"]) == ["application/octet-stream"]
