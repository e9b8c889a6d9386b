"""Prints TypeScript's declarations of the service's routes, against which the page's scripts are checked."""

import json

from deskhand.service.api import http_app, openapi  # noqa: F401 (the first fills the table)

SIMPLE = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}


def declared(shape):
    if "$ref" in shape:
        return shape["$ref"].rpartition("/")[2].replace("-", "")
    if "const" in shape or "enum" in shape:
        return " | ".join(map(json.dumps, shape.get("enum") or [shape["const"]]))
    if options := shape.get("anyOf") or shape.get("oneOf"):
        return " | ".join(map(declared, options))
    if "prefixItems" in shape:
        return f"[{', '.join(map(declared, shape['prefixItems']))}]"
    if shape.get("type") == "array":
        return f"Array<{declared(shape.get('items', {}))}>"
    if "properties" in shape:
        fields = shape["properties"].items()
        optional = {name: "" if name in shape.get("required", ()) else "?" for name, _ in fields}
        return "{" + "; ".join(f"{name}{optional[name]}: {declared(field)}" for name, field in fields) + "}"
    if isinstance(values := shape.get("additionalProperties"), dict):
        return f"Record<string, {declared(values)}>"
    return SIMPLE.get(shape.get("type"), "unknown")


def content_of(part):
    body = part.get("content", {}).get("application/json")
    return declared(body["schema"]) if body else "Blob"


def arguments_of(route):
    if "parameters" not in route:
        return content_of(route["requestBody"])
    fields = {one["name"]: one["schema"] for one in route["parameters"]}
    return declared({"properties": fields, "required": [one["name"] for one in route["parameters"] if one["required"]]})


def main():
    schema = openapi.schema()
    print("declare namespace Api {")
    for name, shape in schema["components"]["schemas"].items():
        print(f"type {name.replace('-', '')} = {declared(shape)};")
    print("interface Routes {")
    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            reply = content_of(route["responses"]["200"])
            print(f'"{method.upper()} {path}": {{takes: {arguments_of(route)}, gives: {reply}}};')
    print('}\ntype Event = JobEvents["events"][number];\n}')


if __name__ == "__main__":
    main()
