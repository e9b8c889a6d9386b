import anyio
from mcp import Client, StdioServerParameters

from support.apps.studio import teach_post
from support.command import PROGRAM


def test_a_real_client_runs_a_taught_task_under_the_same_approvals(served, viewer, studio):
    teach_post(served, viewer, studio, "Spring sale")

    async def call(options, *calls):
        async with Client(
            StdioServerParameters(command=PROGRAM, args=["mcp", *options], env=served.deskhand.env)
        ) as client:
            [tool] = (await client.list_tools()).tools
            assert (tool.name, tool.input_schema["required"]) == ("post", ["headline"])
            assert tool.annotations.destructive_hint
            return [await client.call_tool("post", arguments) for arguments in calls]

    held, forged, lacking = anyio.run(call, [], {"headline": "One"}, {"headline": "One", "yes": True}, {})
    assert held.is_error and "cannot be taken back" in held.structured_content["message"]
    assert forged.is_error and lacking.is_error and len(studio.posts) == 1
    [done] = anyio.run(call, ["--yes"], {"headline": "Two"})
    assert (done.structured_content["status"], studio.posts[1:]) == ("done", [{"headline": "Two"}])
