def test_a_message_that_the_user_calls_success_is_success_in_the_next_run(office):
    office.teach_adding()
    office.app.answer = "Welcome to the club, {}"
    assert office.do("run", values={"name": "Jon Berg"}, yes=True)["status"] == "stuck"
    assert office.do("continue", help="done")["status"] == "done"
    assert office.do("run", values={"name": "Wei Sato"}, yes=True)["status"] == "done"

    office.app.answer = "The club is full, {}"
    assert office.do("run", values={"name": "Mia Kern"}, yes=True)["status"] == "stuck"
